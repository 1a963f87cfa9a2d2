import { IntList } from "../../collections/columns.js";
import { RecentSet } from "../../collections/recent-set.js";
import { Type, V8 } from "../constants/index.js";
import { getMapWeight } from "../decoding/maps.js";
import { ObjectStatus } from "../decoding/object-decoder.js";
import type { HeapMemory } from "../memory/heap-memory.js";
import { isReadOnly, Page, type Ref } from "../memory/page-table.js";
import type { Traversal } from "../traversal/traversal.js";

/** This many bytes of hidden classes are taken to be those of the program's ordinary records. */
const SHARED_BYTES: number = 2 ** 18;

/**
 * A cache entry whose keys are data, such as identifiers or words, has hidden classes of its own that take several
 * times its other bytes. No single entry shows that, so each map and name counts under the first entry that has it.
 */
export class MapClaims {
  /** Hashes of addresses. Maps and names are old objects, which seldom move. */
  private readonly claimed: RecentSet = new RecentSet();
  private remainingSharedBytes: number = SHARED_BYTES;
  /** The results of the last `find`. */
  private readonly newHashes: IntList = new IntList();
  private newBytes = 0;
  private readonly pending: IntList = new IntList();

  /** Finds what no recent entry has claimed, unless the finished traversal has counted the hidden classes itself. */
  find({ heap, decoder, marker, hiddenClasses }: Traversal): void {
    const { pending } = this;
    pending.length = this.newHashes.length = this.newBytes = 0;
    if (!hiddenClasses.mayCount) decoder.maps.infos.forEach(this.addReceiverMap);
    while (pending.length > 0) {
      const object = pending.items[--pending.length];
      const hash = (Math.imul(heap.pages.getKey(object), 0x9e3779b1) + (object & Page.wordMask)) | 0;
      if (isReadOnly(object) || this.claimed.has(hash) || !marker.marks.mark(object)) continue;
      this.newHashes.push(hash);
      if (heap.getType(object) === Type.MAP) {
        this.newBytes += hiddenClasses.open(object, this.addPending);
        this.addEnumCache(heap, object);
      } else if (decoder.decode(object, true) === ObjectStatus.counted) this.newBytes += decoder.bytes;
    }
  }

  /** Call it once the traversal is known to be valid. Returns the bytes that count under the entry. */
  claim(): number {
    for (let index = 0; index < this.newHashes.length; index++) this.claimed.add(this.newHashes.items[index]);
    const sharedBytes = Math.min(this.newBytes, this.remainingSharedBytes);
    this.remainingSharedBytes -= sharedBytes;
    return this.newBytes - sharedBytes;
  }

  /** Listing an object's keys, as `plain` does, caches them and their indexes on its descriptors. */
  private addEnumCache(heap: HeapMemory, map: Ref): void {
    const cache = heap.readRef(heap.readRef(map, V8.Map.instanceDescriptors), V8.DescriptorArray.enumCache);
    for (const offset of V8.EnumCache.arrays) this.pending.push(heap.readRef(cache, offset));
  }

  private readonly addPending = (object: Ref): void => this.pending.push(object);

  private readonly addReceiverMap = (map: Ref, info: number): void => {
    if (getMapWeight(info) > 0) this.pending.push(map);
  };
}
