import { countBits } from "../../collections/bits.js";
import type { IntList } from "../../collections/columns.js";
import { Page, PageField, type PageTable, type Ref } from "../memory/page-table.js";
import { extendInts, reserveInts } from "../memory/reserved-memory.js";

/** A page has three bitmaps of one bit for each word. These are their offsets, in integers. */
export enum Bitmap {
  ints = 1024,
  marked = 0,
  /** One integer, with a bit for each group of words that has a pending object. It is 0 unless the page is queued. */
  pendingGroups = -1,
  /** The same for the other groups that may have a marked object. Only these groups are cleared for the next use. */
  markedGroups = -2,
  groupShift = 10,
  /** Marked, and yet to be visited. */
  pending = ints,
  /** Reached through more than one reference. Present only if `tracksSharing`. */
  shared = 2 * ints,
}

const INITIAL_INTS: number = 2 ** 17;
const MAX_INTS: number = 2 ** 28;
/** It keeps the bitmaps aligned to cache lines. */
const HEADER_INTS = 16;
const ISOLATING_GAP_INTS = 7;

/** Which objects a traversal has reached, and a queue of the pages on which some are pending. */
export class MarkBitmaps {
  /** Replaced when it grows, but offsets stay valid. */
  bits: Int32Array<SharedArrayBuffer> = reserveInts(INITIAL_INTS, MAX_INTS);
  tracksSharing = false;
  /** The first page in the queue, or 0. */
  firstPage = 0;
  private lastPage = 0;
  usedInts = 0;
  private maxUsedInts = 0;
  private readonly records: Int32Array;

  constructor(pages: PageTable) {
    this.records = pages.records;
  }

  get hasGrown(): boolean {
    return this.bits.length > INITIAL_INTS;
  }

  /** How many pages have marked objects. */
  get pageCount(): number {
    return this.usedInts / this.intsPerPage;
  }

  get hasSeveralQueuedPages(): boolean {
    return this.firstPage !== 0 && this.firstPage !== this.lastPage;
  }

  reset(tracksSharing: boolean): void {
    this.maxUsedInts = Math.max(this.maxUsedInts, this.usedInts);
    if (tracksSharing !== this.tracksSharing) {
      // The offsets of the pages change.
      this.bits.fill(0, 0, this.maxUsedInts);
      this.maxUsedInts = 0;
    }
    this.tracksSharing = tracksSharing;
    this.firstPage = this.usedInts = 0;
  }

  /** The offset of a page's bitmaps in `bits`. */
  getOffset(page: number): number {
    const offset = this.records[page * PageField.count + PageField.bitmaps];
    return offset !== 0 ? offset : this.allocate(page);
  }

  /** False if the object was marked already. */
  mark(ref: Ref): boolean {
    const offset = this.getOffset(ref >> Page.wordBits);
    const index = offset + ((ref & Page.wordMask) >> 5);
    const { bits } = this;
    const bit = 1 << ref;
    if ((bits[index] & bit) === 0) {
      bits[index] |= bit;
      bits[offset + Bitmap.markedGroups] |= 1 << (ref >> Bitmap.groupShift);
      return true;
    }
    if (this.tracksSharing) bits[index + Bitmap.shared] |= bit;
    return false;
  }

  /** Announces that the scanner will mark objects from the word `start` up to `end`. */
  addMarkedRange(page: number, start: number, end: number): void {
    const groups = (-1 << (start >> Bitmap.groupShift)) & ~(-2 << ((end - 1) >> Bitmap.groupShift));
    this.bits[this.getOffset(page) + Bitmap.markedGroups] |= groups;
  }

  has(bitmap: Bitmap, ref: Ref): boolean {
    const offset = this.records[(ref >> Page.wordBits) * PageField.count + PageField.bitmaps];
    return offset !== 0 && (this.bits[offset + bitmap + ((ref & Page.wordMask) >> 5)] & (1 << ref)) !== 0;
  }

  /** Queues a marked object for the next visit of its page, without reading it. */
  addPending(ref: Ref): void {
    const { bits } = this;
    const page = ref >> Page.wordBits;
    const offset = this.records[page * PageField.count + PageField.bitmaps];
    const word = ref & Page.wordMask;
    if (bits[offset + Bitmap.pendingGroups] === 0) this.enqueue(page);
    bits[offset + Bitmap.pendingGroups] |= 1 << (word >> Bitmap.groupShift);
    bits[offset + Bitmap.pending + (word >> 5)] |= 1 << word;
  }

