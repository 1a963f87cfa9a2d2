import { computeStringHash } from "../../collections/string-hash.js";
import { ACCESSOR, HOLE } from "../../read/slots.js";
import { isTwoByte } from "../../read/two-byte.js";
import type { InternPool } from "../layout.js";
import type { V8Sizes } from "./sizes.js";

/** A longer name is stored in the pool without a hash, because hashing it would be slow. */
const MAX_HASHED_LENGTH = 64;

/** Sizes strings, numbers, BigInts and symbols. */
export class PrimitiveSizer {
  constructor(
    private readonly sizes: V8Sizes,
    private readonly pool: InternPool,
  ) {}

  /** The bytes beyond its slot, with a string as a copy of its own; 0 for an object. */
  computeSize(value: unknown): number {
    if (typeof value === "string") return this.computeStringSize(value);
    if (typeof value === "number") return this.sizes.isSmi(value) ? 0 : this.sizes.heapNumber;
    if (typeof value === "bigint") return this.sizes.computeBigIntSize(value);
    return typeof value === "symbol" ? this.computeSymbolSize(value) : 0;
  }

  /** A property name, which is stored once. */
  computeNameSize(key: PropertyKey): number {
    if (typeof key !== "string") return 0;
    const bytes = this.computeStringSize(key);
    return (
      bytes && this.pool.claimBytes(key, bytes, key.length <= MAX_HASHED_LENGTH ? computeStringHash(key) : undefined)
    );
  }

  private computeStringSize(text: string): number {
    const twoByte = isTwoByte(text);
    // The engine preallocates the empty string and every one-byte character.
    return text.length <= 1 && !twoByte ? 0 : this.sizes.computeStringSize(text.length, twoByte);
  }

  private computeSymbolSize(value: symbol): number {
    if (value === ACCESSOR || value === HOLE || Symbol.keyFor(value) !== undefined) return 0;
    return this.pool.claimBytes(value, 2 * this.sizes.slot + 8 + this.computeStringSize(value.description ?? ""));
  }
}
