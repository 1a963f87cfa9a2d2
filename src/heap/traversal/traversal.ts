import type { PooledView } from "../../boundaries/buffer-pool.js";
import { excludeClassData } from "../../boundaries/class-data.js";
import { SHARED_WORD_BYTES } from "../../boundaries/shared-objects.js";
import { IntList } from "../../collections/columns.js";
import { IntMap } from "../../collections/int-map.js";
import { Type, V8 } from "../constants/index.js";
import type { PrototypeChain } from "../decoding/classes.js";
import type { HeapView } from "../decoding/heap-view.js";
import { getInstanceType, MapFlag } from "../decoding/maps.js";
import { type ObjectDecoder, ObjectStatus } from "../decoding/object-decoder.js";
import { isReadOnly, Page, type Ref } from "../memory/page-table.js";
import { Root } from "../memory/root-table.js";
import type { ChunkHistory } from "./chunk-history.js";
import { Ephemerons, forEachEphemeron } from "./ephemerons.js";
import { HiddenClasses } from "./hidden-classes.js";
import { Bitmap } from "./mark-bitmaps.js";
import { Marker, type MarkerHooks } from "./marker.js";

export interface TraversalOptions {
  /** It stops once `bytes` passes this. */
  readonly limit: number;
  /** The result of each `knownSize` method that has been called, in the order of `Root.declared`. */
  readonly declaredSizes: readonly number[];
  /** Whether any other object with such a method is entered, since no reference to it can be had. */
  readonly entersUndeclared: boolean;
  readonly isCacheEntry?: boolean;
  /** For `explain`, which needs to know the objects that have several retainers. */
  readonly tracksSharing?: boolean;
  /** Whether the program will run between calls of `advance`. */
  readonly pauses?: boolean;
  /** For a chunk of a streamed value: what the earlier chunks have counted. */
  readonly history?: ChunkHistory | undefined;
  /** Whether `heap.hasCopiedYoungPage` is needed. */
  readonly checksGeneration?: boolean;
}

export const DEFAULT_OPTIONS: TraversalOptions = {
  limit: Number.POSITIVE_INFINITY,
  declaredSizes: [],
  entersUndeclared: false,
};

/** Why a marked object does not count. */
export enum Exclusion {
  none = 0,
  byOption = 1,
  classData = 2,
}

/** Visiting a page or a map, scanning a slot and copying a block take about as long as visiting this many bytes. */
const [WORK_PER_STEP, WORK_PER_SLOT, WORK_PER_COPIED_BLOCK] = [256, 8, 1024];
const WORK_PER_COLLECTION_CHECK: number = 2 ** 24;
/** Until a range has led to an object, it is scanned this many times as fast, and so may be that much longer. */
const SPARSE_SCAN_SPEEDUP = 4;
/** In a shorter range, the objects that such a scan leaves pending would be too large a part of the sample. */
const MIN_SPARSE_SCAN_SLOTS: number = 2 ** 16;
/** This close to the limit, visiting what is pending is the faster way to pass it. */
const MIN_SCANNING_HEADROOM: number = 2 ** 20;

/** Applies the rules of what counts to the Marker: exclusions, class data, WeakMap entries and hidden classes. */
export class Traversal implements MarkerHooks {
  /** The objects that have a `knownSize` method whose result is not in `declaredSizes`. They are not entered. */
  undeclaredCount = 0;
  /** The typical size of the native state of the objects, which is not part of `bytes`. */
  nativeBytes = 0;
  /** The part of `bytes` that is in large objects, outside the heap or declared. */
  offPageBytes = 0;
  /** How much has been read, in bytes of objects or their equivalent. */
  work = 0;
  /** A longer range is moved from `marker.ranges` to `postponedRanges`. */
  maxRangeSlots: number = Number.POSITIVE_INFINITY;
  readonly postponedRanges: IntList = new IntList();
  readonly weakRef: WeakRef<Traversal> = new WeakRef(this);
  readonly marker: Marker;
  readonly decoder: ObjectDecoder;
  /** By object. */
  readonly exclusions: IntMap = new IntMap();
  private options!: TraversalOptions;
  /** By object, its index in `declaredSizes` plus 1. */
  private readonly declaredIndexes: IntMap = new IntMap();
  /** Instances of classes that hold data. They wait until all else is marked, so that no result depends on the order. */
  private readonly postponed: IntList = new IntList();
  private readonly releasedMaps: Ref[] = [];
  readonly ephemerons: Ephemerons;
  readonly hiddenClasses: HiddenClasses;
  /** The size without hidden classes, and the marker's `bytes` at that point. -1 until then. */
  private dataBytes = -1;
  private markedDataBytes = 0;
  private maxSharedWordBytes = 0;
  private epoch = -1;

