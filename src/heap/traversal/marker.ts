import { IntList } from "../../collections/columns.js";
import { Type, V8 } from "../constants/index.js";
import { Body, getArrayFormula } from "../decoding/bodies.js";
import type { HeapView } from "../decoding/heap-view.js";
import { getInstanceBytes, getInstanceType, MapFlag } from "../decoding/maps.js";
import { ObjectDecoder } from "../decoding/object-decoder.js";
import { AddressCache } from "../memory/address-cache.js";
import { Block } from "../memory/page-cache.js";
import { getPageKey, Page, type Ref } from "../memory/page-table.js";
import { isInternalizedType } from "../objects/strings.js";
import { MarkBitmaps } from "./mark-bitmaps.js";
import {
  addScannedMap,
  addScannedPage,
  deferredSlots,
  Formula,
  irregularObjects,
  resetScanner,
  Scan,
  ScanLimit,
  scanState,
  scanWindow,
  stack,
} from "./page-scanner.js";

/** An object with more slots is scanned in ranges, between which the traversal can pause. */
const MAX_IMMEDIATE_SLOTS = 1024;
/** The scanner defers every slot that leads to a new page, and learns of that page only between calls. */
const SLOTS_PER_SCAN = 64;
/** Copying this many words takes as long as a system call, so pending objects closer than this are copied together. */
const WORDS_PER_SYSTEM_CALL = 1536;
/** With more pending objects than this, all of a page between them is copied. */
const DENSE_OBJECT_COUNT = 32;
/** Once this much of a page has been visited, the traversal will hardly return to it. */
const EXHAUSTED_PAGE_BYTES = 200_000;
/** Up to this size, and this many slots that lead out of a window, system calls take most of a traversal's time. */
const [MAX_SMALL_VALUE_BYTES, MAX_SMALL_VALUE_SLOTS] = [65_536, 512];

/** Takes the objects that the inner loop does not handle. */
export interface MarkerHooks {
  /** Decodes a marked object. Returns true if the decoder's results are to be counted and traced. */
  visit(object: Ref): boolean;
}

/** Marks all that the scheduled objects reach, page by page, and adds up their sizes. It allocates nothing. */
export class Marker {
  bytes = 0;
  objectCount = 0;
  /** The part of `bytes` that took no time, such as the contents of buffers and long strings. */
  unreadBytes = 0;
  /** Whether every internalized string must go to the hooks. */
  decodesInternalized = false;
  /** The part of `bytes` that is in words, until it reaches `SHARED_WORD_BYTES`. */
  wordBytes = 0;
  /** The part of `bytes` that a scavenge would move. Kept only while there is a `rememberedSlots`. */
  youngBytes = 0;
  /** For a traversal that pauses: the slots of old objects that refer to young ones. */
  rememberedSlots: IntList | undefined = undefined;
  /** Triples of a long object, its next word to scan and its end. */
  readonly ranges: IntList = new IntList();
  readonly marks: MarkBitmaps;
  readonly decoder: ObjectDecoder;
  /** The sizes of internalized strings, plus 1 for a word. */
  private readonly strings: AddressCache;
  private markedSlotCount = 0;
  private usesScanner = true;
  /** The page whose objects are on the scanner's stack, or 0. */
  private page = 0;
  /** `bytes` less `unreadBytes` when that page was opened. */
  private pageStartBytes = 0;

  constructor(
    private readonly heap: HeapView,
    private readonly hooks: MarkerHooks,
  ) {
    this.marks = new MarkBitmaps(heap.pages);
    this.decoder = new ObjectDecoder(heap, (_key, slot) => this.markSlot(heap.locate(slot), slot));
    this.strings = new AddressCache(heap.pages);
  }

