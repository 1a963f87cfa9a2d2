import { countLineEnds, readWholeLines } from "../lines.js";
import { detectDelimiter, parseRows } from "./dialect.js";

/** A longer row most likely lacks a closing quote. */
const MAX_QUOTED_ROW_LENGTH = 2 ** 25;

/** Consecutive complete rows of a file. */
export interface CsvChunk {
  readonly rows: readonly string[][];
  /** The line on which the first row starts. */
  readonly line: number;
}

/** Splits the files of one table into rows, and records their dialect. */
export class CsvTokenizer {
  delimiter: string | undefined;
  hasDoubledQuotes = false;
  hasMultilineCells = false;

  constructor(private readonly defaultDelimiter: string) {}

  async *readChunks(texts: AsyncIterable<string>): AsyncGenerator<CsvChunk> {
    let pending = "";
    let line = 1;
    for await (const lines of readWholeLines(texts)) {
      const text = pending + lines;
      this.delimiter ??= detectDelimiter(text, this.defaultDelimiter);
      const { rows, end, errorOffset, usesBackslashEscapes } = parseRows(text, this.delimiter);
      if (errorOffset !== undefined) {
        const cause = "a quoted cell has a quote inside that is not doubled, or lacks its closing one";
        throw new Error(`line ${line + countLineEnds(text, errorOffset)}: ${cause}`);
      }
      const lineCount = countLineEnds(text, end);
      this.hasMultilineCells ||= lineCount > rows.length;
      this.hasDoubledQuotes ||= !usesBackslashEscapes && text.includes('""') && /[^\n,;\t|]""/.test(text);
      yield { rows, line };
      line += lineCount;
      pending = text.slice(end);
      if (pending.length > MAX_QUOTED_ROW_LENGTH) break;
    }
    if (pending !== "") throw new Error(`line ${line}: a quote is never closed`);
  }
}

/** Returns a location such as `line 7`. Line breaks inside quotes count. */
export function formatRowLocation({ rows, line }: CsvChunk, row: readonly string[]): string {
  const preceding = rows.slice(0, rows.indexOf(row as string[]));
  return `line ${line + preceding.length + countLineEnds(preceding.flat().join(""))}`;
}