  constructor(readonly heap: HeapView) {
    this.marker = new Marker(heap, this);
    this.decoder = this.marker.decoder;
    this.hiddenClasses = new HiddenClasses(heap, this.marker);
    this.ephemerons = new Ephemerons(
      heap,
      (key) => isReadOnly(key) || this.isCounted(key),
      (slot) => this.marker.markSlot(heap.locate(slot), slot),
    );
  }

  get bytes(): number {
    return this.dataBytes < 0 ? this.marker.bytes - this.sharedWordBytes : this.dataBytes + this.hiddenClassBytes;
  }

  get limit(): number {
    return this.options.limit;
  }

  get isOverLimit(): boolean {
    return this.bytes > this.options.limit;
  }

  get sharedWordBytes(): number {
    return Math.min(this.marker.wordBytes, this.maxSharedWordBytes);
  }

  get hiddenClassBytes(): number {
    if (this.dataBytes < 0) return 0;
    return this.hiddenClasses.computeOwnBytes(this.allHiddenClassBytes);
  }

  /** With those that are taken to be the program's. */
  get allHiddenClassBytes(): number {
    return this.dataBytes < 0 ? 0 : this.marker.bytes - this.markedDataBytes;
  }

  get pooledViews(): readonly PooledView[] {
    return this.decoder.backingStores.pooledViews ?? [];
  }

  /** Starts from the roots that have just been loaded. */
  start(options: TraversalOptions): void {
    const { heap, marker, decoder } = this;
    this.options = options;
    heap.checksGeneration = options.checksGeneration === true;
    marker.reset(this.epoch !== heap.roots.epoch, options.tracksSharing === true);
    this.epoch = heap.roots.epoch;
    if (options.pauses) marker.rememberedSlots = new IntList();
    decoder.isCacheEntry = options.isCacheEntry === true;
    decoder.backingStores.pooledViews = options.isCacheEntry ? [] : undefined;
    this.undeclaredCount = this.nativeBytes = this.offPageBytes = this.work = 0;
    this.postponed.length = this.postponedRanges.length = 0;
    this.maxRangeSlots = Number.POSITIVE_INFINITY;
    marker.decodesInternalized = options.history !== undefined;
    options.history?.discardNewTokens();
    if (this.releasedMaps.length > 0) this.releasedMaps.length = 0;
    this.dataBytes = -1;
    this.ephemerons.reset();
    this.hiddenClasses.clear(options.history);
    this.exclusions.clear();
    this.markRoots();
  }

  /** Does about as much work as visiting `work` bytes. True when nothing is left, or the limit is passed. */
  advance(work: number): boolean {
    const { heap, marker, hiddenClasses } = this;
    const endWork = this.work + work;
    const endCopyCost = heap.copyCost + work / WORK_PER_COPIED_BLOCK;
    for (; this.work < endWork && heap.copyCost < endCopyCost; this.work += WORK_PER_STEP) {
      const headroom = this.options.limit - this.bytes;
      if (headroom < 0) return true;
      // Long objects and maps go first, so that each page is visited once with all its objects pending.
      if (marker.ranges.length > 0 && !(headroom < MIN_SCANNING_HEADROOM && marker.hasPendingObjects())) {
        const maySpeedUp = !marker.hasPendingObjects() && this.maxRangeSlots >= MIN_SPARSE_SCAN_SLOTS;
        this.scanRange((maySpeedUp ? SPARSE_SCAN_SPEEDUP : 1) * this.maxRangeSlots);
      } else if (hiddenClasses.hasPendingMaps) hiddenClasses.visitNext();
      else if (marker.hasPendingObjects()) {
        const startBytes = marker.bytes - marker.unreadBytes;
        marker.visitPage(marker.bytes + Math.min(endWork - this.work, headroom));
        this.work += marker.bytes - marker.unreadBytes - startBytes;
      } else if (!this.startNextPhase()) return true;
    }
    return false;
  }

  finish(): void {
    while (!this.advance(WORK_PER_COLLECTION_CHECK)) this.throwIfCollected();
  }

  /** Ends an attempt that a collection has invalidated. The HeapReader catches the error, and starts the next. */
  throwIfCollected(): void {
    if (!this.options.checksGeneration && this.heap.roots.hasCollected()) throw new Error("Objects have moved");
  }

