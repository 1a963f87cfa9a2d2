import { V8 } from "../constants/index.js";
import { isMapped, PAGE_BYTES, readWord } from "../source/memory-source.js";
import { Block, PageCache } from "./page-cache.js";
import { Page, type Ref } from "./page-table.js";

/** Above V8's limits on the size of a string and of an array. */
const MAX_OBJECT_BYTES: number = 2 ** 30 + 2 ** 10;

/** What `getType` returns for a Smi, a weak reference or garbage. */
const NO_TYPE = -1;
const MAP_CACHE_INTS = 1024;

/** The fields of an entry in the cache of maps. */
enum MapField {
  low = 0,
  high = 1,
  ref = 2,
  /** The instance type plus 2, or 0 until it has been read. */
  type = 3,
  count = 4,
}

/** Reads the fields of heap objects. Offsets are in bytes. A failed read gives 0, and so does any read from Ref 0. */
export class HeapMemory extends PageCache {
  /** A direct-mapped table, by the halves of a map's address. */
  private readonly mapCache: Int32Array = new Int32Array(MAP_CACHE_INTS);

  override reset(readOnlyKey: number): void {
    super.reset(readOnlyKey);
    this.mapCache.fill(0);
  }

  /** The slot at `offset` in `object`. */
  getSlotRef(object: Ref, offset: number): Ref {
    return this.advance(object, offset >> 3);
  }

  readInt(object: Ref, offset: number): number {
    if (object === 0) return 0;
    const index = this.locate(this.advance(object, offset >> 3));
    return this.ints[index + ((offset >> 2) & 1)];
  }

  readByte(object: Ref, offset: number): number {
    return (this.readInt(object, offset) >>> (8 * (offset & 3))) & 0xff;
  }

  /** A Smi is stored in the upper half of its slot. */
  readSmi(object: Ref, offset: number): number {
    return this.readInt(object, offset + 4);
  }

  /** A raw 64-bit field, such as a byte length or a native pointer. */
  readRaw(object: Ref, offset: number): number {
    return (this.readInt(object, offset) >>> 0) + (this.readInt(object, offset + 4) >>> 0) * 2 ** 32;
  }

  /** The target of a strong reference, or 0 if the slot holds a Smi or a weak reference. */
  readRef(object: Ref, offset: number): Ref {
    if (object === 0) return 0;
    const index = this.locate(this.advance(object, offset >> 3));
    const low = this.ints[index];
    const high = this.ints[index + 1];
    return (low & 7) === 1 ? this.pages.getRef(low, high) : 0;
  }

  /** `readRef` for the words from `start` up to `end`. The results go to `targets`, from index 0. */
  readRefs(object: Ref, start: number, end: number, targets: Int32Array): void {
    const { pages } = this;
    for (let word = start; word < end;) {
      const first = this.advance(object, word);
      const rangeEnd = Math.min(end, word + Block.words - (first & (Block.words - 1)));
      let index = this.locate(first);
      const { ints } = this;
      for (; word < rangeEnd; word++, index += 2) {
        targets[word - start] = (ints[index] & 7) === 1 ? pages.getRef(ints[index], ints[index + 1]) : 0;
      }
    }
  }

  /** A word of native memory, which is not cached. */
  readNative(address: number): number {
    return readWord(this.source, address);
  }

  getMapType(map: Ref): number {
    return map === 0 ? NO_TYPE : this.readInt(map, V8.Map.instanceType) & 0xffff;
  }

  /** 0 if the object's first word is not a strong reference. */
  getMap(object: Ref): Ref {
    return object === 0 ? 0 : this.mapCache[this.findMapEntry(object) + MapField.ref];
  }

  getType(object: Ref): number {
    if (object === 0) return NO_TYPE;
    const { mapCache } = this;
    const entry = this.findMapEntry(object);
    mapCache[entry + MapField.type] ||= this.getMapType(mapCache[entry + MapField.ref]) + 2;
    return mapCache[entry + MapField.type] - 2;
  }

  /** The length of a FixedArray, a hash table or a context; 0 if it is garbage. */
  getLength(array: Ref): number {
    const length = this.readSmi(array, V8.FixedArray.length);
    return length >= 0 && this.canHold(array, V8.FixedArray.data + 8 * length) ? length : 0;
  }

  /** Whether an object at `object` can have this size: it ends within its page, or is a large object that is mapped. */
  canHold(object: Ref, bytes: number): boolean {
    const offset = 8 * (object & Page.wordMask);
    if (offset + bytes <= PAGE_BYTES) return true;
    if (offset !== V8.MemoryChunk.largeObjectStart || bytes > MAX_OBJECT_BYTES) return false;
    return isMapped(this.source, this.getAddress(object >> Page.wordBits) + offset + bytes - 1);
  }

  /** Whether a bit of the map's `bit_field3` is set. */
  hasMapFlag(map: Ref, shift: number): boolean {
    return ((this.readInt(map, V8.Map.bitField3) >>> shift) & 1) === 1;
  }

  getPrototype(object: Ref): Ref {
    return this.readRef(this.getMap(object), V8.Map.prototype);
  }

  private findMapEntry(object: Ref): number {
    const { mapCache } = this;
    const index = this.locate(object);
    const low = this.ints[index];
    const high = this.ints[index + 1];
    const entry = (low >> 1) & (MAP_CACHE_INTS - MapField.count);
    if (mapCache[entry + MapField.low] !== low || mapCache[entry + MapField.high] !== high) {
      mapCache[entry + MapField.low] = low;
      mapCache[entry + MapField.high] = high;
      mapCache[entry + MapField.ref] = (low & 7) === 1 ? this.pages.getRef(low, high) : 0;
      mapCache[entry + MapField.type] = 0;
    }
    return entry;
  }
}
