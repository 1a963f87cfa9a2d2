import { readSync } from "node:fs";
import {
  type AsyncBuffer,
  cachedAsyncBuffer,
  type FileMetaData,
  type ParquetScan,
  parquetMetadataAsync,
  parquetScan,
  parquetSchema,
  type RowGroup,
} from "hyparquet";
import type { DataType } from "../../../../layouts/spark/data-type.js";
import { findColumns } from "../../../../tables/names.js";
import { withErrorContext } from "../../../errors.js";
import type { Content } from "../content.js";
import type { InputFile, InputFiles } from "../input-files.js";
import type { ParsedChunk, Reader, RowViews } from "../reader.js";
import { type ColumnValues, createConstantColumn, createRowChunks } from "../rows.js";
import { type Codec, createCodec, removeLossyAnnotation } from "./codecs.js";
import { PAGE_DECOMPRESSORS } from "./decompressors.js";
import { mergeTypes } from "./merge-types.js";
import { formatDate, formatTimestamp } from "./values.js";

/** A row group may be larger than the heap, so it is decoded in ranges of about this size. */
const RANGE_VALUE_COUNT = 2 ** 20;
const RANGE_BYTES = 2 ** 24;
/** Footers are parsed once to merge the schemas, and kept for reading the rows up to this many column chunks. */
const MAX_CACHED_COLUMN_CHUNKS = 30_000;
const FOOTER_FETCH_BYTES = 2 ** 14;
const UNREADABLE = "invalid or unsupported Parquet";

const PARSERS = {
  dateFromDays: formatDate,
  timestampFromMilliseconds: (millis: bigint): string => formatTimestamp(millis, 1_000_000n),
  timestampFromMicroseconds: (micros: bigint): string => formatTimestamp(micros, 1000n),
  timestampFromNanoseconds: (nanos: bigint): string => formatTimestamp(nanos, 1n),
};

interface Footer {
  readonly metadata: FileMetaData;
  readonly codecs: ReadonlyMap<string, Codec>;
}

/** Reads Parquet files as chunks of one array of records, with the union of their columns. */
export class ParquetReader implements Reader {
  rowType: DataType | undefined;
  sparkOptions: readonly string[] = [];
  readonly #footers = new Map<string, Footer>();
  #columnChunkCount = 0;

  /** @param columns The columns to read; by default all. */
  constructor(
    private readonly files: InputFiles,
    private readonly views: RowViews,
    private readonly columns: string | undefined,
  ) {}

  async *readChunks(): AsyncGenerator<ParsedChunk> {
    this.rowType ??= await this.#mergeSchemas();
    const allNames = [...(this.rowType.fields?.keys() ?? [])];
    const selected = this.columns === undefined ? allNames : findColumns("--columns", this.columns, allNames);
    const names = allNames.filter((name) => selected.includes(name));
    let isEmpty = true;
    for await (const chunk of this.files.flatMap((file) => this.#readFile(file, names))) {
      isEmpty = false;
      yield chunk;
    }
    if (isEmpty) yield* createRowChunks([], 0, this.views);
  }

  async #mergeSchemas(): Promise<DataType> {
    const { partitionTypes } = this.files;
    const fields = new Map<string, DataType>();
    const merged: DataType = { kind: "struct", fields };
    const mergeFile = async (content: Content): Promise<boolean> => {
      const { codecs } = await this.#readFooter(content);
      const types = [...codecs].flatMap(([name, { type }]) =>
        partitionTypes.has(name) ? [] : [[name, type] as const],
      );
      return mergeTypes(merged, { kind: "struct", fields: new Map(types) });
    };
    const differences = await Array.fromAsync(this.files.map(mergeFile));
    if (differences.includes(true, 1)) this.sparkOptions = ["mergeSchema=true"];
    for (const [name, type] of partitionTypes) fields.set(name, type);
    return merged;
  }

