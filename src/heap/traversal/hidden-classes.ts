import { IntList } from "../../collections/columns.js";
import { Type, V8 } from "../constants/index.js";
import type { HeapView } from "../decoding/heap-view.js";
import { getMapWeight, getOwnShare, MAX_SHARED_MAPS } from "../decoding/maps.js";
import { isReadOnly, type Ref } from "../memory/page-table.js";
import { isGeneratorType } from "../objects/functions.js";
import { countOwnDescriptors, getDescriptor } from "../objects/properties.js";
import type { ChunkHistory } from "./chunk-history.js";
import type { Marker } from "./marker.js";

const [MAP_BYTES, CELL_BYTES, WEAK_LIST_HEADER_BYTES] = [72, 16, 24];
const { DescriptorArray } = V8;

/** Counts the maps that an irregular value's objects have, with their ancestors, descriptors and property names. */
export class HiddenClasses {
  /** The maps of the value's objects that no earlier chunk has had, each counted by its `getMapWeight`. */
  newMapCount = 0;
  private history: ChunkHistory | undefined = undefined;
  private readonly pendingMaps: IntList = new IntList();

  constructor(
    private readonly heap: HeapView,
    private readonly marker: Marker,
  ) {}

  get hasPendingMaps(): boolean {
    return this.pendingMaps.length > 0;
  }

  get mayCount(): boolean {
    const { maps, isCacheEntry } = this.marker.decoder;
    // Unless all of an entry's hidden classes count here, MapClaims finds those that do.
    return this.history !== undefined || maps.totalWeight > (isCacheEntry ? 2 : 1) * MAX_SHARED_MAPS;
  }

  clear(history: ChunkHistory | undefined): void {
    this.history = history;
    this.pendingMaps.length = this.newMapCount = 0;
  }

  /** The part of `bytes` that counts for the value. That of a chunk includes the rise in the share of earlier ones. */
  computeOwnBytes(bytes: number): number {
    if (this.history === undefined) return Math.floor(getOwnShare(this.newMapCount) * bytes);
    const { mapCount, hiddenClassBytes } = this.history;
    const previousBytes = Math.floor(getOwnShare(mapCount) * hiddenClassBytes);
    return Math.floor(getOwnShare(mapCount + this.newMapCount) * (hiddenClassBytes + bytes)) - previousBytes;
  }

  addMapsOfValue(): void {
    this.marker.decoder.maps.infos.forEach((map, info) => {
      if (getMapWeight(info) === 0 || this.isInHistory(map)) return;
      this.pendingMaps.push(map);
      this.newMapCount += getMapWeight(info);
    });
    // Neighbours in memory share a copied block.
    this.pendingMaps.toArray().sort();
  }

  /** Counts one map and the maps that led to it. The names are left to the marker. */
  visitNext(): void {
    const { heap, marker } = this;
    let map = this.pendingMaps.items[--this.pendingMaps.length];
    for (; !isReadOnly(map) && marker.marks.mark(map) && !this.isInHistory(map); map = this.getParent(map)) {
      const bytes = this.computeMapBytes(map);
      if (bytes === 0) return;
      marker.addBytes(map, bytes);
      const descriptors = heap.readRef(map, V8.Map.instanceDescriptors);
      if (isReadOnly(descriptors) || !marker.marks.mark(descriptors)) continue;
      marker.addBytes(descriptors, this.computeDescriptorBytes(descriptors));
      for (let index = this.countDescriptors(descriptors); index-- > 0;) {
        const slot = getDescriptor(heap, map, index);
        marker.markSlot(heap.locate(slot), slot);
      }
    }
  }

  /** For a sample: marks and returns the maps of the value that have not been counted. */
  takeUncountedMaps(): Int32Array {
    if (this.newMapCount === 0 && this.mayCount) this.addMapsOfValue();
    const maps = this.pendingMaps.toArray().filter((map) => this.marker.marks.mark(map));
    this.pendingMaps.length = 0;
    return maps;
  }

