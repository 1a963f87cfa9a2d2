import Papa from "papaparse";

export interface ParsedRows {
  readonly rows: string[][];
  /** The offset after the last complete row. */
  readonly end: number;
  /** The offset of the first malformed quote. */
  readonly errorOffset: number | undefined;
  readonly usesBackslashEscapes: boolean;
}

/** Hive's default, in files that write a null as `\N`. */
export const HIVE_DELIMITER = "\x01";
const DELIMITERS = [",", ";", "\t", "|", HIVE_DELIMITER];
export const SAMPLE_ROW_COUNT = 200;

/**
 * Parses lines that end in LF, apart from a last row whose quote is still open. A quote inside quotes is doubled or, as
 * Spark writes it, follows a backslash. The convention with fewer errors is used.
 */
export function parseRows(text: string, delimiter: string): ParsedRows {
  const parse = (input: string, preview = 0): Papa.ParseResult<string[]> =>
    Papa.parse<string[]>(input, { delimiter, newline: "\n", preview });
  let input = /\\["\\]/.test(text) ? convertBackslashEscapes(text, delimiter) : text;
  let result = parse(input);
  if (result.errors.length > 0 && input !== text) {
    const doubled = parse(text);
    if (doubled.errors.length < result.errors.length) [input, result] = [text, doubled];
  }
  // The last row is either incomplete, or the empty one after the final LF.
  const rows = result.data.slice(0, -1);
  const isIncomplete = result.errors.at(-1)?.code === "MissingQuotes";
  const end = !isIncomplete ? text.length : rows.length === 0 ? 0 : parse(input, rows.length).meta.cursor;
  const errorOffset = result.errors.find(({ code }) => code === "InvalidQuotes")?.index;
  return { rows, end, errorOffset, usesBackslashEscapes: input !== text };
}

/** Papa Parse's `escapeChar` misreads `\\"`. Spaces after the closing quote, which it ignores, preserve the offsets. */
function convertBackslashEscapes(text: string, delimiter: string): string {
  const cell = new RegExp(String.raw`(?<![^\n${delimiter}])"[^"\\]*(?:\\["\\][^"\\]*)*(?:"|$)`, "g");
  return text.replace(cell, (quoted) =>
    quoted.replace(/\\(["\\])/g, (_, escaped) => (escaped === '"' ? '""' : escaped)).padEnd(quoted.length),
  );
}

/** Returns the delimiter that gives most rows the same number of cells. A title misleads Papa Parse's own detection. */
export function detectDelimiter(text: string, defaultDelimiter: string): string {
  let best = { delimiter: defaultDelimiter, score: 0 };
  for (const delimiter of new Set([defaultDelimiter, ...DELIMITERS])) {
    if (!text.includes(delimiter)) continue;
    const { rows, errorOffset } = parseRows(text, delimiter);
    const widths = rows.slice(0, SAMPLE_ROW_COUNT).map((row) => (getUsedWidth(row) > 0 ? row.length : 0));
    const [width, rowCount] = findMostCommonWidth(widths);
    const score = width < 2 ? 0 : (errorOffset === undefined ? rowCount : 0) + width / (width + 1);
    if (score > best.score) best = { delimiter, score };
  }
  return best.delimiter;
}

/** The header is the first row that is as wide as the data. A title, notes and empty rows may precede it. */
export function findHeaderIndex(rows: readonly string[][]): number {
  const [width] = findMostCommonWidth(rows.slice(0, SAMPLE_ROW_COUNT).map(getUsedWidth));
  return rows.findIndex((row) => getUsedWidth(row) >= Math.max(1, width));
}

/** Returns the number of cells, without trailing empty ones. */
export function getUsedWidth(row: readonly string[]): number {
  let width = row.length;
  while (width > 0 && row[width - 1].trim() === "") width--;
  return width;
}

/** Ignores a width of 0, and breaks a tie in favour of the largest. */
function findMostCommonWidth(widths: readonly number[]): [width: number, rowCount: number] {
  const groups = Map.groupBy(widths.filter(Boolean), (width) => width);
  const counts = Array.from(groups, ([width, group]): [number, number] => [width, group.length]);
  return counts.sort((a, b) => b[1] - a[1] || b[0] - a[0])[0] ?? [0, 0];
}