  async #readFooter(content: Content): Promise<Footer> {
    const cached = this.#footers.get(content.source.name);
    if (cached) return cached;
    const file = createFileBuffer(content);
    const magic = new TextDecoder().decode(await file.slice(Math.max(0, file.byteLength - 4)));
    if (magic === "PARE") throw new Error("is an encrypted Parquet file");
    const footer = await withErrorContext(UNREADABLE, async () => {
      const options = { parsers: PARSERS, geoparquet: false, initialFetchSize: FOOTER_FETCH_BYTES };
      const metadata = await parquetMetadataAsync(file, options);
      const codecs = new Map(parquetSchema(metadata).children.map((node) => [node.element.name, createCodec(node)]));
      return { metadata: { ...metadata, schema: metadata.schema.map(removeLossyAnnotation) }, codecs };
    });
    this.#columnChunkCount += footer.metadata.schema.length * (1 + footer.metadata.row_groups.length);
    if (this.#columnChunkCount <= MAX_CACHED_COLUMN_CHUNKS) this.#footers.set(content.source.name, footer);
    return footer;
  }

  async *#readFile({ content, partition }: InputFile, names: readonly string[]): AsyncGenerator<ParsedChunk> {
    const { metadata, codecs } = await this.#readFooter(content);
    const file = createFileBuffer(content);
    const storedNames = names.filter((name) => codecs.has(name) && !this.files.partitionTypes.has(name));
    content.sourceBytes = 0;
    for (const group of metadata.row_groups) {
      const rowCount = Number(group.num_rows);
      const encrypted = group.columns.find(
        ({ crypto_metadata, meta_data }) =>
          crypto_metadata && storedNames.includes(meta_data?.path_in_schema[0] ?? storedNames[0]),
      );
      if (encrypted)
        throw new Error(
          `has the encrypted column ${encrypted.meta_data?.path_in_schema.join(".")}; select others with --columns`,
        );
      const scan = await withErrorContext(UNREADABLE, () => scanRowGroup(file, metadata, group, storedNames));
      const rangeLength = getRangeLength(group);
      for (let rowStart = 0; rowStart < rowCount; rowStart += rangeLength) {
        const rowEnd = Math.min(rowCount, rowStart + rangeLength);
        const readColumn = async (name: string): Promise<ColumnValues> => {
          if (!storedNames.includes(name))
            return partition.find((column) => column.name === name) ?? createConstantColumn(name, null, "null");
          const { decode, formatJson } = codecs.get(name) as Codec;
          const raw = await scan.readColumn({ column: name, rowStart, rowEnd });
          return { name, formatJson: (index) => formatJson(raw[index]), getSparkValue: (index) => decode(raw[index]) };
        };
        const columns = await withErrorContext(UNREADABLE, () => Promise.all(names.map(readColumn)));
        content.sourceBytes += (file.byteLength * (rowEnd - rowStart)) / Number(metadata.num_rows);
        yield* createRowChunks(columns, rowEnd - rowStart, this.views);
      }
    }
  }
}

/** The scan caches the bytes of the row group. */
async function scanRowGroup(
  file: AsyncBuffer,
  metadata: FileMetaData,
  group: RowGroup,
  names: readonly string[],
): Promise<ParquetScan> {
  const scan = await parquetScan({
    compressors: PAGE_DECOMPRESSORS,
    parsers: PARSERS,
    // Bytes without an annotation are binary, as they are for Spark.
    utf8: false,
    file: cachedAsyncBuffer(file, { minSize: 0 }),
    metadata: { ...metadata, row_groups: [group], num_rows: group.num_rows },
  });
  // Without a page index, each range of a nested column would decode the whole column. The scan caches this result.
  for (const { meta_data, offset_index_offset } of group.columns) {
    const [column, ...nested] = meta_data?.path_in_schema ?? [];
    if (nested.length > 0 && !offset_index_offset && names.includes(column))
      await scan.readColumn({ column, rowStart: 0, rowEnd: Number(group.num_rows) });
  }
  return scan;
}

function createFileBuffer({ source: { fd, diskBytes: byteLength = 0 } }: Content): AsyncBuffer {
  return {
    byteLength,
    slice(start, end = byteLength) {
      const bytes = new Uint8Array(Math.min(end, byteLength) - start);
      readSync(fd, bytes, 0, bytes.length, start);
      return bytes.buffer;
    },
  };
}

function getRangeLength({ columns, num_rows, total_byte_size }: RowGroup): number {
  const valueCount = columns.reduce((sum, { meta_data }) => sum + Number(meta_data?.num_values ?? 0), 0);
  const rangeCount = Math.max(1, valueCount / RANGE_VALUE_COUNT, Number(total_byte_size) / RANGE_BYTES);
  return Math.ceil(Number(num_rows) / rangeCount);
}