  /** @param hasCollected Whether objects may have moved since the last traversal. */
  reset(hasCollected: boolean, tracksSharing: boolean): void {
    const { heap, marks } = this;
    marks.reset(tracksSharing);
    heap.reset(heap.roots.getReadOnlyKey());
    this.decoder.clear(hasCollected);
    if (hasCollected) this.strings.clear();
    this.bytes =
      this.objectCount =
      this.unreadBytes =
      this.wordBytes =
      this.youngBytes =
      this.markedSlotCount =
      this.ranges.length =
      this.page =
        0;
    this.rememberedSlots = undefined;
    this.usesScanner = true;
    this.claimScanner();
  }

  /** Takes over the scanner, which another traversal may have used. */
  claimScanner(): void {
    resetScanner();
    scanState[Scan.readOnlyKey] = this.heap.roots.getReadOnlyKey();
    scanState[Scan.tracksSharing] = this.marks.tracksSharing ? 1 : 0;
    scanState[Scan.stackSize] = 0;
  }

  /** Sends every further object to the hooks. */
  disableScanner(): void {
    this.usesScanner = false;
    resetScanner();
  }

  hasPendingObjects(): boolean {
    return this.page !== 0 || this.marks.firstPage !== 0;
  }

  addBytes(object: Ref, bytes: number): void {
    this.bytes += bytes;
    if (this.rememberedSlots !== undefined && this.heap.isYoung(object >> Page.wordBits)) this.youngBytes += bytes;
  }

  /** Marks the target of the slot that has been copied to `index`, and schedules it if it is new. */
  markSlot(index: number, slot: Ref): void {
    const { heap } = this;
    const low = heap.ints[index];
    const high = heap.ints[index + 1];
    if ((low & 7) !== 1 || getPageKey(low, high) === scanState[Scan.readOnlyKey]) return;
    const target = heap.pages.getRef(low, high);
    this.markedSlotCount++;
    if (this.rememberedSlots !== undefined) this.remember(slot, target);
    const page = target >> Page.wordBits;
    // The scanner neither remembers slots nor asks the cache of strings.
    if (!this.isSmall() && !(this.rememberedSlots !== undefined && heap.wasYoung(page)))
      addScannedPage(getPageKey(low, high), this.marks.getOffset(page));
    this.markObject(target);
  }

  markObject(object: Ref): void {
    if (!this.marks.mark(object)) return;
    const cached = this.isSmall() && !this.decodesInternalized ? this.strings.get(object) : 0;
    if (cached === 0) this.schedule(object);
    else this.addInternalized(cached & ~1, (cached & 1) === 1);
  }

  /** Has a marked object visited. */
  schedule(object: Ref): void {
    const word = object & Page.wordMask;
    const isInWindow = word >= scanState[Scan.windowStart] && word + 1 < scanState[Scan.windowEnd];
    if (isInWindow && object >> Page.wordBits === this.page) stack[scanState[Scan.stackSize]++] = word;
    else this.marks.addPending(object);
  }

  /** Scans some slots of the last range. Returns how many. */
  scanRange(): number {
    const { heap, ranges } = this;
    const { items, length } = ranges;
    this.closePage();
    const next = items[length - 2];
    const first = heap.advance(items[length - 3], next);
    const count = Math.min(ScanLimit.length, items[length - 1] - next, Page.words - (first & Page.wordMask));
    items[length - 2] += count;
    if (next + count === items[length - 1]) ranges.length -= 3;
    const index = heap.locateRange(first, count);
    scanState[Scan.windowStart] = scanState[Scan.windowEnd] = 0;
    for (let start = index, end = index + 2 * count; start < end; start += 2 * SLOTS_PER_SCAN) {
      scanWindow(heap.ints, this.marks.bits, start, Math.min(end, start + 2 * SLOTS_PER_SCAN), 0);
      this.markDeferredSlots(first, index);
    }
    if ((first & Page.wordMask) + count === Page.words) heap.evict(first >> Page.wordBits);
    return count;
  }

