import { V8 } from "../constants/index.js";
import { type MemorySource, PAGE_BYTES, readWord } from "../source/memory-source.js";
import { Page, PageField, PageTable, type Ref } from "./page-table.js";
import { extendInts, reserveInts } from "./reserved-memory.js";

/** A page is copied in blocks of 4 KB. */
export enum Block {
  wordBits = 9,
  words = 1 << wordBits,
  bytes = 4096,
  perPage = 64,
}

enum Generation {
  unknown = 0,
  young = 1,
  old = 2,
}

const PAGE_INTS: number = 2 * Page.words;
const INITIAL_SLOT_COUNT = 32;
/** The cache may always grow to this size, and beyond it to a sixteenth of the pages that were met. */
const GUARANTEED_SLOT_COUNT = 512;
/** It grows once pages are loaded again this many times as often as for the first time. */
const THRASHING_RATIO = 2;
/** How many blocks on either side a page's first, second and third miss also copy. Later misses copy all. */
const READ_AHEAD_BLOCKS: readonly number[] = [0, 1, 4];

const BLOCKS_PER_SYSTEM_CALL = 3;

/** Copies of heap pages. Each slot holds the blocks of one page that were needed so far. */
export class PageCache {
  readonly pages: PageTable = new PageTable();
  /** The slots, as 32-bit halves of words. The cache replaces this view when it grows, but indexes stay valid. */
  ints: Int32Array<SharedArrayBuffer> = reserveInts(INITIAL_SLOT_COUNT * PAGE_INTS, (Page.maxCount / 8) * PAGE_INTS);
  /** For each block of each slot, whether it has been copied. */
  readonly isLoaded: Uint8Array = new Uint8Array(reserveInts(2 * Page.maxCount).buffer, 0, 8 * Page.maxCount);
  /** The page that must not be evicted. */
  pinnedPage = 0;
  /** Whether to check the generation of each page that is copied, for `hasCopiedYoungPage`. */
  checksGeneration = false;
  hasCopiedYoungPage = false;
  /** For a sample, which seldom returns to a page: the cache neither reads ahead nor grows. */
  isSparse = false;
  /** The number of blocks copied, plus `BLOCKS_PER_SYSTEM_CALL` for each copy. */
  copyCost = 0;
  /** The greatest number of slots that were ever in use. */
  maxUsedSlotCount = 0;
  /** The same memory as `ints`. */
  bytes: Uint8Array = new Uint8Array(this.ints.buffer, 0, this.ints.byteLength);
  private readonly slotPages: Int32Array = reserveInts(Page.maxCount / 8);
  private readonly missCounts: Int32Array = reserveInts(Page.maxCount / 8);
  private slotCount: number = INITIAL_SLOT_COUNT;
  private usedSlotCount = 0;
  private nextSlot = 0;
  /** A slot whose page has been evicted, or -1. */
  private freeSlot = -1;
  /** Reloads, less `THRASHING_RATIO` for each first load. */
  private thrashingScore = 0;
  /** The block of the last `locate`, or -1, and the difference between the indexes of its words and twice their Refs. */
  private lastBlock = -1;
  private lastBase = 0;

  constructor(readonly source: MemorySource) {}

  reset(readOnlyKey: number): void {
    this.pages.reset(readOnlyKey);
    // Slots that an earlier traversal has used cost no page faults.
    this.slotCount = Math.max(INITIAL_SLOT_COUNT, this.maxUsedSlotCount);
    this.usedSlotCount = this.nextSlot = this.thrashingScore = this.pinnedPage = 0;
    this.hasCopiedYoungPage = this.isSparse = false;
    this.copyCost = 0;
    this.freeSlot = this.lastBlock = -1;
  }

  /** Discards all copies, because the program has run since they were made. */
  discardCopies(): void {
    for (let slot = 0; slot < this.usedSlotCount; slot++) {
      this.pages.records[this.slotPages[slot] * PageField.count + PageField.cacheSlot] = 0;
    }
    this.usedSlotCount = this.nextSlot = 0;
    this.freeSlot = this.lastBlock = -1;
  }

  /** Has the next page replace this one, whose slot is still in the processor's cache. */
  evict(page: number): void {
    this.freeSlot = Math.max(-1, this.pages.records[page * PageField.count + PageField.cacheSlot] - 1);
  }

  /** The index in `ints` of the word at `ref`. It is valid until another page is loaded. */
  locate(ref: Ref): number {
    return ref >> Block.wordBits === this.lastBlock ? (this.lastBase + (ref << 1)) | 0 : this.locateBlock(ref);
  }

  /** The same for `wordCount` words, which lie in one page. */
  locateRange(ref: Ref, wordCount: number): number {
    const slot = this.getSlot(ref >> Page.wordBits);
    const word = ref & Page.wordMask;
    this.loadAround(slot, word, word + wordCount - 1);
    return slot * PAGE_INTS + 2 * word;
  }

  /** The word `wordCount` after `ref`. A large object continues in pages that have no header. */
  advance(ref: Ref, wordCount: number): Ref {
    const word = (ref & Page.wordMask) + wordCount;
    return word < Page.words ? ref + wordCount : this.getContinuation(ref, word);
  }

  private getContinuation(ref: Ref, word: number): Ref {
    const { pages } = this;
    const page = pages.getPage(pages.getKey(ref) + (word >> Page.wordBits));
    const generation = this.isYoung(ref >> Page.wordBits) ? Generation.young : Generation.old;
    pages.records[page * PageField.count + PageField.generation] = generation;
    return (page << Page.wordBits) | (word & Page.wordMask);
  }

