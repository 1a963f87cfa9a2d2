import type { Row } from "../../../layouts/spark/values.js";
import { CHUNK_CHARACTERS, type ParsedChunk, type RowViews } from "./reader.js";

/** Bounds a chunk that has no text. */
const CHUNK_ROW_COUNT = 4096;

/** One column of a range of rows. */
export interface ColumnValues {
  readonly name: string;
  formatJson(rowIndex: number): string;
  getSparkValue(rowIndex: number): unknown;
}

export function createConstantColumn(name: string, value: unknown, json: string): ColumnValues {
  return { name, formatJson: () => json, getSparkValue: () => value };
}

/** Converts columns to chunks of an array of records. Yields one empty chunk if `rowCount` is 0. */
export function* createRowChunks(
  columns: readonly ColumnValues[],
  rowCount: number,
  views: RowViews,
): Generator<ParsedChunk> {
  const prefixes = columns.map(({ name }, index) => `${index === 0 ? "{" : ","}${JSON.stringify(name)}:`);
  // A copy of the template has an own property even for a column named `__proto__`.
  const template: Row = Object.fromEntries(columns.map(({ name }) => [name, null]));
  let end = 0;
  do {
    const start = end;
    let text = "[";
    if (!views.json) end = Math.min(rowCount, start + CHUNK_ROW_COUNT);
    for (; views.json && end < rowCount && text.length < CHUNK_CHARACTERS; end++) {
      if (end > start) text += "},";
      for (let index = 0; index < columns.length; index++) text += prefixes[index] + columns[index].formatJson(end);
    }
    text += end > start ? "}]" : "]";
    const rows: Row[] | undefined = views.spark ? [] : undefined;
    for (let rowIndex = start; rows && rowIndex < end; rowIndex++) {
      const row = { ...template };
      for (const column of columns) row[column.name] = column.getSparkValue(rowIndex);
      rows.push(row);
    }
    yield { path: [], value: views.json ? JSON.parse(text) : rows, rows, getText: () => text };
  } while (end < rowCount);
}
