// `plain: true`: the size of a small parsed value in one recursive loop, with no system call and no set of visited objects.
import { isWord, MAX_WORD_LENGTH, SHARED_WORD_BYTES } from "../../boundaries/shared-objects.js";
import { RecentSet } from "../../collections/recent-set.js";
import { computeStringHash } from "../../collections/string-hash.js";
import { getEnumerableKeys, getEnumerableValues } from "../../host/intrinsics.js";
import { isIndex } from "../../read/array-keys.js";
import { isTwoByte } from "../../read/two-byte.js";
import { getHostSizes } from "./layout.js";
import { MIN_DICTIONARY_KEYS } from "./shapes.js";
import { RESERVED_FIELDS, type V8Sizes } from "./sizes.js";

/** Past either of these the default takes over, which is then faster. They also end a cycle. */
const [MAX_OBJECTS, MAX_ELEMENTS] = [400, 8192];
const HASH_MASK = 2047;
const MAX_SHORT_STRINGS = 1024;
const { isArray } = Array;
const hasOwnKey = Object.prototype.hasOwnProperty;

/** The state of the current call. A getter that calls in again is given the default instead. */
const state = {
  isRunning: false,
  isCacheEntry: false,
  hasNewShape: false,
  objectCount: 0,
  elementCount: 0,
  stringCount: 0,
  wordBytes: 0,
  callNumber: 0,
};
/** A hash set of the short strings: pairs of a hash and the number of the call that added it. */
let shortStrings: Int32Array | undefined;
/** Hashes of the key lists of recent cache entries. Only the default can tell what a new hidden class takes. */
const entryShapes: RecentSet = new RecentSet();

/** Undefined if the value is large, or has anything but plain objects, arrays and JSON's primitives. */
export function computePlainSize(value: unknown, key: unknown, isCacheEntry: boolean): number | undefined {
  if (state.isRunning) return undefined;
  state.isRunning = true;
  state.isCacheEntry = isCacheEntry;
  state.hasNewShape = false;
  state.objectCount = state.elementCount = state.stringCount = state.wordBytes = 0;
  state.callNumber = (state.callNumber & (2 ** 29 - 1)) + 1;
  try {
    const sizes = getHostSizes();
    const bytes = computeValueSize(value, sizes) + (key === undefined ? 0 : computeValueSize(key, sizes));
    return bytes >= 0 && !state.hasNewShape ? bytes - Math.min(state.wordBytes, SHARED_WORD_BYTES) : undefined;
  } catch {
    // A getter or a proxy has thrown.
    return undefined;
  } finally {
    state.isRunning = false;
  }
}

/** NaN hands the value over. */
function computeValueSize(value: unknown, sizes: V8Sizes): number {
  if (typeof value === "string") {
    return value.length > MAX_WORD_LENGTH
      ? sizes.computeStringSize(value.length, isTwoByte(value))
      : computeShortSize(value, sizes);
  }
  if (typeof value === "number") return sizes.isSmi(value) ? 0 : sizes.heapNumber;
  if (typeof value === "object") return value === null ? 0 : computeObjectSize(value, sizes);
  return typeof value === "boolean" || value === undefined ? 0 : Number.NaN;
}

function computeObjectSize(object: object, sizes: V8Sizes): number {
  if (++state.objectCount > MAX_OBJECTS) return Number.NaN;
  // `getPrototypeOf` would call the runtime, which takes as long as all the rest of a small object.
  const type = object.constructor;
  if (isArray(object)) return type === Array ? computeArraySize(object, sizes) : Number.NaN;
  if (type !== Object) return Number.NaN;
  // One dictionary or integer key in the loop below would make it twice as slow from then on.
  const keys = getEnumerableKeys(object);
  const { length } = keys;
  if (length >= MIN_DICTIONARY_KEYS || (length > 0 && isIndex(keys[0]))) return Number.NaN;
  if (state.isCacheEntry) keys.reduce(addTransition, 0);
  let bytes = 0;
  // In this form the compiler reads each field by its index, and removes the check for an own property.
  for (const key in object) {
    if (hasOwnKey.call(object, key)) bytes += computeValueSize((object as Record<string, unknown>)[key], sizes);
    if (Number.isNaN(bytes)) break;
  }
  return sizes.objectHeader + (length || RESERVED_FIELDS) * sizes.slot + bytes;
}

/** Returns the hash of the shape that has one more key. */
function addTransition(parentHash: number, key: string): number {
  const hash = (Math.imul(parentHash, 31) + computeStringHash(key)) | 0;
  if (entryShapes.has(hash)) return hash;
  entryShapes.add(hash);
  state.hasNewShape = true;
  return hash;
}

function computeArraySize(array: unknown[], sizes: V8Sizes): number {
  const { length } = array;
  if (length === 0) return sizes.array;
  state.elementCount += length;
  if (state.elementCount > MAX_ELEMENTS) return Number.NaN;
  // Indexing arrays of several kinds in optimized code would box their doubles.
  const values = getEnumerableValues(array);
  let bytes = values.length === length ? 0 : Number.NaN;
  let hasOnlyNumbers = true;
  for (let index = 0; index < length && bytes >= 0; index++) {
    hasOnlyNumbers &&= typeof values[index] === "number";
    bytes += computeValueSize(values[index], sizes);
  }
  const elementBytes = hasOnlyNumbers && bytes > 0 ? sizes.computeDoubleOverhead(length) : bytes;
  return sizes.array + sizes.computeFixedArraySize(length) + elementBytes;
}

/** The parser stores equal short strings once. */
function computeShortSize(text: string, sizes: V8Sizes): number {
  if (text.length === 0 || (text.length === 1 && text.charCodeAt(0) <= 0xff)) return 0;
  shortStrings ??= new Int32Array(2 * (HASH_MASK + 1));
  const hash = computeStringHash(text);
  let index = hash & HASH_MASK;
  for (; shortStrings[2 * index + 1] === state.callNumber; index = (index + 1) & HASH_MASK) {
    if (shortStrings[2 * index] === hash) return 0;
  }
  if (++state.stringCount > MAX_SHORT_STRINGS) return Number.NaN;
  shortStrings[2 * index] = hash;
  shortStrings[2 * index + 1] = state.callNumber;
  if (!isWord(text)) return sizes.computeStringSize(text.length, isTwoByte(text));
  const bytes = sizes.computeStringSize(text.length, false);
  state.wordBytes += bytes;
  return bytes;
}
