import { host } from "#host";
import {
  type AddChild,
  createItemList,
  type OpenedObject,
  type SampledCollection,
  type SampledWalk,
} from "../../sampling/sampled-walk.js";
import { type Sample, takeSample } from "../../sampling/sampler.js";
import { Type, V8 } from "../constants/index.js";
import { getInstanceType } from "../decoding/maps.js";
import { isReadOnly, Page, type Ref } from "../memory/page-table.js";
import { PAGE_BYTES } from "../source/memory-source.js";
import { Bitmap } from "../traversal/mark-bitmaps.js";
import type { Traversal } from "../traversal/traversal.js";
import { groupPendingObjects } from "./pending-groups.js";

const WORK_PER_STEP: number = 2 ** 15;
/** How often to check for a collection, so that the next attempt gets what is left of the budget. */
const [STEPS_PER_CHECK, OBJECTS_PER_CHECK] = [8, 256];
/** A sample of a longer collection does not notice when members refer to each other, as siblings in a DOM do. */
const MAX_LISTED_SLOTS = 256;
/** How many pending objects are grouped by kind: at least, and for each slot that may be scanned. */
const [MIN_GROUPED_OBJECTS, GROUPED_OBJECTS_PER_SLOT] = [10_000, 0.03];
/** Identifies the reference from any object to its map. */
const MAP_FIELD = 1;
/** How many bits of an address, in words, index the filter of opened objects. */
const FILTER_MASK: number = 2 ** 19 - 1;

/** Runs a started traversal to its end if that fits before `deadlineMs`, and otherwise samples it. */
export function sampleTraversal(traversal: Traversal, deadlineMs: number): Sample {
  const sample = takeSample(new SampledTraversal(traversal), deadlineMs, host.getUsedBytes);
  // A sample cannot tell which keys of a WeakMap count.
  if (!sample.isComplete) return { ...sample, isOpenEnded: traversal.ephemerons.hasTables };
  traversal.heap.isSparse = false;
  traversal.maxRangeSlots = Number.POSITIVE_INFINITY;
  traversal.finish();
  return { ...sample, exactBytes: traversal.bytes };
}

class SampledTraversal implements SampledWalk {
  readonly slotsPerMs: number = 100_000;
  readonly objectsPerMs: number = 1000;
  maxCollectionSlots = 0;
  /** The bitmaps of the pages that `step` has met end here. */
  private steppedInts = 0;
  private hasPostponedRanges = false;
  private callCount = 0;
  private readonly openedFilter: Int32Array = new Int32Array((FILTER_MASK + 1) / 32);
  private readonly opened: OpenedObject = { bytes: 0, type: 0, region: 0, collection: undefined };

  constructor(private readonly traversal: Traversal) {}

  get bytes(): number {
    return this.traversal.bytes;
  }

  get isOverLimit(): boolean {
    return this.traversal.isOverLimit;
  }

  get isNarrow(): boolean {
    const { marker, postponedRanges } = this.traversal;
    return !marker.marks.hasSeveralQueuedPages && marker.ranges.length + postponedRanges.length === 0;
  }

  get spanBytes(): number {
    const { marker, offPageBytes } = this.traversal;
    return this.hasPostponedRanges ? Number.POSITIVE_INFINITY : marker.marks.pageCount * PAGE_BYTES + offPageBytes;
  }

  step(): boolean {
    if (++this.callCount % STEPS_PER_CHECK === 0) this.traversal.throwIfCollected();
    this.traversal.maxRangeSlots = this.maxCollectionSlots;
    const isDone = this.traversal.advance(WORK_PER_STEP);
    this.hasPostponedRanges = this.traversal.postponedRanges.length > 0;
    return isDone;
  }

  takeCollections(): SampledCollection[] {
    this.traversal.releasePostponed();
    this.traversal.heap.isSparse = true;
    const maxCost = Math.max(MIN_GROUPED_OBJECTS, GROUPED_OBJECTS_PER_SLOT * this.maxCollectionSlots);
    const collections = groupPendingObjects(this.traversal, maxCost);
    const maps = this.traversal.hiddenClasses.takeUncountedMaps();
    collections.push(createItemList(maps.length, () => maps));
    this.steppedInts = this.traversal.marker.marks.usedInts;
    for (const ranges of [this.traversal.marker.ranges, this.traversal.postponedRanges]) {
      for (; ranges.length > 0; ranges.length -= 3) {
        const [store, firstWord, endWord] = ranges.items.subarray(ranges.length - 3);
        collections.push(this.createCollection(store, firstWord, endWord));
      }
    }
    return collections;
  }

