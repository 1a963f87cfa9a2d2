// The traversal's inner loop. Its tables are module constants, because the compiler then embeds their addresses and
// lengths. They belong to the one traversal that is running, which calls `resetScanner` when it starts or resumes.
import { SHARED_WORD_BYTES } from "../../boundaries/shared-objects.js";
import { IntList } from "../../collections/columns.js";
import { Page } from "../memory/page-table.js";
import { reserveInts } from "../memory/reserved-memory.js";
import { isCopiedWord } from "../objects/strings.js";
import { Bitmap } from "./mark-bitmaps.js";

/** How the scanner sizes the objects of a map: one of these kinds plus its parameter. */
export enum Formula {
  /** An object without references. The parameter is the size of an element, or 0 if it has just one field. */
  leaf = 0,
  /** A one-byte internalized string, which may be a word. */
  word = 1 << 8,
  /** A string that refers to others. The parameter is its size in words. It applies only if `Scan.isPageOld`. */
  indirectString = 2 << 8,
  /** The parameter is the number of bits in its length, which is the number of its slots. */
  array = 3 << 8,
  /** The parameter is its size in words, all of which are tagged. At least 3. */
  record = 4 << 8,
  parameterMask = 0xff,
}

export enum ScanLimit {
  /** A longer array or string goes to the decoder. */
  length = 1023,
  deferredSlots = 16,
  irregularObjects = 32,
}

/** The fields of `scanState`. */
export enum Scan {
  /** The cache index of the page's first word. */
  pageIndex = 0,
  bitmapOffset = 1,
  pageKey = 2,
  /** The copied range of the page, in words. The end is exclusive. */
  windowStart = 3,
  windowEnd = 4,
  readOnlyKey = 5,
  tracksSharing = 6,
  stackSize = 7,
  deferredSlotCount = 8,
  irregularObjectCount = 9,
  /** The JavaScript objects that the last call has visited. */
  objectCount = 10,
  /** It adds the sizes of words to this, until it reaches `SHARED_WORD_BYTES`. */
  wordBytes = 11,
  /** 1 once the page is known to be in the old generation. */
  isPageOld = 12,
  fieldCount = 13,
}

enum EntryMask {
  map = 8191 * 2,
  page = 255 * 2,
}

export const scanState: Int32Array = reserveInts(Scan.fieldCount);
/** The marked objects in the window that are yet to be visited, as word indexes. */
export const stack: Int32Array = reserveInts(Page.words);
/** The slots whose targets are on a page that the scanner does not know or that is not queued, as cache indexes. */
export const deferredSlots: Int32Array = reserveInts(ScanLimit.deferredSlots + ScanLimit.length + 1);
/** The objects that need the decoder, as word indexes. */
export const irregularObjects: Int32Array = reserveInts(ScanLimit.irregularObjects);
/** A direct-mapped table of pairs: the bits of a map's address that the index does not have, and its Formula. */
const mapTable: Int32Array = reserveInts(EntryMask.map + 2);
const usedMapEntries: IntList = new IntList();
/** A direct-mapped table of pairs: a page's key and the offset of its bitmaps. */
const pageTable: Int32Array = reserveInts(EntryMask.page + 2);
let hasPages = false;

export function resetScanner(): void {
  for (let index = 0; index < usedMapEntries.length; index++) mapTable[usedMapEntries.items[index]] = 0;
  usedMapEntries.length = 0;
  // Memory that cannot be copied reads as zeros, which must not match an empty entry.
  mapTable[0] = -1;
  if (hasPages) pageTable.fill(0);
  hasPages = false;
}

export function addScannedMap(low: number, high: number, formula: number): void {
  const entry = (low >> 2) & EntryMask.map;
  if (mapTable[entry] === 0) usedMapEntries.push(entry);
  mapTable[entry] = (high << 16) | (low >>> 16);
  mapTable[entry + 1] = formula;
}

export function addScannedPage(key: number, bitmapOffset: number): void {
  const entry = (key << 1) & EntryMask.page;
  pageTable[entry] = key;
  pageTable[entry + 1] = bitmapOffset;
  hasPages = true;
}

/**
 * Marks the targets of the slots from the cache index `firstSlot` up to `endSlot`, and then visits the objects on the
 * stack. It follows references within the window at once, and leaves other targets pending. It stops when the stack
 * is empty, a list is full or `maxBytes` is passed, and returns the bytes of the objects that it has visited.
 */
