import { HashSet } from "../collections/hash-set.js";
import { LargeSet } from "../collections/large-set.js";
import { computeStringHash } from "../collections/string-hash.js";
import type { InternPool } from "../layouts/layout.js";

const MAX_TOKENS_WHEN_CHUNKED: number = 2 ** 17;

/** A full walk's pool. Among a million hashed tokens, about a hundred are mistaken for others. */
export class TokenPool implements InternPool {
  private readonly tokens: LargeSet = new LargeSet();
  private readonly hashes: HashSet = new HashSet();
  private maxTokenCount: number = Number.POSITIVE_INFINITY;

  /** For a value that may be larger than the heap: beyond `MAX_TOKENS_WHEN_CHUNKED`, only the hashes of strings are stored. */
  limitMemory(): void {
    this.maxTokenCount = MAX_TOKENS_WHEN_CHUNKED;
  }

  claimBytes(token: unknown, bytes: number, hash?: number): number {
    if (this.tokens.size >= this.maxTokenCount && hash === undefined && typeof token === "string") {
      return !this.tokens.has(token) && this.hashes.add(computeStringHash(token)) ? bytes : 0;
    }
    return (hash === undefined ? this.tokens.add(token) : this.hashes.add(hash)) ? bytes : 0;
  }
}