  dequeue(): number {
    const page = this.firstPage;
    this.firstPage = this.records[page * PageField.count + PageField.nextInQueue];
    return page;
  }

  /** Moves the pending objects of a dequeued page to `words`, as word indexes in descending order. Returns their count. */
  takePending(page: number, words: Int32Array): number {
    const { bits } = this;
    const offset = this.records[page * PageField.count + PageField.bitmaps];
    let count = 0;
    for (let groups = bits[offset + Bitmap.pendingGroups]; groups !== 0;) {
      const group = 31 - Math.clz32(groups);
      groups ^= 1 << group;
      for (let index = (group << 5) + 31; index >= group << 5; index--) {
        let pending = bits[offset + Bitmap.pending + index];
        if (pending !== 0) bits[offset + Bitmap.pending + index] = 0;
        while (pending !== 0) {
          const bit = 31 - Math.clz32(pending);
          words[count++] = (index << 5) | bit;
          pending ^= 1 << bit;
        }
      }
    }
    bits[offset + Bitmap.markedGroups] |= bits[offset + Bitmap.pendingGroups];
    bits[offset + Bitmap.pendingGroups] = 0;
    return count;
  }

  countPending(page: number): number {
    const { bits } = this;
    const start = this.getOffset(page) + Bitmap.pending;
    let count = 0;
    for (let index = start; index < start + Bitmap.ints; index++) count += countBits(bits[index]);
    return count;
  }

  /** Moves the pending objects that no mark follows for about 2 KB to `objects`. Only those can be large. */
  takeIsolated(page: number, objects: IntList): void {
    const { bits } = this;
    const offset = this.getOffset(page);
    for (let index = Bitmap.ints - 1, gapInts = 0; index >= 0; index--) {
      const marks = bits[offset + index];
      const lastBit = marks === 0 || gapInts < ISOLATING_GAP_INTS ? 0 : 1 << (31 - Math.clz32(marks));
      gapInts = marks === 0 ? gapInts + 1 : 0;
      if ((bits[offset + Bitmap.pending + index] & lastBit) === 0) continue;
      bits[offset + Bitmap.pending + index] ^= lastBit;
      objects.push((page << Page.wordBits) | (index << 5) | (31 - Math.clz32(marks)));
    }
  }

  /** Unmarks all objects on the pages that `hasMoved` selects. */
  forgetPages(pageCount: number, hasMoved: (page: number) => boolean): void {
    const queue: number[] = [];
    while (this.firstPage !== 0) queue.push(this.dequeue());
    for (const page of queue) if (!hasMoved(page)) this.enqueue(page);
    for (let page = 1; page < pageCount; page++) {
      const offset = this.records[page * PageField.count + PageField.bitmaps];
      if (offset !== 0 && hasMoved(page)) this.clear(offset);
    }
  }

  private get intsPerPage(): number {
    return HEADER_INTS + Bitmap.shared + (this.tracksSharing ? Bitmap.ints : 0);
  }

  private enqueue(page: number): void {
    const { records } = this;
    records[page * PageField.count + PageField.nextInQueue] = 0;
    if (this.firstPage === 0) this.firstPage = page;
    else records[this.lastPage * PageField.count + PageField.nextInQueue] = page;
    this.lastPage = page;
  }

  private allocate(page: number): number {
    const offset = this.usedInts + HEADER_INTS;
    this.usedInts += this.intsPerPage;
    if (this.usedInts > this.bits.length) this.bits = extendInts(this.bits, 2 * this.bits.length);
    this.clear(offset);
    this.records[page * PageField.count + PageField.bitmaps] = offset;
    return offset;
  }

  private clear(offset: number): void {
    const { bits } = this;
    this.clearGroups(offset + Bitmap.pending, bits[offset + Bitmap.pendingGroups]);
    const groups = bits[offset + Bitmap.markedGroups] | bits[offset + Bitmap.pendingGroups];
    this.clearGroups(offset + Bitmap.marked, groups);
    if (this.tracksSharing) this.clearGroups(offset + Bitmap.shared, groups);
    bits[offset + Bitmap.markedGroups] = bits[offset + Bitmap.pendingGroups] = 0;
  }

  private clearGroups(bitmapOffset: number, groups: number): void {
    const { bits } = this;
    for (let remaining = groups; remaining !== 0; remaining &= (remaining - 1) | 0) {
      const start = bitmapOffset + ((31 - Math.clz32(remaining & (-remaining | 0))) << 5);
      for (let index = start; index < start + 32; index++) bits[index] = 0;
    }
  }
}
