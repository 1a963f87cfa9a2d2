import { Page, type PageTable, type Ref } from "./page-table.js";
import { reserveInts } from "./reserved-memory.js";

const ENTRY_BITS = 13;
const MAX_SIZE: number = 3 << (ENTRY_BITS - 2);
const MAX_STAMP: number = 2 ** 30;

/**
 * Immutable facts about old objects, which spare later traversals a system call. The owner clears it after every
 * garbage collection, and it clears itself when it is full.
 */
export class AddressCache {
  /** Triples of a page key, `stamp` plus a word index, and a value, with linear probing. */
  private readonly entries: Int32Array = reserveInts(3 << ENTRY_BITS);
  /** An entry with a lower one is empty. */
  private stamp: number = Page.words;
  private size = 0;

  constructor(private readonly pages: PageTable) {}

  /** 0 on a miss. */
  get(ref: Ref): number {
    const index = this.findIndex(ref);
    return this.entries[index + 1] < this.stamp ? 0 : this.entries[index + 2];
  }

  set(ref: Ref, value: number): void {
    const { entries } = this;
    if (this.size === MAX_SIZE) this.clear();
    const index = this.findIndex(ref);
    if (entries[index + 1] < this.stamp) this.size++;
    entries[index] = this.pages.getKey(ref);
    entries[index + 1] = this.stamp + (ref & Page.wordMask);
    entries[index + 2] = value;
  }

  clear(): void {
    if (this.size === 0) return;
    this.size = 0;
    this.stamp += Page.words;
    if (this.stamp < MAX_STAMP) return;
    this.entries.fill(0);
    this.stamp = Page.words;
  }

  private findIndex(ref: Ref): number {
    const { entries, stamp } = this;
    const key = this.pages.getKey(ref);
    const word = ref & Page.wordMask;
    let entry = Math.imul((key + word) | 0, 0x9e3779b1) >>> (32 - ENTRY_BITS);
    while (entries[3 * entry + 1] >= stamp && (entries[3 * entry] !== key || entries[3 * entry + 1] !== stamp + word))
      entry = (entry + 1) & ((1 << ENTRY_BITS) - 1);
    return 3 * entry;
  }
}