  /** Continues after the program has run, with the roots loaded again. No full collection may have run. */
  resume(hasScavenged: boolean): void {
    const { heap, marker, decoder } = this;
    heap.discardCopies();
    marker.claimScanner();
    if (!hasScavenged) return;
    // Forget all young objects, and find them again through the slots that refer to them.
    const hasMoved = (object: Ref): boolean => heap.wasYoung(object >> Page.wordBits);
    marker.marks.forgetPages(heap.pages.count, (page) => heap.wasYoung(page));
    // The data is complete once hidden classes are being counted, and those are not found again.
    if (this.dataBytes < 0) marker.bytes -= marker.youngBytes;
    marker.youngBytes = 0;
    removeEntries(marker.ranges, 3, hasMoved);
    removeEntries(this.postponed, 1, hasMoved);
    this.ephemerons.reset((table) => !hasMoved(table));
    decoder.backingStores.forgetOwners(hasMoved);
    decoder.classes.clear();
    this.exclusions.forEach((object) => {
      if (hasMoved(object)) this.exclusions.set(object, Exclusion.none);
    });
    heap.forgetYoungPages();
    const slots = marker.rememberedSlots?.toArray() ?? [];
    marker.rememberedSlots = new IntList();
    if (this.dataBytes >= 0) return;
    for (const map of this.releasedMaps) this.excludeClassData(map);
    this.markRoots();
    for (const map of decoder.maps.listMapsWithAccessors()) {
      decoder.maps.forEachAccessorSlot(map, (_key, slot) => marker.markSlot(heap.locate(slot), slot));
    }
    for (const slot of slots) marker.markSlot(heap.locate(slot), slot);
  }

  isCounted(object: Ref): boolean {
    return this.marker.marks.has(Bitmap.marked, object) && this.exclusions.get(object) === Exclusion.none;
  }

  /** The result of the object's `knownSize` method. -1 if it has not been called. */
  getDeclaredBytes(object: Ref): number {
    return this.options.declaredSizes[this.declaredIndexes.get(object) - 1] ?? -1;
  }

  /** The decoder's status, unless an earlier chunk has counted the object or its method cannot be called. */
  decode(object: Ref): ObjectStatus {
    const status = this.decoder.decode(object, false);
    if (this.options.history?.hasString(this.heap, object, getInstanceType(this.decoder.info)))
      return ObjectStatus.shared;
    const isEntered =
      status === ObjectStatus.declared && this.options.entersUndeclared && this.getDeclaredBytes(object) < 0;
    return isEntered ? this.decoder.decode(object, true) : status;
  }

  visit(object: Ref): boolean {
    const { heap, decoder, marker } = this;
    const status = this.decode(object);
    const type = getInstanceType(decoder.info);
    if (decoder.info & MapFlag.hasClassData && status === ObjectStatus.counted) {
      this.postponed.push(object);
      return false;
    }
    if (this.ephemerons.isIndexed) this.ephemerons.onVisited(object);
    if (status === ObjectStatus.declared) {
      const bytes = this.getDeclaredBytes(object);
      if (bytes < 0) this.undeclaredCount++;
      else marker.addBytes(object, bytes);
      this.offPageBytes += Math.max(0, bytes);
    } else if (status === ObjectStatus.counted) {
      if (decoder.isOffPage) this.offPageBytes += decoder.bytes;
      if (type === Type.EPHEMERON_HASH_TABLE) this.ephemerons.addTable(object);
      this.nativeBytes += Math.max(0, decoder.types.nativeBytes[type] - 1);
    } else if (type === Type.FILLER && this.options.pauses) {
      // `shift` has moved the start of a backing store since it was marked.
      this.markObject(heap.advance(object, decoder.bytes >> 3));
    }
    return status === ObjectStatus.counted;
  }

  /** Schedules the postponed instances, after excluding what their classes hold. */
  releasePostponed(): void {
    for (const object of this.postponed.toArray()) {
      this.releaseClass(object);
      this.marker.schedule(object);
    }
    this.postponed.length = 0;
  }

  /** Like `visit`, but it never postpones. */
  visitNow(object: Ref): boolean {
    this.releaseClass(object);
    return this.visit(object);
  }

  /** Visits marked objects that are no longer pending, which leaves their targets pending. */
  visitAll(objects: Int32Array, maxRangeSlots: number): void {
    const { marker } = this;
    const rangesLength = marker.ranges.length;
    for (const object of objects) {
      this.releaseClass(object);
      marker.visitIrregular(object);
    }
    while (marker.ranges.length > rangesLength) this.scanRange(maxRangeSlots);
  }

