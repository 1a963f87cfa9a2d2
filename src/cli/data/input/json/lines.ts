import type { Content } from "../content.js";
import { detectTextFormat } from "../format.js";
import type { InputFile, InputFiles } from "../input-files.js";
import { readWholeLines } from "../lines.js";
import { CHUNK_CHARACTERS, type ParsedChunk } from "../reader.js";
import { DocumentReader } from "./document.js";
import { parseJsonAt } from "./syntax-error.js";

interface RecordBatch {
  readonly texts: string[];
  readonly values: unknown[];
}

/**
 * Reads JSON Lines, or a directory of JSON files, as chunks of one array of records.
 * @param mayHaveDocuments Whether a file may instead be one record or one array of records, on any number of lines.
 */
export async function* readJsonRecords(files: InputFiles, mayHaveDocuments: boolean): AsyncGenerator<ParsedChunk> {
  async function* readFile({ content, partition }: InputFile): AsyncGenerator<RecordBatch> {
    const isDocument = mayHaveDocuments && (await detectTextFormat(content, false)) === "json";
    const suffix = partition.map(({ name, formatJson }) => `,${JSON.stringify(name)}:${formatJson(0)}`).join("");
    yield* parseLines(isDocument ? convertToLines(content) : readWholeLines(content.readText()), suffix);
  }
  let isEmpty = true;
  let pending: RecordBatch[] = [];
  let pendingLength = 0;
  const flush = (): ParsedChunk => {
    const batches = pending;
    pending = [];
    pendingLength = 0;
    const value = batches.length === 1 ? batches[0].values : batches.flatMap(({ values }) => values).slice();
    let text: string | undefined;
    return { path: [], value, getText: () => (text ??= `[${batches.map(({ texts }) => texts.join(",")).join(",")}]`) };
  };
  for await (const batch of files.flatMap(readFile)) {
    isEmpty = false;
    pending.push(batch);
    for (const text of batch.texts) pendingLength += text.length;
    // The batches of small files are joined, since each chunk has a fixed cost.
    if (pendingLength >= CHUNK_CHARACTERS / 4) yield flush();
  }
  if (isEmpty) throw new Error("is empty");
  if (pending.length > 0) yield flush();
}

/** @param suffix The members to append to each record, each preceded by a comma. */
async function* parseLines(chunks: AsyncIterable<string>, suffix: string): AsyncGenerator<RecordBatch> {
  const appendMembers = (text: string): string =>
    text.endsWith("}") ? `${text.slice(0, -1)}${/^\{\s*\}$/.test(text) ? suffix.slice(1) : suffix}}` : text;
  let lineNumber = 1;
  for await (const chunk of chunks) {
    const lines = chunk.split("\n");
    const records = lines.filter((line) => line.trim() !== "");
    const texts = suffix === "" ? records : records.map((record) => appendMembers(record.trim()));
    let values: unknown[];
    try {
      values = texts.map((text) => JSON.parse(text));
    } catch (error) {
      for (const [index, line] of lines.entries())
        if (line.trim() !== "") await parseJsonAt(line, { line: lineNumber + index, column: 1 }, true);
      throw error;
    }
    lineNumber += lines.length - 1;
    if (values.length > 0) yield { texts, values };
  }
}

/** Rewrites a document as JSON Lines, with each number literal unchanged. */
async function* convertToLines(content: Content): AsyncGenerator<string> {
  const reader = new DocumentReader(content, {
    maxWholeLength: CHUNK_CHARACTERS,
    maySplit: (path, isArray) => isArray && path.length === 0,
  });
  for await (const chunk of reader.readChunks()) {
    const value: unknown = JSON.parse(chunk.getText(), (_, member, context?: { source?: string }) =>
      typeof member === "number" ? JSON.rawJSON(context?.source as string) : member,
    );
    const lines = [value].flat().map((record) => JSON.stringify(record));
    yield `${lines.join("\n")}\n`;
  }
}
