// What a broadcast hash join builds, from sql/execution/joins/HashedRelation.scala and unsafe/map/BytesToBytesMap.java.

import { ceilToPowerOfTwo } from "../power-of-two.js";
import { type DataType, getDefaultSize } from "./data-type.js";
import { computeFieldSize, getNullBitmapSize, WORD_BYTES } from "./unsafe-row.js";

export interface Relation {
  readonly name: "LongHashedRelation" | "UnsafeHashedRelation";
  /** Spark rejects this many rows (`maxBroadcastRows` in sql/execution/exchange/BroadcastExchangeExec.scala). */
  readonly rowLimit: number;
  /** The rows, with the keys and links that are stored beside them. */
  readonly recordBytes: number;
  /** `recordBytes` and the unused capacity. */
  readonly pagesBytes: number;
  /** The largest key minus the smallest. Infinity unless the keys are packed into a long. */
  readonly keyRange: number;
  /** @param key Has no null. */
  add(key: readonly unknown[], rowBytes: number): void;
}

/** What determines a relation's size, apart from the page size. */
export interface RelationStatistics extends Pick<Relation, "name" | "recordBytes" | "keyRange"> {
  readonly rowCount: number;
  readonly keyCount: number;
}

const INTEGRAL_KINDS: readonly string[] = ["byte", "short", "int", "long"];
export const INITIAL_LONG_PAGE_BYTES: number = 2 ** 20;
/** A smaller key range always gets a dense array. */
const SMALL_KEY_RANGE = 1024;
const MAX_CAPACITY = 2 ** 29;
const MIN_CAPACITY = 64;
const LENGTH_BYTES = 4;

/** Integral keys that fit in one long together are packed into it (`rewriteKeyExpr` in joins/HashJoin.scala). */
export function createRelation(keyTypes: readonly DataType[], pageBytes: number): Relation {
  const widths = keyTypes.map((type) => (INTEGRAL_KINDS.includes(type.kind) ? getDefaultSize(type) : Infinity));
  const isLong = widths.reduce((sum, width) => sum + width) <= WORD_BYTES;
  return isLong ? new LongRelation(widths) : new UnsafeRelation(keyTypes, pageBytes);
}

/** Returns the size of the hash table as allocated for `rowCount`, once `keyCount` has made it grow. */
export function computeHashTableSize({ name, rowCount, keyCount }: RelationStatistics): number {
  if (name === "LongHashedRelation") return 2 * WORD_BYTES * ceilToPowerOfTwo(Math.max(rowCount, 2 * keyCount));
  const capacity = ceilToPowerOfTwo(Math.max(MIN_CAPACITY, Math.floor(1.5 * rowCount + 1), 2 * keyCount + 1));
  return 2 * WORD_BYTES * Math.min(capacity, MAX_CAPACITY);
}

/** Returns the size of the finished index: the hash table, or the dense array that replaces it. */
export function computeIndexSize(statistics: RelationStatistics): number {
  const tableBytes = computeHashTableSize(statistics);
  const isDense = statistics.keyRange < Math.max(tableBytes / WORD_BYTES, SMALL_KEY_RANGE);
  return isDense ? WORD_BYTES * (statistics.keyRange + 1) : tableBytes;
}

/** `LongToUnsafeRowMap`: one page that doubles. */
class LongRelation implements Relation {
  readonly name = "LongHashedRelation";
  readonly rowLimit = 512_000_000;
  recordBytes = 0;
  pagesBytes: number = INITIAL_LONG_PAGE_BYTES;
  #minKey: bigint | number = Infinity;
  #maxKey: bigint | number = -Infinity;

  constructor(private readonly widths: readonly number[]) {}

  get keyRange(): number {
    return this.recordBytes === 0 ? 0 : Number(BigInt(this.#maxKey) - BigInt(this.#minKey));
  }

  add(key: readonly unknown[], rowBytes: number): void {
    const packed = this.#packKey(key as readonly (number | bigint)[]);
    if (packed < this.#minKey) this.#minKey = packed;
    if (packed > this.#maxKey) this.#maxKey = packed;
    // Each row is followed by a link to the next row with the same key.
    this.recordBytes += rowBytes + WORD_BYTES;
    if (this.recordBytes > this.pagesBytes) this.pagesBytes = Math.max(this.recordBytes, 2 * this.pagesBytes);
  }

  #packKey(key: readonly (number | bigint)[]): number | bigint {
    if (key.length === 1) return key[0];
    return key.reduce((packed, component, index) => {
      const bits = 8 * this.widths[index];
      return (BigInt(packed) << BigInt(bits)) | BigInt.asUintN(bits, BigInt(component));
    });
  }
}

/** `BytesToBytesMap`: records of key and row in pages of a fixed size. */
class UnsafeRelation implements Relation {
  readonly name = "UnsafeHashedRelation";
  readonly rowLimit: number = Math.floor(MAX_CAPACITY / 1.5);
  readonly keyRange = Infinity;
  recordBytes = 0;
  pagesBytes = 0;
  #freeBytes = 0;

  constructor(
    private readonly keyTypes: readonly DataType[],
    private readonly pageBytes: number,
  ) {}

  add(key: readonly unknown[], rowBytes: number): void {
    let recordBytes = 2 * LENGTH_BYTES + getNullBitmapSize(key.length) + rowBytes + WORD_BYTES;
    for (let index = 0; index < key.length; index++) recordBytes += computeFieldSize(key[index], this.keyTypes[index]);
    if (recordBytes > this.#freeBytes) {
      // A page starts with its record count.
      const bytes = Math.max(this.pageBytes, LENGTH_BYTES + recordBytes);
      this.pagesBytes += bytes;
      this.#freeBytes = bytes - LENGTH_BYTES;
    }
    this.#freeBytes -= recordBytes;
    this.recordBytes += recordBytes;
  }
}
