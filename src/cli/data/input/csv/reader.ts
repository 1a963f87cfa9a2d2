import type { DataType } from "../../../../layouts/spark/data-type.js";
import { truncateName } from "../../../../read/path-segments.js";
import { formatCountWithNoun } from "../../../../report/text/format-numbers.js";
import { normalizeName } from "../../../../tables/names.js";
import type { InputFile, InputFiles } from "../input-files.js";
import type { ParsedChunk, Reader, RowViews } from "../reader.js";
import { createRowChunks } from "../rows.js";
import { hasDecimalComma } from "./cell-formats.js";
import { type CsvChunk, CsvTokenizer, formatRowLocation } from "./chunks.js";
import { CsvColumn } from "./column.js";
import { findHeaderIndex, getUsedWidth, HIVE_DELIMITER, SAMPLE_ROW_COUNT } from "./dialect.js";
import { findDataCell, getColumnNames } from "./header.js";

export interface CsvOptions {
  readonly defaultDelimiter: string;
  /** By default a header is required, and a first row that looks like data is an error. */
  readonly hasHeader: boolean | undefined;
  /** The fields of the record class. */
  readonly fields: ReadonlyMap<string, DataType> | undefined;
  readonly views: RowViews;
}

interface CsvHeader {
  /** Undefined for a file without a header row. */
  readonly row: readonly string[] | undefined;
  readonly indexByName: ReadonlyMap<string, number>;
  /** As in `a, b, c`. */
  readonly hasSpaceAfterDelimiter: boolean;
}

/** Reads CSV or TSV files as chunks of one array of records. The columns of different files are matched by name. */
export class CsvReader implements Reader {
  rowType: DataType | undefined;
  readonly #tokenizer: CsvTokenizer;
  readonly #columns = new Map<string, CsvColumn>();
  readonly #views: RowViews;
  /** Of the current file. */
  #header: CsvHeader | undefined;
  #skippedRowCount = 0;
  #hasRecords = false;

  constructor(
    private readonly files: InputFiles,
    private readonly options: CsvOptions,
  ) {
    this.#tokenizer = new CsvTokenizer(options.defaultDelimiter);
    // A class replaces Spark's inference.
    this.#views = options.fields ? { json: true, spark: false } : options.views;
  }

  get version(): number {
    return this.#columns.values().reduce((sum, { version }) => sum + version, this.#columns.size);
  }

