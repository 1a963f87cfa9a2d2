import { reserveInts } from "./reserved-memory.js";

/**
 * The address of a word as a small integer: its page's index in the PageTable, and its index within that page.
 * Unlike a 64-bit address it is never boxed, so a traversal allocates nothing. 0 means none.
 */
export type Ref = number;

export enum Page {
  wordBits = 15,
  words = 1 << wordBits,
  wordMask = words - 1,
  /** The index of V8's read-only page, which holds `null`, `""`, the built-in maps and the like. */
  readOnly = 1,
  /** A Ref has 16 bits for the index, which covers 16 GB. */
  maxCount = 1 << 16,
}

/** The fields of a page's record. */
export enum PageField {
  /** Its address divided by the page size. */
  key = 0,
  bucket = 1,
  generation = 2,
  /** The index of its copy in the PageCache, plus 1. Negative after an eviction. */
  cacheSlot = 3,
  /** The offset of its bitmaps in the MarkBitmaps, or 0. */
  bitmaps = 4,
  nextInQueue = 5,
  count = 6,
}

export function isReadOnly(ref: Ref): boolean {
  return ref >> Page.wordBits <= Page.readOnly;
}

/** The key of the page that contains the address with these 32-bit halves. */
export function getPageKey(low: number, high: number): number {
  return (high << 14) | (low >>> 18);
}

function getFirstBucket(key: number): number {
  return Math.imul(key, 0x9e3779b1) >>> 15;
}

/** Numbers the pages that a traversal meets, and holds one record for each. Index 0 is unused. */
export class PageTable {
  readonly records: Int32Array = reserveInts(Page.maxCount * PageField.count);
  count = 1;
  /** Page indexes by the hash of their key, with linear probing. */
  private readonly buckets: Uint16Array = new Uint16Array(reserveInts(Page.maxCount).buffer, 0, 2 * Page.maxCount);

  getPage(key: number): number {
    const { buckets, records } = this;
    for (let bucket = getFirstBucket(key); ; bucket = (bucket + 1) & (2 * Page.maxCount - 1)) {
      const page = buckets[bucket];
      if (page === 0) return this.addPage(key, bucket);
      if (records[page * PageField.count] === key) return page;
    }
  }

  getRef(low: number, high: number): Ref {
    const key = getPageKey(low, high);
    // The first probe is made here, because a call of `getPage` is often not inlined.
    const page = this.buckets[getFirstBucket(key)];
    const isHit = page !== 0 && this.records[page * PageField.count] === key;
    return ((isHit ? page : this.getPage(key)) << Page.wordBits) | ((low >>> 3) & Page.wordMask);
  }

  getKey(ref: Ref): number {
    return this.records[(ref >> Page.wordBits) * PageField.count];
  }

  reset(readOnlyKey: number): void {
    const { buckets, records } = this;
    for (let page = 1; page < this.count; page++) buckets[records[page * PageField.count + PageField.bucket]] = 0;
    this.count = 1;
    this.getPage(readOnlyKey);
  }

  private addPage(key: number, bucket: number): number {
    if (this.count === Page.maxCount) throw new RangeError("value spans over 16 GB of heap pages, which is the limit");
    const { records } = this;
    const page = this.count++;
    const record = page * PageField.count;
    for (let field = PageField.generation; field < PageField.count; field++) records[record + field] = 0;
    records[record + PageField.key] = key;
    records[record + PageField.bucket] = bucket;
    this.buckets[bucket] = page;
    return page;
  }
}