  /** Visits the pending objects of a page until `bytes` passes `maxBytes`. If any are left, the page stays open. */
  visitPage(maxBytes: number): void {
    const { heap, marks } = this;
    if (this.page === 0) this.openPage(marks.dequeue());
    const pageRef = this.page << Page.wordBits;
    while (scanState[Scan.stackSize] > 0 && this.bytes <= maxBytes) {
      scanState[Scan.wordBytes] = this.wordBytes;
      this.addBytes(pageRef, scanWindow(heap.ints, marks.bits, 0, 0, Math.min(maxBytes - this.bytes, 2 ** 24) | 0));
      this.wordBytes = scanState[Scan.wordBytes];
      this.objectCount += scanState[Scan.objectCount];
      this.markDeferredSlots(pageRef, scanState[Scan.pageIndex]);
      const irregularCount = scanState[Scan.irregularObjectCount];
      for (let index = 0; index < irregularCount; index++) this.visitIrregular(pageRef + irregularObjects[index]);
    }
    if (scanState[Scan.stackSize] > 0) return;
    if (this.bytes - this.unreadBytes - this.pageStartBytes > EXHAUSTED_PAGE_BYTES) heap.evict(this.page);
    this.closePage();
  }

  /** Queues the objects on the scanner's stack again. Another traversal may then use the scanner. */
  closePage(): void {
    const pageRef = this.page << Page.wordBits;
    while (scanState[Scan.stackSize] > 0) this.marks.addPending(pageRef + stack[--scanState[Scan.stackSize]]);
    this.page = this.heap.pinnedPage = 0;
  }

  /** Empties the queue of pages. Their objects stay pending, for `takePendingObjects`. */
  takePendingPages(): number[] {
    const pages: number[] = [];
    this.closePage();
    while (this.marks.firstPage !== 0) pages.push(this.marks.dequeue());
    return pages;
  }

  takePendingObjects(page: number): Int32Array {
    const objects = new Int32Array(this.marks.takePending(page, stack));
    for (let index = 0; index < objects.length; index++) objects[index] = (page << Page.wordBits) + stack[index];
    return objects;
  }

  /** Whether the cache of strings is in use. */
  private isSmall(): boolean {
    return this.bytes < MAX_SMALL_VALUE_BYTES && this.markedSlotCount < MAX_SMALL_VALUE_SLOTS;
  }

  /** @param baseIndex The cache index of the word `base`. */
  private markDeferredSlots(base: Ref, baseIndex: number): void {
    const count = scanState[Scan.deferredSlotCount];
    for (let index = 0; index < count; index++) {
      this.markSlot(deferredSlots[index], base + ((deferredSlots[index] - baseIndex) >> 1));
    }
  }

  /** Copies a window of the page around its pending objects, and puts those on the stack. Distant ones are queued again. */
  private openPage(page: number): void {
    const { heap } = this;
    const objectCount = this.marks.takePending(page, stack);
    const pageRef = page << Page.wordBits;
    let count = objectCount > DENSE_OBJECT_COUNT ? objectCount : 1;
    while (count < objectCount && stack[count - 1] - stack[count] < WORDS_PER_SYSTEM_CALL) count++;
    const firstWord = stack[count - 1];
    const lastWord = Math.min(stack[0] + 1, Page.wordMask);
    const pageIndex = heap.locateRange(pageRef + firstWord, lastWord - firstWord + 1) - 2 * firstWord;
    const { isLoaded } = heap;
    const firstBlock = pageIndex >> (Block.wordBits + 1);
    let start = firstWord >> Block.wordBits;
    let end = (lastWord >> Block.wordBits) + 1;
    while (start > 0 && isLoaded[firstBlock + start - 1] === 1) start--;
    while (end < Block.perPage && isLoaded[firstBlock + end] === 1) end++;
    while (count < objectCount && stack[count] >= start << Block.wordBits) count++;
    for (let index = count; index < objectCount; index++) this.marks.addPending(pageRef + stack[index]);
    scanState[Scan.stackSize] = count;
    scanState[Scan.windowStart] = start << Block.wordBits;
    scanState[Scan.windowEnd] = end << Block.wordBits;
    scanState[Scan.pageIndex] = pageIndex;
    scanState[Scan.isPageOld] = 0;
    scanState[Scan.pageKey] = heap.pages.getKey(pageRef);
    scanState[Scan.bitmapOffset] = this.marks.getOffset(page);
    this.marks.addMarkedRange(page, start << Block.wordBits, end << Block.wordBits);
    this.page = heap.pinnedPage = page;
    this.pageStartBytes = this.bytes - this.unreadBytes;
  }