  /** Whether a scavenge can move the page's objects. An unmapped page may have been young. */
  isYoung(page: number): boolean {
    const { records } = this.pages;
    const field = page * PageField.count + PageField.generation;
    if (records[field] === Generation.unknown) {
      const flags = readWord(this.source, this.getAddress(page));
      records[field] = flags === 0 || flags & V8.MemoryChunk.youngGenerationFlags ? Generation.young : Generation.old;
    }
    return records[field] === Generation.young;
  }

  /** Whether `isYoung` has returned true for the page since `forgetYoungPages`. */
  wasYoung(page: number): boolean {
    return this.pages.records[page * PageField.count + PageField.generation] === Generation.young;
  }

  /** After a scavenge, a young page may have been promoted or reused. */
  forgetYoungPages(): void {
    const { records, count } = this.pages;
    for (let page = 1; page < count; page++) {
      if (this.wasYoung(page)) records[page * PageField.count + PageField.generation] = Generation.unknown;
    }
  }

  protected getAddress(page: number): number {
    return (this.pages.records[page * PageField.count] >>> 0) * PAGE_BYTES;
  }

  private locateBlock(ref: Ref): number {
    const slot = this.getSlot(ref >> Page.wordBits);
    const word = ref & Page.wordMask;
    if (this.isLoaded[slot * Block.perPage + (word >> Block.wordBits)] === 0) this.loadAround(slot, word, word);
    const index = slot * PAGE_INTS + 2 * word;
    this.lastBlock = ref >> Block.wordBits;
    this.lastBase = (index - (ref << 1)) | 0;
    return index;
  }

  private getSlot(page: number): number {
    const slot = this.pages.records[page * PageField.count + PageField.cacheSlot] - 1;
    return slot >= 0 ? slot : this.assignSlot(page, slot < -1);
  }

  private assignSlot(page: number, isReload: boolean): number {
    const { slotPages } = this;
    const { records } = this.pages;
    this.thrashingScore = Math.max(0, this.thrashingScore + (isReload ? 1 : -THRASHING_RATIO));
    if (this.thrashingScore > this.slotCount && !this.isSparse) this.grow();
    // The evicted page may have been opened again since.
    let slot = this.freeSlot >= 0 && slotPages[this.freeSlot] !== this.pinnedPage ? this.freeSlot : -1;
    this.freeSlot = -1;
    if (slot < 0 && this.usedSlotCount < this.slotCount) {
      slot = this.usedSlotCount++;
      this.maxUsedSlotCount = Math.max(this.maxUsedSlotCount, this.usedSlotCount);
    } else {
      while (slot < 0 || slotPages[slot] === this.pinnedPage) slot = this.nextSlot++ % this.usedSlotCount;
      records[slotPages[slot] * PageField.count + PageField.cacheSlot] = -1;
    }
    slotPages[slot] = page;
    this.lastBlock = -1;
    records[page * PageField.count + PageField.cacheSlot] = slot + 1;
    this.missCounts[slot] = 0;
    this.isLoaded.fill(0, slot * Block.perPage, (slot + 1) * Block.perPage);
    if (this.checksGeneration && this.isYoung(page)) this.hasCopiedYoungPage = true;
    return slot;
  }

  private grow(): void {
    this.thrashingScore = 0;
    this.slotCount = Math.min(2 * this.slotCount, Math.max(GUARANTEED_SLOT_COUNT, this.pages.count >> 4));
    if (this.slotCount * PAGE_INTS <= this.ints.length) return;
    this.ints = extendInts(this.ints, this.slotCount * PAGE_INTS);
    this.bytes = new Uint8Array(this.ints.buffer, 0, this.ints.byteLength);
  }

  /** Copies the missing blocks from `firstWord` to `lastWord`, and more of their neighbours as the misses add up. */
  private loadAround(slot: number, firstWord: number, lastWord: number): void {
    const { isLoaded } = this;
    const base = slot * Block.perPage;
    let first = firstWord >> Block.wordBits;
    let last = lastWord >> Block.wordBits;
    while (first <= last && isLoaded[base + first] === 1) first++;
    while (first <= last && isLoaded[base + last] === 1) last--;
    if (first > last) return;
    const missCount = this.isSparse ? 0 : this.missCounts[slot]++;
    const readAhead = missCount < READ_AHEAD_BLOCKS.length ? READ_AHEAD_BLOCKS[missCount] : Block.perPage;
    let start = first;
    let end = last + 1;
    while (start > 0 && first - start < readAhead && isLoaded[base + start - 1] === 0) start--;
    while (end < Block.perPage && end - last <= readAhead && isLoaded[base + end] === 0) end++;
    this.copyBlocks(slot, start, end);
    // Part of the range may be unmapped. A block that cannot be copied reads as zeros.
    for (let block = first; block <= last; block++) {
      if (isLoaded[base + block] === 0) this.copyBlocks(slot, block, block + 1);
      if (isLoaded[base + block] === 0)
        this.bytes.fill(0, (base + block) * Block.bytes, (base + block + 1) * Block.bytes);
      isLoaded[base + block] = 1;
    }
  }

  private copyBlocks(slot: number, start: number, end: number): void {
    const first = slot * Block.perPage + start;
    const address = this.getAddress(this.slotPages[slot]) + start * Block.bytes;
    const copiedBytes = this.source.copy(this.bytes, first * Block.bytes, address, (end - start) * Block.bytes);
    this.copyCost += BLOCKS_PER_SYSTEM_CALL + end - start;
    for (let block = first + (copiedBytes >> 12) - 1; block >= first; block--) this.isLoaded[block] = 1;
  }
}