  get notes(): string[] {
    const count = this.#skippedRowCount;
    const skipped = count > 0 ? [`Skipped ${formatCountWithNoun(count, "row")} above the table`] : [];
    return [...skipped, ...this.#columns.values().flatMap(({ note }) => (note ? [note] : []))];
  }

  get sparkOptions(): string[] {
    const { delimiter, hasDoubledQuotes, hasMultilineCells } = this.#tokenizer;
    return [
      this.#header?.row && "header=true",
      "inferSchema=true",
      delimiter !== "," && `sep=${JSON.stringify(delimiter)}`,
      delimiter === HIVE_DELIMITER && "nullValue=\\N",
      hasDoubledQuotes && `escape='"'`,
      hasMultilineCells && "multiLine=true",
      this.#header?.hasSpaceAfterDelimiter && "ignoreLeadingWhiteSpace=true",
    ].flatMap((option) => option || []);
  }

  async *readChunks(): AsyncGenerator<ParsedChunk> {
    this.#hasRecords = false;
    this.#skippedRowCount = 0;
    for (const column of this.#columns.values()) column.startPass();
    yield* this.files.flatMap((file) => this.#readFile(file));
    if (this.#hasRecords) return;
    if (this.#header === undefined) throw new Error("is empty");
    this.rowType = this.#createRowType();
    yield* createRowChunks([], 0, this.#views);
  }

  async *#readFile(file: InputFile): AsyncGenerator<ParsedChunk> {
    let header: CsvHeader | undefined;
    for await (const chunk of this.#tokenizer.readChunks(file.content.readText())) {
      const start = header || this.#isHeader(chunk.rows[0] ?? []) ? 0 : findHeaderIndex(chunk.rows);
      if (start < 0) continue;
      header ??= this.#readHeader(chunk, start);
      const width = header.indexByName.size;
      const records = chunk.rows.slice(start).filter((row) => this.#isRecord(row, width, chunk));
      if (records.length > 0) yield* this.#convertRecords(records, header, chunk, file);
    }
  }

  #readHeader(chunk: CsvChunk, start: number): CsvHeader {
    const { hasHeader, fields = new Map<string, DataType>() } = this.options;
    const row = chunk.rows[start];
    this.#skippedRowCount += chunk.rows.slice(0, start).filter((each) => getUsedWidth(each) > 0).length;
    if (this.#header && (hasHeader === false ? row.length === this.#header.indexByName.size : this.#isHeader(row)))
      return this.#header;
    const dataCell = hasHeader === undefined ? findDataCell(row) : undefined;
    if (dataCell !== undefined) {
      const cause = `${JSON.stringify(truncateName(dataCell))} looks like data, not a column's name`;
      const advice = "if the file has no header, add --no-header, or else --header";
      throw new Error(`${formatRowLocation(chunk, row)}: ${cause}; ${advice}`);
    }
    const fieldNames = [...fields.keys()];
    const names = hasHeader === false ? row.map((_, index) => fieldNames[index] ?? `_c${index}`) : getColumnNames(row);
    const normalized = new Map([...fields].map(([name, type]) => [normalizeName(name), type]));
    const sample = chunk.rows.slice(start, start + SAMPLE_ROW_COUNT).flat();
    const usesComma = this.#views.json && hasDecimalComma(sample, this.#tokenizer.delimiter as string);
    for (const name of names.filter((each) => !this.#columns.has(each) && !this.files.partitionTypes.has(each))) {
      this.#columns.set(name, new CsvColumn(name, fields.get(name) ?? normalized.get(normalizeName(name)), usesComma));
    }
    if (this.#views.spark) this.rowType = this.#createRowType();
    this.#header = {
      row: hasHeader === false ? undefined : row,
      indexByName: new Map(names.map((name, index) => [name, index])),
      hasSpaceAfterDelimiter: row.length > 1 && row.slice(1).every((cell) => cell.startsWith(" ")),
    };
    return this.#header;
  }

  #createRowType(): DataType {
    const types = this.#columns.values().map(({ name, spark }) => [name, spark.type] as const);
    return { kind: "struct", fields: new Map([...types, ...this.files.partitionTypes]) };
  }

  #isRecord(row: readonly string[], width: number, chunk: CsvChunk): boolean {
    const usedWidth = getUsedWidth(row);
    if (usedWidth === 0 || this.#isHeader(row)) return false;
    if (usedWidth <= width && row.length >= width) return true;
    const cells = formatCountWithNoun(usedWidth > width ? usedWidth : row.length, "cell");
    throw new Error(
      `${formatRowLocation(chunk, row)}: has ${cells}, but the table has ${formatCountWithNoun(width, "column")}`,
    );
  }

  /** The header repeats where files were concatenated. */
  #isHeader(row: readonly string[]): boolean {
    const header = this.#header?.row;
    return header?.length === row.length && header.every((name, index) => row[index] === name);
  }

  *#convertRecords(records: string[][], header: CsvHeader, chunk: CsvChunk, file: InputFile): Generator<ParsedChunk> {
    const formatLocation = (index: number): string => formatRowLocation(chunk, records[index]);
    const isHive = this.#tokenizer.delimiter === HIVE_DELIMITER;
    const columns = Array.from(this.#columns.values(), (column) => {
      const index = header.indexByName.get(column.name);
      let cells = records.map((record) => (index === undefined ? "" : record[index]));
      if (header.hasSpaceAfterDelimiter) cells = cells.map((cell) => cell.trim());
      if (isHive) cells = cells.map((cell) => (cell === "\\N" ? "" : cell));
      return column.convert(cells, this.#views, formatLocation);
    });
    this.#hasRecords = true;
    yield* createRowChunks([...columns, ...file.partition], records.length, this.#views);
  }
}