  /** Visits a marked object through the hooks. */
  visitIrregular(object: Ref): void {
    const { heap, decoder } = this;
    if (!this.hooks.visit(object)) return;
    const { bytes, firstSlot, endSlot, extraSlots } = decoder;
    if (getInstanceType(decoder.info) === V8.StringType.oneByteTag) {
      if (this.isSmall()) this.strings.set(object, bytes | (decoder.isWord ? 1 : 0));
      this.addInternalized(bytes, decoder.isWord);
    } else this.addBytes(object, bytes);
    if (getInstanceType(decoder.info) >= Type.FIRST_JS_RECEIVER) this.objectCount++;
    if (bytes > 8 * MAX_IMMEDIATE_SLOTS) this.unreadBytes += bytes - 8 * MAX_IMMEDIATE_SLOTS;
    if (this.usesScanner) this.teachScanner(object);
    if (endSlot - firstSlot > MAX_IMMEDIATE_SLOTS) {
      this.markedSlotCount += MAX_SMALL_VALUE_SLOTS;
      this.ranges.push(object);
      this.ranges.push(firstSlot);
      this.ranges.push(endSlot);
    } else {
      for (let word = firstSlot; word < endSlot; word++) {
        if (!decoder.isTraced(word)) continue;
        const slot = heap.advance(object, word);
        this.markSlot(heap.locate(slot), slot);
      }
    }
    for (let index = 0; index < extraSlots.length; index++) {
      this.markSlot(heap.locate(extraSlots.items[index]), extraSlots.items[index]);
    }
  }

  private addInternalized(bytes: number, isWord: boolean): void {
    this.bytes += bytes;
    if (isWord) this.wordBytes += bytes;
  }

  /** Lets the inner loop take the other objects of the decoded one's map, if they need no decision of their own. */
  private teachScanner(object: Ref): void {
    const { heap } = this;
    const formula = this.decoder.info & MapFlag.needsDecoder ? undefined : this.getFormula();
    if (formula === undefined) return;
    // In the young generation some of these do not count.
    if ((formula & ~Formula.parameterMask) === Formula.indirectString && this.page !== 0)
      scanState[Scan.isPageOld] = heap.isYoung(this.page) ? 0 : 1;
    const index = heap.locate(object);
    addScannedMap(heap.ints[index], heap.ints[index + 1], formula);
  }

  private getFormula(): number | undefined {
    const { decoder } = this;
    const type = getInstanceType(decoder.info);
    const body: Body = decoder.types.bodies[type];
    if (type === Type.HEAP_NUMBER) return Formula.leaf;
    if (body === Body.fixedSize) {
      const isRecord = decoder.bytes > V8.JSObject.elements && decoder.hasOnlyTaggedFields();
      return isRecord ? Formula.record + (decoder.bytes >> 3) : undefined;
    }
    if (body === Body.indirectString)
      return this.isSmall() || decoder.isCacheEntry
        ? undefined
        : Formula.indirectString + (getInstanceBytes(decoder.info) >> 3);
    const array = getArrayFormula(body, type);
    if (array === undefined || (this.decodesInternalized && isInternalizedType(type))) return undefined;
    if (type === V8.StringType.oneByteTag) return this.isSmall() ? undefined : Formula.word;
    return array.firstSlot === 0
      ? Formula.leaf + array.elementBytes
      : Formula.array + 32 - Math.clz32(array.lengthMask);
  }

  private remember(slot: Ref, target: Ref): void {
    const { heap } = this;
    if (heap.isYoung(target >> Page.wordBits) && !heap.isYoung(slot >> Page.wordBits)) this.rememberedSlots?.push(slot);
  }
}
