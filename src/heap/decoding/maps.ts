import { IntMap } from "../../collections/int-map.js";
import { Type, V8 } from "../constants/index.js";
import { AddressCache } from "../memory/address-cache.js";
import { isReadOnly, type Ref } from "../memory/page-table.js";
import { Root } from "../memory/root-table.js";
import { countOwnDescriptors, getAccessorPair, getDescriptor } from "../objects/properties.js";
import type { ClassAnalyzer } from "./classes.js";
import type { HeapView } from "./heap-view.js";

/** What a map says about its objects, packed into an integer: instance type, size in words, and these flags. */
export type MapInfo = number;

export enum MapFlag {
  typeMask = 0xfff,
  sizeShift = 12,
  /** Set in every MapInfo, so that none is 0. */
  isDescribed = 1 << 20,
  isDictionary = 1 << 21,
  isPrototype = 1 << 22,
  /** Its objects have, or as dictionaries may have, an own `Symbol.toStringTag`. */
  mayHaveTag = 1 << 23,
  hasKnownSize = 1 << 24,
  hasAccessors = 1 << 25,
  hasClassData = 1 << 26,
  hasListFields = 1 << 27,
  isShared = 1 << 28,
  /** The flags under which an object needs more than its size and its slots. */
  needsDecoder = isDictionary | isPrototype | mayHaveTag | hasKnownSize | hasClassData | hasListFields | isShared,
}

export function getInstanceType(info: MapInfo): number {
  return info & MapFlag.typeMask;
}

export function getInstanceBytes(info: MapInfo): number {
  return 8 * ((info >> MapFlag.sizeShift) & 0xff);
}

/** A program's ordinary records have no more hidden classes than this. With twice as many, all of them count. */
export const MAX_SHARED_MAPS = 64;
const ORDINARY_RECORD_BYTES = 128;

/** How many hidden classes a map counts as: 0 unless it is a JavaScript object's, and more for a wide object's. */
export function getMapWeight(info: MapInfo): number {
  if (getInstanceType(info) < Type.FIRST_JS_RECEIVER) return 0;
  return Math.max(1, Math.floor(getInstanceBytes(info) / ORDINARY_RECORD_BYTES));
}

/** The share of a value's hidden classes that is its own. It rises gradually, so that the size has no jump. */
export function getOwnShare(mapCount: number): number {
  return Math.min(1, Math.max(0, mapCount / MAX_SHARED_MAPS - 1));
}

const GARBAGE: MapInfo = MapFlag.isDescribed | Type.FREE_SPACE;

/** Describes each map once in a traversal. */
export class MapRegistry {
  /** By map. */
  readonly infos: IntMap = new IntMap();
  /** The sum of their `getMapWeight`. */
  totalWeight = 0;
  private readonly cache: AddressCache;

  /** @param onAccessorSlot Gets the slots of the getters and setters that a map holds for its objects. */
  constructor(
    private readonly heap: HeapView,
    private readonly classes: ClassAnalyzer,
    private readonly onAccessorSlot: (key: Ref, slot: Ref) => void,
  ) {
    this.cache = new AddressCache(heap.pages);
  }

  clear(hasCollected: boolean): void {
    this.infos.clear();
    this.totalWeight = 0;
    if (hasCollected || !this.heap.roots.hasPristinePrototypes) this.cache.clear();
  }

  getInfo(map: Ref): MapInfo {
    return map === 0 ? GARBAGE : this.infos.get(map) || this.register(map);
  }

  listMapsWithAccessors(): Ref[] {
    const maps: Ref[] = [];
    this.infos.forEach((map, info) => {
      if (info & MapFlag.hasAccessors) maps.push(map);
    });
    return maps;
  }

  forEachAccessorSlot(map: Ref, visit: (key: Ref, slot: Ref) => void): void {
    const { heap } = this;
    for (let index = 0, count = countOwnDescriptors(heap, map); index < count; index++) {
      const descriptor = getDescriptor(heap, map, index);
      const pair = getAccessorPair(heap, descriptor);
      if (pair === 0) continue;
      const key = heap.readRef(descriptor, 0);
      visit(key, heap.getSlotRef(pair, V8.AccessorPair.getter));
      visit(key, heap.getSlotRef(pair, V8.AccessorPair.setter));
    }
  }

  private register(map: Ref): MapInfo {
    const info = this.cache.get(map) || this.describe(map);
    this.infos.set(map, info);
    this.totalWeight += getMapWeight(info);
    if (info & MapFlag.hasAccessors) this.forEachAccessorSlot(map, this.onAccessorSlot);
    return info;
  }

  private describe(map: Ref): MapInfo {
    const { heap } = this;
    const type = heap.getMapType(map);
    const isMap = isReadOnly(map) || heap.getType(map) === Type.MAP;
    if (!isMap || type > MapFlag.typeMask) return GARBAGE;
    let info = MapFlag.isDescribed | (heap.readByte(map, V8.Map.instanceSizeInWords) << MapFlag.sizeShift) | type;
    let isImmutable = true;
    if (type > Type.JS_GLOBAL_PROXY) {
      const chain = this.classes.getChain(heap.readRef(map, V8.Map.prototype));
      info |= this.describeProperties(map);
      if (chain.hasKnownSize) info |= MapFlag.hasKnownSize;
      if (chain.hasClassData) info |= MapFlag.hasClassData;
      if (chain.listFields !== undefined) info |= MapFlag.hasListFields;
      if (chain.isShared) info |= MapFlag.isShared;
      // V8 shrinks the first instances of a constructor once it has seen how many fields they get.
      const isTrackingSlack = heap.readInt(map, V8.Map.bitField3) >>> V8.Map.constructionCounterShift !== 0;
      isImmutable = chain.prototype === 0 && !isTrackingSlack && heap.roots.hasPristinePrototypes;
    }
    if (isImmutable) this.cache.set(map, info);
    return info;
  }

  private describeProperties(map: Ref): number {
    const { heap } = this;
    let flags = heap.hasMapFlag(map, V8.Map.isPrototypeMapShift) ? MapFlag.isPrototype : 0;
    if (heap.hasMapFlag(map, V8.Map.isDictionaryMapShift)) return flags | MapFlag.isDictionary | MapFlag.mayHaveTag;
    const knownSizeKey = heap.getRoot(Root.knownSize);
    const tagKey = heap.getRoot(Root.toStringTag);
    for (let index = countOwnDescriptors(heap, map); index-- > 0;) {
      const descriptor = getDescriptor(heap, map, index);
      const key = heap.readRef(descriptor, 0);
      if (key === knownSizeKey) flags |= MapFlag.hasKnownSize;
      if (key === tagKey) flags |= MapFlag.mayHaveTag;
      if (getAccessorPair(heap, descriptor) !== 0) flags |= MapFlag.hasAccessors;
    }
    return flags;
  }
}