  /** Scans a part of the last range, or postpones it. */
  private scanRange(maxSlots: number): void {
    const { ranges } = this.marker;
    if (ranges.items[ranges.length - 1] - ranges.items[ranges.length - 2] > maxSlots) {
      ranges.length -= 3;
      for (let index = 0; index < 3; index++) this.postponedRanges.push(ranges.items[ranges.length + index]);
    } else this.work += WORK_PER_SLOT * this.marker.scanRange();
  }

  private releaseClass(object: Ref): void {
    const { maps } = this.decoder;
    const map = this.heap.getMap(object);
    const info = maps.getInfo(map);
    if ((info & MapFlag.hasClassData) === 0) return;
    maps.infos.set(map, info & ~MapFlag.hasClassData);
    this.releasedMaps.push(map);
    this.excludeClassData(map);
  }

  /** False if there is none. */
  private startNextPhase(): boolean {
    const { marker, ephemerons } = this;
    if (this.dataBytes >= 0) return false;
    if (this.postponed.length > 0) {
      this.releasePostponed();
      return true;
    }
    ephemerons.markValues();
    if (ephemerons.isIndexed) marker.disableScanner();
    if (marker.hasPendingObjects()) return true;
    if (this.postponedRanges.length > 0 || !this.hiddenClasses.mayCount) return false;
    this.dataBytes = this.bytes;
    this.markedDataBytes = marker.bytes;
    this.hiddenClasses.addMapsOfValue();
    return true;
  }

  private markRoots(): void {
    const { heap, decoder } = this;
    const excluded = heap.getRoot(Root.excluded);
    if (!isReadOnly(excluded)) this.forEachMember(excluded, (object) => this.exclude(object, Exclusion.byOption));
    this.declaredIndexes.clear();
    const declared = heap.getRoot(Root.declared);
    if (!isReadOnly(declared))
      this.forEachMember(declared, (object, index) => this.declaredIndexes.set(object, index + 1));
    const value = heap.getRoot(Root.value);
    decoder.entered.clear();
    // A string that is the value itself counts although the program may share it.
    this.maxSharedWordBytes =
      !isReadOnly(value) && decoder.enterRoot(value) < Type.FIRST_NONSTRING ? 0 : SHARED_WORD_BYTES;
    this.markObject(value);
    this.markObject(heap.getRoot(Root.key));
  }

  private markObject(object: Ref): void {
    if (!isReadOnly(object)) this.marker.markObject(object);
  }

  /** False if the object counts already. */
  private exclude(object: Ref, exclusion: Exclusion): boolean {
    if (isReadOnly(object) || this.isCounted(object)) return false;
    if (this.marker.marks.mark(object)) this.exclusions.set(object, exclusion);
    // A scavenge must unmark it.
    if (this.options.pauses) this.heap.isYoung(object >> Page.wordBits);
    return true;
  }

  /** Visits the members of an array or a WeakSet. */
  private forEachMember(collection: Ref, visit: (member: Ref, index: number) => void): void {
    const { heap } = this;
    if (heap.getType(collection) !== Type.JS_ARRAY) {
      forEachEphemeron(heap, heap.readRef(collection, V8.JSCollection.table), visit);
      return;
    }
    const elements = heap.readRef(collection, V8.JSObject.elements);
    const length = Math.min(heap.readSmi(collection, V8.JSArray.length), heap.getLength(elements));
    for (let index = 0; index < length; index++) visit(heap.readRef(elements, V8.FixedArray.data + 8 * index), index);
  }

  private excludeClassData(map: Ref): void {
    const { classes } = this.decoder;
    const access = {
      listChildren: (object: Ref) => classes.listChildren(object),
      inheritsFrom: (object: Ref, prototype: Ref) => classes.inheritsFrom(object, prototype),
      exclude: (object: Ref) => this.exclude(object, Exclusion.classData),
    };
    let chain: PrototypeChain | undefined = classes.getChain(this.heap.readRef(map, V8.Map.prototype));
    for (; chain?.hasClassData; chain = chain.parent) {
      if (chain.type === 0 || chain.isSearched) continue;
      chain.isSearched = true;
      excludeClassData(access, chain.prototype, chain.prototype);
      excludeClassData(access, chain.type, chain.prototype);
    }
  }
}

/** Removes the entries of `width` integers whose first integer `isRemoved` selects. */
function removeEntries(list: IntList, width: number, isRemoved: (first: number) => boolean): void {
  const { items, length } = list;
  list.length = 0;
  for (let index = 0; index < length; index += width) {
    if (isRemoved(items[index])) continue;
    items.copyWithin(list.length, index, index + width);
    list.length += width;
  }
}
