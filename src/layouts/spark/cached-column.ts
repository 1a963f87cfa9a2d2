// What `df.cache()` stores for one column, from ColumnType.scala, ColumnStats.scala, NullableColumnBuilder.scala and
// compression/ in org/apache/spark/sql/execution/columnar.
import { computeArraySize, type Vm } from "../jvm/vm.js";
import { type DataType, getDefaultSize, isFixedWidth } from "./data-type.js";
import { computeVariableSize } from "./unsafe-row.js";
import { toStoredInteger, toText } from "./values.js";

/** The default of `spark.sql.inMemoryColumnarStorage.batchSize`. It is too small to overflow a dictionary. */
export const BATCH_ROW_COUNT = 10_000;

export type Encoding = "plain" | "run-length" | "dictionary" | "delta" | "bit set";

const INT_BYTES = 4;
const DICTIONARY_INDEX_BYTES = 2;
const MAX_DELTA = 127n;
/** An encoding that saves less than a fifth is not used. */
const MAX_COMPRESSION_RATIO = 0.8;
const INTEGER_ENCODINGS: readonly Encoding[] = ["run-length", "dictionary", "delta"];
const ENCODINGS: Partial<Record<DataType["kind"], readonly Encoding[]>> = {
  boolean: ["run-length", "bit set"],
  byte: ["run-length"],
  short: ["run-length"],
  int: INTEGER_ENCODINGS,
  long: INTEGER_ENCODINGS,
  date: INTEGER_ENCODINGS,
  timestamp: INTEGER_ENCODINGS,
  string: ["run-length", "dictionary"],
};

/** Accumulates the size of one column of one batch in each encoding that its type supports. */
export class CachedColumn {
  readonly #encodings: readonly Encoding[];
  /** Undefined for a variable-length type. */
  readonly #width: number | undefined;
  readonly #dictionary = new Set<unknown>();
  readonly #sizes: Record<Encoding, number> = { plain: 0, "run-length": 0, dictionary: 0, delta: 0, "bit set": 0 };
  #previous: bigint | string | undefined;
  #valueCount = 0;
  #nullCount = 0;

  constructor(private readonly type: DataType) {
    this.#encodings = ENCODINGS[type.kind] ?? [];
    this.#width = isFixedWidth(type) ? getDefaultSize(type) : undefined;
  }

  add(value: unknown): void {
    if (value === null) {
      this.#nullCount++;
      return;
    }
    const sizes = this.#sizes;
    const bytes = this.#width ?? INT_BYTES + computeVariableSize(value, this.type);
    this.#valueCount++;
    sizes.plain += bytes;
    if (this.#encodings.length === 0) return;

    const stored = this.#width === undefined ? toText(value) : toStoredInteger(value, this.type);
    if (stored !== this.#previous) {
      sizes["run-length"] += bytes + INT_BYTES;
      if (this.#dictionary.size < this.#dictionary.add(stored).size) sizes.dictionary += bytes;
    }
    if (typeof stored === "bigint") {
      const delta = this.#previous === undefined ? Infinity : stored - (this.#previous as bigint);
      sizes.delta += delta >= -MAX_DELTA && delta <= MAX_DELTA ? 1 : 1 + bytes;
    }
    this.#previous = stored;
  }

  /** Returns the smallest encoding, and the size of the column's byte array and statistics. */
  computeSize(vm: Vm): { encoding: Encoding; bytes: number } {
    const sizes = {
      ...this.#sizes,
      dictionary: INT_BYTES + this.#sizes.dictionary + DICTIONARY_INDEX_BYTES * this.#valueCount,
      "bit set": INT_BYTES + 8 * Math.ceil(this.#valueCount / 64),
    };
    const [smallest] = this.#encodings.toSorted((a, b) => sizes[a] - sizes[b]);
    const encoding = sizes[smallest] < MAX_COMPRESSION_RATIO * sizes.plain ? smallest : "plain";
    // The header has the number of nulls, the index of each, and for an atomic type the encoding's ID.
    const hasEncodingId = this.#width !== undefined || this.#encodings.length > 0;
    const headerBytes = INT_BYTES * (1 + this.#nullCount + Number(hasEncodingId));
    return {
      encoding,
      bytes: computeArraySize(vm, 1, headerBytes + sizes[encoding]) + this.#estimateStatisticsSize(vm),
    };
  }

  /** Five references per column: the lower and upper bounds, and boxes for the null count, row count and size. */
  #estimateStatisticsSize(vm: Vm): number {
    const boxBytes = computeArraySize(vm, 1, 0);
    const averageLength = Math.round(this.#sizes.plain / this.#valueCount) - INT_BYTES;
    const isString = this.type.kind === "string" && this.#valueCount > 0;
    const boundBytes = isString ? 3 * boxBytes + computeArraySize(vm, 1, averageLength) : boxBytes;
    const hasBounds = isString || this.#width !== undefined;
    return 5 * vm.referenceBytes + 2 * boxBytes + (hasBounds ? 2 * boundBytes : 0);
  }
}