export function scanWindow(
  ints: Int32Array,
  bits: Int32Array,
  firstSlot: number,
  endSlot: number,
  maxBytes: number,
): number {
  // The compiler embeds a module constant only where it is read outside the loops.
  const state = scanState;
  const words = stack;
  const maps = mapTable;
  const pages = pageTable;
  const pageIndex = state[Scan.pageIndex];
  const windowHigh = state[Scan.pageKey] >>> 14;
  const windowLow = ((state[Scan.pageKey] << 18) + (state[Scan.windowStart] << 3)) | 0;
  // The first two words of an object must lie in the window.
  const windowBytes = (Math.max(0, state[Scan.windowEnd] - state[Scan.windowStart] - 1) << 3) & 0x7ffff;
  let stackSize = state[Scan.stackSize];
  let remainingWords = maxBytes >> 3;
  let first = firstSlot | 0;
  let slot = endSlot | 0;
  state[Scan.deferredSlotCount] = state[Scan.irregularObjectCount] = 0;
  // Reading both arrays before the loop makes the compiler check their maps once instead of at every access.
  state[Scan.objectCount] = ints[0] & bits[0] & 0;
  scanning: for (;;) {
    while (slot > first) {
      slot = (slot - 2) | 0;
      const low = ints[slot];
      if ((low & 3) !== 1) continue;
      const high = ints[slot | 1];
      if (high === windowHigh && (low - windowLow) >>> 0 < windowBytes) {
        const target = (low >> 3) & Page.wordMask;
        const index = (state[Scan.bitmapOffset] + (target >> 5)) | 0;
        const marks = bits[index];
        const newMarks = marks | (1 << target);
        if (newMarks !== marks) {
          bits[index] = newMarks;
          words[stackSize & Page.wordMask] = target;
          stackSize = (stackSize + 1) | 0;
        } else if (state[Scan.tracksSharing] !== 0) bits[(index + Bitmap.shared) | 0] |= 1 << target;
        continue;
      }
      const key = (high << 14) | (low >>> 18);
      if (key === state[Scan.readOnlyKey]) continue;
      const entry = (key << 1) & EntryMask.page;
      if (pages[entry] === key) {
        const offset = pages[entry | 1];
        const index = (offset + ((low >> 8) & (Bitmap.ints - 1))) | 0;
        const bit = 1 << (low >> 3);
        const marks = bits[index];
        if ((marks & bit) !== 0) {
          if (state[Scan.tracksSharing] !== 0) bits[(index + Bitmap.shared) | 0] |= bit;
          continue;
        }
        const groups = bits[(offset + Bitmap.pendingGroups) | 0];
        if (groups !== 0) {
          bits[index] = marks | bit;
          bits[(index + Bitmap.pending) | 0] |= bit;
          bits[(offset + Bitmap.pendingGroups) | 0] = groups | (1 << (low >> (3 + Bitmap.groupShift)));
          continue;
        }
      }
      deferredSlots[state[Scan.deferredSlotCount]++] = slot;
    }
    if (state[Scan.deferredSlotCount] >= ScanLimit.deferredSlots) break;

    // Count objects until one has slots.
    for (;;) {
      if (((stackSize - 1) | remainingWords) < 0) break scanning;
      stackSize = (stackSize - 1) | 0;
      const word = words[stackSize & Page.wordMask];
      const object = (pageIndex + (word << 1)) | 0;
      const mapLow = ints[object];
      const entry = (mapLow >> 2) & EntryMask.map;
      if (maps[entry] === ((ints[object | 1] << 16) | (mapLow >>> 16))) {
        const formula = maps[entry | 1];
        const parameter = formula & Formula.parameterMask;
        const secondHigh = ints[(object + 3) | 0];
        if (formula < Formula.word) {
          const dataBytes = Math.imul(secondHigh, parameter);
          if (dataBytes >>> 0 <= 8 * ScanLimit.length) {
            remainingWords = (remainingWords - ((dataBytes + 23) >> 3)) | 0;
            continue;
          }
        } else if (formula >= Formula.record) {
          if (((word + parameter) | 0) <= state[Scan.windowEnd]) {
            remainingWords = (remainingWords - parameter) | 0;
            state[Scan.objectCount]++;
            slot = (object + (parameter << 1)) | 0;
            // Its properties and its elements are usually the same empty store.
            const secondLow = ints[(object + 2) | 0];
            if (((secondHigh << 14) | (secondLow >>> 18)) !== state[Scan.readOnlyKey]) first = (object + 2) | 0;
            else if (ints[(object + 4) | 0] !== secondLow || ints[(object + 5) | 0] !== secondHigh)
              first = (object + 4) | 0;
            else first = (object + 6) | 0;
            break;
          }
        } else if (formula >= Formula.array) {
          const length = secondHigh & ((1 << parameter) - 1);
          if (length <= ScanLimit.length && word + 2 + length <= state[Scan.windowEnd]) {
            remainingWords = (remainingWords - 2 - length) | 0;
            first = (object + 4) | 0;
            slot = (first + (length << 1)) | 0;
            break;
          }
        } else if (formula >= Formula.indirectString) {
          if (state[Scan.isPageOld] !== 0 && ((word + parameter) | 0) <= state[Scan.windowEnd]) {
            remainingWords = (remainingWords - parameter) | 0;
            first = (object + 4) | 0;
            slot = (object + (parameter << 1)) | 0;
            break;
          }
        } else if (secondHigh >>> 0 <= ScanLimit.length && word + 4 <= state[Scan.windowEnd]) {
          const wordCount = (secondHigh + 23) >> 3;
          remainingWords = (remainingWords - wordCount) | 0;
          if (state[Scan.wordBytes] < SHARED_WORD_BYTES && isCopiedWord(ints, object))
            state[Scan.wordBytes] += wordCount << 3;
          continue;
        }
      }
      irregularObjects[state[Scan.irregularObjectCount]++] = word;
      if (state[Scan.irregularObjectCount] === ScanLimit.irregularObjects) break scanning;
    }
  }
  state[Scan.stackSize] = stackSize;
  return ((maxBytes >> 3) - remainingWords) << 3;
}