  /** Returns the bytes of one map and of the descriptors that it owns, and lists what else it holds. */
  open(map: Ref, addTarget: (target: Ref) => void): number {
    const { heap } = this;
    const bytes = this.computeMapBytes(map);
    if (bytes === 0) return 0;
    const descriptors = heap.readRef(map, V8.Map.instanceDescriptors);
    const count = countOwnDescriptors(heap, map);
    const parent = this.getParent(map);
    addTarget(parent);
    for (let index = countOwnDescriptors(heap, parent); index < count; index++)
      addTarget(heap.readRef(getDescriptor(heap, map, index), 0));
    const isOwner = !isReadOnly(descriptors) && count === this.countDescriptors(descriptors);
    return bytes + (isOwner ? this.computeDescriptorBytes(descriptors) : 0);
  }

  /** A root with descriptors is a copy that one object has to itself, however many others have the same keys. */
  private isInHistory(map: Ref): boolean {
    const { heap, history } = this;
    if (history === undefined) return false;
    const isCopy =
      heap.getMapType(map) !== Type.JS_ARRAY && this.getParent(map) === 0 && countOwnDescriptors(heap, map) > 0;
    return !isCopy && history.hasMap(heap, map);
  }

  /** 0 for the root of a tree of transitions. */
  private getParent(map: Ref): Ref {
    const parent = this.heap.readRef(map, V8.Map.constructorOrBackPointer);
    return this.heap.getMap(parent) === this.heap.getMap(map) ? parent : 0;
  }

  /**
   * 0 for the initial map of a class. Other roots count: a prototype and a generator function have maps of their own,
   * and so does each object that adds another key to a map which has 1,536 transitions.
   */
  private computeMapBytes(map: Ref): number {
    const { heap } = this;
    const isRoot = this.getParent(map) === 0;
    const type = isRoot ? heap.readRef(map, V8.Map.constructorOrBackPointer) : 0;
    if (heap.readRef(type, V8.JSFunction.prototypeOrInitialMap) === map && !isGeneratorType(heap.getMapType(map)))
      return 0;
    const transitions = heap.readRef(map, V8.Map.transitions);
    const transitionsType = heap.getType(transitions);
    if (transitionsType === Type.PROTOTYPE_INFO)
      return (
        MAP_BYTES +
        this.computePrototypeInfoBytes(transitions) +
        (isReadOnly(heap.readRef(map, V8.Map.prototypeValidityCell)) ? 0 : CELL_BYTES)
      );
    // The transitions of a root lead to the maps of other values too.
    const hasOwnArray = transitionsType === Type.TRANSITION_ARRAY && !isRoot;
    return MAP_BYTES + (hasOwnArray ? V8.FixedArray.data + 8 * heap.getLength(transitions) : 0);
  }

  /** With its lists of the maps that inherit from the prototype. */
  private computePrototypeInfoBytes(info: Ref): number {
    const { heap } = this;
    const size = 8 * heap.readByte(heap.getMap(info), V8.Map.instanceSizeInWords);
    let bytes = size;
    for (let offset = 8; offset < size; offset += 8) {
      const list = heap.readRef(info, offset);
      if (heap.getType(list) === Type.WEAK_ARRAY_LIST) bytes += WEAK_LIST_HEADER_BYTES + 8 * heap.getLength(list);
    }
    return bytes;
  }

  private computeDescriptorBytes(descriptors: Ref): number {
    const capacity = this.heap.readInt(descriptors, DescriptorArray.numberOfAllDescriptors) & 0x3ff;
    return DescriptorArray.headerSize + capacity * DescriptorArray.entrySize;
  }

  /** Without the unused capacity. */
  private countDescriptors(descriptors: Ref): number {
    return (this.heap.readInt(descriptors, DescriptorArray.numberOfAllDescriptors) >> 16) & 0x3ff;
  }
}
