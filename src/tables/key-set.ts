import { mixHash } from "../collections/random.js";
import { allocateScratchIntegers } from "../collections/scratch.js";
import type { DataType } from "../layouts/spark/data-type.js";
import { toEpochMicros, toText, toUnscaled } from "../layouts/spark/values.js";

const INITIAL_CAPACITY = 64;
const LOAD_FACTOR = 0.75;

/** A set of keys outside the heap. It stores only two 32-bit hashes of each key. */
export class KeySet {
  size = 0;
  /** Pairs of the text's hash, which is never 0, and the JVM hash code. */
  #slots: Int32Array = new Int32Array(2 * INITIAL_CAPACITY);

  /** Returns false if the key is already in the set. */
  add(text: string, hashCode: number): boolean {
    let hash = text.length;
    for (let index = 0; index < text.length; index++) hash = mixHash(hash ^ (text.charCodeAt(index) << 8));
    if (!insertPair(this.#slots, hash || 1, hashCode)) return false;
    if (++this.size > (LOAD_FACTOR * this.#slots.length) / 2) this.#grow();
    return true;
  }

  getHashCodes(): Int32Array {
    const slots = this.#slots;
    const hashCodes = allocateScratchIntegers(this.size);
    for (let index = 0, count = 0; index < slots.length; index += 2)
      if (slots[index] !== 0) hashCodes[count++] = slots[index + 1];
    return hashCodes;
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = allocateScratchIntegers(2 * old.length);
    for (let index = 0; index < old.length; index += 2)
      if (old[index] !== 0) insertPair(this.#slots, old[index], old[index + 1]);
  }
}

function insertPair(slots: Int32Array, hash: number, hashCode: number): boolean {
  const mask = slots.length - 2;
  let index = (hash << 1) & mask;
  for (; slots[index] !== 0; index = (index + 2) & mask)
    if (slots[index] === hash && slots[index + 1] === hashCode) return false;
  slots[index] = hash;
  slots[index + 1] = hashCode;
  return true;
}

/** Returns the same text for keys that Spark considers equal, however they are written. `null` differs from `"null"`. */
export function formatCanonicalKey(key: unknown, { kind, scale }: DataType): string {
  if (key === null) return "\0";
  if (kind === "timestamp") return toText(toEpochMicros(key) ?? key);
  return toText(kind === "decimal" ? toUnscaled(key, scale) : key);
}
