import type { DataType } from "../../../layouts/spark/data-type.js";
import type { Rows } from "../../../layouts/spark/values.js";
import type { Chunk } from "../../../streaming/chunk.js";

/** `value` comes from `JSON.parse` in every format, so that a table has the same shape on the heap in each. */
export interface ParsedChunk extends Chunk {
  /** Returns the JSON that `value` was parsed from, which preserves its number literals. */
  getText(): string;
  /** The records with the exact values that Spark reads, if the reader declares their types. */
  readonly rows?: Rows | undefined;
  /** `value` is the whole document. */
  readonly isWhole?: boolean;
}

/** What a table's chunks must contain. Without `json`, their `value` is their `rows`. */
export interface RowViews {
  readonly json: boolean;
  readonly spark: boolean;
}

export interface Reader {
  /** Starts from the beginning on each call. */
  readChunks(): AsyncIterable<ParsedChunk>;
  /** The type of a row, unless it must be inferred from the values. Available from the first chunk on. */
  readonly rowType?: DataType | undefined;
  /** Changes with a column's type, after which the earlier chunks are invalid and another pass is required. */
  readonly version?: number;
  /** Sentences for the user on how the input was read. */
  readonly notes?: readonly string[];
  /** The options with which Spark reads the input in the same way, other than defaults. */
  readonly sparkOptions?: readonly string[];
}

/** The length of a chunk's text. Its objects die young, which makes streaming faster than one large parse. */
export const CHUNK_CHARACTERS: number = 2 ** 18;
