import {
  getEnumerableKeys,
  getOwnKeys,
  getOwnPropertyNames,
  getOwnPropertySymbols,
  hasOwn,
} from "../host/intrinsics.js";

// The engine lists an array's named properties only together with its indexes, at about 100 ns each.
const MAX_LISTED_LENGTH = 64;
const MAX_LISTED_LENGTH_IF_LIKELY: number = 2 ** 16;

/** An array with elements at a quarter of the probes is dense. V8 keeps a hash table only below a ninth. */
const PROBE_COUNT = 96;
const MIN_DENSE_HITS = 24;
const GOLDEN_RATIO = 0.618033988749895;
const MAX_DENSE_GAP = 1024;
const MAX_SCANNED_LENGTH: number = 2 ** 20;
const MAX_PREALLOCATED_LENGTH: number = 2 ** 25;

/**
 * The keys of an array or a typed array that are not indexes. Of a long one, only the symbols.
 * @param mayHaveNamedKeys Raises the length limit. True for the root and for instances of subclasses.
 */
export function listNamedKeys(array: object, length: number, mayHaveNamedKeys: boolean): readonly PropertyKey[] {
  if (mayHaveNamedKeys && length <= MAX_LISTED_LENGTH_IF_LIKELY) {
    return dropIndexes(getOwnKeys(array)).filter((key) => key !== "length");
  }
  const symbols = getOwnPropertySymbols(array);
  const names = length <= MAX_LISTED_LENGTH ? dropIndexes(getEnumerableKeys(array)) : [];
  return names.length === 0 ? symbols : [...names, ...symbols];
}

function dropIndexes(keys: readonly PropertyKey[]): readonly PropertyKey[] {
  let first = keys.length;
  while (first > 0 && !isIndex(keys[first - 1])) first--;
  return keys.slice(first);
}

/** An array that ends in a hole was made by its length, which reserves every slot. */
export function isPreallocated(array: object, length: number): boolean {
  return length <= MAX_PREALLOCATED_LENGTH && !hasOwn(array, length - 1);
}

/** The keys of an array that is nearly all holes; undefined for any other. */
export function listSparseKeys(array: object, length: number): string[] | undefined {
  if (length <= MAX_DENSE_GAP || (length <= MAX_SCANNED_LENGTH && isPreallocated(array, length))) return undefined;
  // These indexes spread evenly, and follow no period that the elements could have.
  for (let probe = 1, hits = 0; probe <= PROBE_COUNT; probe++) {
    if (hasOwn(array, Math.floor(length * ((probe * GOLDEN_RATIO) % 1))) && ++hits === MIN_DENSE_HITS) return undefined;
  }
  const keys = getOwnPropertyNames(array).filter((key) => key !== "length");
  // V8 goes back to a flat store once that would be at most twice as large: ShouldConvertToFastElements.
  const tableSlots = 3 * 2 ** Math.ceil(Math.log2(1.5 * keys.length));
  return 2 * tableSlots < length ? keys : undefined;
}

export function isIndex(key: PropertyKey): boolean {
  if (typeof key !== "string" || key.length === 0) return false;
  const first = key.charCodeAt(0);
  return first >= 48 && first <= 57 && (key.length === 1 || isLongIndex(key));
}

function isLongIndex(key: string): boolean {
  const index = Number(key) >>> 0;
  return index !== 2 ** 32 - 1 && String(index) === key;
}

/** How many of an object's keys are integers. They come first, in order, and are elements, not fields. */
export function countIndexes(keys: readonly PropertyKey[], count: number): number {
  if (count === 0 || !isIndex(keys[0])) return 0;
  let [low, high] = [1, count];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isIndex(keys[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}