  open(object: Ref, addChild: AddChild): OpenedObject {
    const { traversal, opened } = this;
    const { heap, decoder, marker } = traversal;
    if (++this.callCount % OBJECTS_PER_CHECK === 0) traversal.throwIfCollected();
    const bit = ((heap.pages.getKey(object) << Page.wordBits) | (object & Page.wordMask)) & FILTER_MASK;
    this.openedFilter[bit >> 5] |= 1 << bit;
    // That includes the result of a `knownSize` method.
    const startOffPageBytes = traversal.offPageBytes;
    const isCounted = traversal.visitNow(object);
    const { map, bytes, firstSlot, endSlot, extraSlots } = decoder;
    const type = getInstanceType(decoder.info);
    const isLong = isCounted && endSlot - firstSlot > MAX_LISTED_SLOTS;
    opened.bytes = isCounted ? bytes : traversal.offPageBytes - startOffPageBytes;
    opened.type = type;
    const isNewPage = marker.marks.getOffset(object >> Page.wordBits) > this.steppedInts;
    opened.region = traversal.offPageBytes > startOffPageBytes ? object : isNewPage ? object >> Page.wordBits : 0;
    opened.collection = isLong ? this.createCollection(object, firstSlot, endSlot) : undefined;
    if (type === Type.MAP) opened.bytes = this.openMap(object, addChild);
    if (!isCounted || isLong) return opened;
    if (type >= Type.FIRST_JS_RECEIVER && traversal.hiddenClasses.mayCount) this.addTarget(map, MAP_FIELD, addChild);
    const isRecord = type >= Type.FIRST_JS_RECEIVER || (type >= Type.FIRST_CONTEXT && type <= Type.LAST_CONTEXT);
    const firstField = isRecord ? V8.JSObject.elements / 8 + 1 : type === Type.PROPERTY_ARRAY ? firstSlot : endSlot;
    for (let word = firstSlot; word < endSlot; word++) {
      if (!decoder.isTraced(word)) continue;
      const isField = word >= firstField && type !== Type.JS_MAP && type !== Type.JS_SET;
      this.addTarget(heap.readRef(object, 8 * word), isField ? (Math.imul(map, 67) + word) | 0 : 0, addChild);
    }
    for (let index = 0; index < extraSlots.length; index++) {
      this.addTarget(heap.readRef(extraSlots.items[index], 0), 0, addChild);
    }
    return opened;
  }

  /** A closure in `open` would make every call of it allocate a context. */
  private openMap(map: Ref, addChild: AddChild): number {
    return this.traversal.hiddenClasses.open(map, (target) => this.addTarget(target, 0, addChild));
  }

  private createCollection(store: Ref, firstWord: number, endWord: number): SampledCollection {
    const read: SampledCollection["read"] = (start, end, addChild) => {
      for (let word = firstWord + start; word < firstWord + end; word++) {
        this.addTarget(this.traversal.heap.readRef(store, 8 * word), 0, addChild);
      }
      return 0;
    };
    const probe: SampledCollection["read"] = (start, end, addChild) =>
      this.probeWords(store, firstWord + start, firstWord + end, addChild);
    return { slotCount: endWord - firstWord, coverage: 1, read, probe };
  }

  private probeWords(store: Ref, firstWord: number, endWord: number, addChild: AddChild): number {
    const { openedFilter } = this;
    const { heap } = this.traversal;
    for (let word = firstWord; word < endWord;) {
      const first = heap.advance(store, word);
      const count = Math.min(endWord - word, Page.words - (first & Page.wordMask));
      const start = heap.locateRange(first, count);
      const { ints } = heap;
      for (let index = start; index < start + 2 * count; index += 2) {
        const bit = (ints[index] >> 3) & FILTER_MASK;
        if ((openedFilter[bit >> 5] & (1 << bit)) === 0 || (ints[index] & 7) !== 1) continue;
        this.addTarget(heap.pages.getRef(ints[index], ints[index + 1]), 0, addChild);
      }
      word += count;
    }
    return 0;
  }

  private addTarget(target: Ref, field: number, addChild: AddChild): void {
    if (!isReadOnly(target) && !this.traversal.marker.marks.has(Bitmap.marked, target)) addChild(target, field);
  }
}
