import { IntMap } from "../../collections/int-map.js";
import { INNER } from "../../graph/labels.js";
import type { WasteLog } from "../../graph/waste-log.js";
import { getHostSizes } from "../../layouts/v8/layout.js";
import { MIN_DICTIONARY_KEYS } from "../../layouts/v8/shapes.js";
import type { V8Sizes } from "../../layouts/v8/sizes.js";
import { Type, V8 } from "../constants/index.js";
import type { HeapView } from "../decoding/heap-view.js";
import { isReadOnly, type Ref } from "../memory/page-table.js";
import { countProperties } from "../objects/properties.js";
import { getCharacterBytes, getStringLength, isStringType } from "../objects/strings.js";
import type { EdgeLister } from "./edge-lister.js";

const { StringType } = V8;
const SLICE_BYTES = 32;

/** Finds what a value could save, as its tree is read. */
export class WasteFinder {
  /** The first string with each hash of contents. */
  private readonly stringsByHash: IntMap = new IntMap();
  /** The objects that a property or a member refers to. A slice is not what keeps such a parent alive. */
  private readonly namedObjects: IntMap = new IntMap();
  /** By parent: the nodes of its slices, and the bytes that flat copies of them would add. */
  private readonly slices: Map<Ref, { ordinals: number[]; copyBytes: number }> = new Map();
  private readonly sizes: V8Sizes = getHostSizes();

  constructor(
    private readonly heap: HeapView,
    private readonly lister: EdgeLister,
    private readonly log: WasteLog,
  ) {}

  addReference(target: Ref, label: number): void {
    if (label !== INNER && this.lister.isShared(target)) this.namedObjects.set(target, 1);
  }

  /** For the object that the lister has just listed. */
  addObject(object: Ref, ordinal: number): void {
    const { heap, log } = this;
    const { type, map, bytes } = this.lister;
    if (isStringType(type)) this.addString(object, type, ordinal);
    else if (type === Type.HEAP_NUMBER) log.add(ordinal, "boxed numbers", bytes);
    else if (type === Type.JS_ARRAY) this.addArray(object, ordinal);
    else if (type === Type.JS_MAP || type === Type.JS_SET) {
      const size = heap.readSmi(heap.readRef(object, V8.JSCollection.table), V8.OrderedHashTable.numberOfElements);
      if (size === 0) this.addEmptyCollection(object, ordinal);
    } else if (type > Type.JS_GLOBAL_PROXY && heap.hasMapFlag(map, V8.Map.isDictionaryMapShift)) {
      const keyCount = countProperties(heap, object);
      const storeBytes = this.sizes.computeFixedArraySize(heap.getLength(heap.readRef(object, V8.JSObject.properties)));
      const savedBytes =
        8 * heap.readByte(map, V8.Map.instanceSizeInWords) + storeBytes - this.sizes.computeGrownRecordSize(keyCount);
      if (keyCount > 0 && keyCount < MIN_DICTIONARY_KEYS) log.add(ordinal, "dictionary mode", savedBytes);
    }
  }

  finish(): void {
    for (const [parent, { ordinals, copyBytes }] of this.slices) {
      if (this.namedObjects.get(parent) !== 0) continue;
      const savedBytes = this.computeFlatBytes(parent) - copyBytes;
      for (const ordinal of ordinals) this.log.add(ordinal, "slices", savedBytes / ordinals.length);
    }
  }

  private addArray(array: Ref, ordinal: number): void {
    const { heap } = this;
    const length = heap.readSmi(array, V8.JSArray.length);
    const store = heap.readRef(array, V8.JSObject.elements);
    const isOwnStore =
      !isReadOnly(store) && !this.lister.isShared(store) && heap.getType(store) !== Type.NUMBER_DICTIONARY;
    if (length === 0 && heap.readInt(array, V8.JSArray.length) === 0 && this.addEmptyCollection(array, ordinal)) return;
    if (isOwnStore) this.log.add(ordinal, "spare room", 8 * (heap.getLength(store) - length));
  }

  private addEmptyCollection(collection: Ref, ordinal: number): boolean {
    const isReplaceable =
      !this.lister.isShared(collection) && this.heap.isBuiltInPrototype(this.heap.getPrototype(collection));
    if (isReplaceable) this.log.add(ordinal, "empty collections", this.lister.bytes);
    return isReplaceable;
  }

  private addString(string: Ref, type: number, ordinal: number): void {
    const { heap, log } = this;
    const representation = type & StringType.representationMask;
    if (representation === StringType.consTag) {
      log.add(ordinal, "concatenations", this.lister.bytes - this.computeFlatBytes(string));
    } else if (representation === StringType.slicedTag) {
      const group = this.slices.getOrInsert(heap.readRef(string, V8.SlicedString.parent), {
        ordinals: [],
        copyBytes: 0,
      });
      group.ordinals.push(ordinal);
      group.copyBytes += this.computeFlatBytes(string) - SLICE_BYTES;
    } else if (representation === StringType.sequentialTag && this.isDuplicate(string, type)) {
      log.add(ordinal, "duplicate strings", this.lister.bytes);
    }
  }

  private computeFlatBytes(string: Ref): number {
    return this.sizes.computeStringSize(
      getStringLength(this.heap, string),
      getCharacterBytes(this.heap.getType(string)) === 2,
    );
  }

  private isDuplicate(string: Ref, type: number): boolean {
    const { heap } = this;
    const end = V8.String.chars + getStringLength(heap, string) * getCharacterBytes(type);
    // It starts with the length. The padding after the last character is masked.
    const readInt = (object: Ref, offset: number): number =>
      heap.readInt(object, offset) << (8 * Math.max(0, offset + 4 - end));
    let hash = 0;
    for (let offset = V8.String.length; offset < end; offset += 4)
      hash = Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) + readInt(string, offset);
    for (hash |= 1; this.stringsByHash.get(hash) !== 0; hash = (hash + 2) | 0) {
      const other = this.stringsByHash.get(hash);
      let offset = V8.String.length;
      while (offset < end && readInt(other, offset) === readInt(string, offset)) offset += 4;
      if (offset >= end) return true;
    }
    this.stringsByHash.set(hash, string);
    return false;
  }
}
