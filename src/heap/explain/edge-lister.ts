import { UnseenKind } from "../../boundaries/unseen.js";
import { growColumn, IntList } from "../../collections/columns.js";
import { IntMap } from "../../collections/int-map.js";
import { ELEMENT, INNER, MAP_KEY, MAP_VALUE, SET_MEMBER, TABLE_VALUE } from "../../graph/labels.js";
import { MIN_TABLE_KEYS } from "../../read/object-reader.js";
import { NO_MEMBER, type TreeRecorder } from "../../recording/tree-recorder.js";
import { Type, V8 } from "../constants/index.js";
import { Body } from "../decoding/bodies.js";
import type { HeapView } from "../decoding/heap-view.js";
import { getInstanceType, MapFlag } from "../decoding/maps.js";
import { type ObjectDecoder, ObjectStatus } from "../decoding/object-decoder.js";
import { isReadOnly, type Ref } from "../memory/page-table.js";
import { isFunctionType } from "../objects/functions.js";
import { forEachProperty, NAME_DICTIONARY_ENTRIES } from "../objects/properties.js";
import { isValueType } from "../objects/values.js";
import { forEachEphemeron } from "../traversal/ephemerons.js";
import { Bitmap } from "../traversal/mark-bitmaps.js";
import { Exclusion, type Traversal } from "../traversal/traversal.js";
import { type MapLabels, SlotLabels } from "./slot-labels.js";
import { getUnseenBit, UnseenFinder } from "./unseen-finder.js";

/** The fields of an entry in `edges`. */
export enum EdgeField {
  target = 0,
  label = 1,
  /** A member's index, or for a keyed member the slot of its key. */
  member = 2,
  source = 3,
  count = 4,
}

/** A longer backing store is listed in batches of this size, which is a multiple of the width of every entry. */
export const SLOTS_PER_BATCH = 3072;
/** An unchanged heap stays far below this many listed slots for each byte that the traversal has read, plus some. */
const [MAX_LISTINGS_PER_BYTE, MAX_EXTRA_LISTINGS] = [0.5, 65_536];
const FIRST_DATA_WORD: number = V8.FixedArray.data >> 3;

/**
 * Lists the labelled references of one object of a finished traversal. The parts that only the object refers to, such
 * as its backing stores, count as its own bytes. The results stay in its fields until the next `list`.
 */
export class EdgeLister {
  /** `list` appends to it. */
  readonly edges: IntList = new IntList();
  map: Ref = 0;
  type = 0;
  bytes = 0;
  /** The part of `bytes` that is in words. */
  wordBytes = 0;
  unseenBits = 0;
  /** A caller that discards what it has listed restores this. */
  listedSlotCount = 0;
  listedEdgeCount = 0;
  /** Triples of a long backing store, its label and its end, for `listStore`. */
  readonly longStores: IntList = new IntList();
  readonly unseenFinder: UnseenFinder;
  private source = 0;
  private ownerLabels: MapLabels | undefined = undefined;
  /** Pairs of a part that is yet to be listed and the label that its references inherit. */
  private readonly parts: IntList = new IntList();
  /** The parts that have been listed, where the traversal has not found what is shared. */
  private readonly listedParts: IntMap = new IntMap();
  /** The targets of the slots that are being listed. */
  private readonly targets: Int32Array = new Int32Array(SLOTS_PER_BATCH);
  private deletedEntryCount = 0;
  private readonly slotLabels: SlotLabels;
  private readonly heap: HeapView;
  private readonly decoder: ObjectDecoder;

  /** @param isSample Whether the tree is a sample, which may have objects that the traversal has not visited. */
  constructor(
    private readonly traversal: Traversal,
    private readonly recorder: TreeRecorder,
    readonly isSample: boolean,
  ) {
    this.heap = traversal.heap;
    this.decoder = traversal.decoder;
    this.slotLabels = new SlotLabels(this.heap, recorder.labels);
    this.unseenFinder = new UnseenFinder(traversal);
  }

  /** Whether more than one reference may lead to the object. */
  isShared(object: Ref): boolean {
    return this.isSample || this.traversal.marker.marks.has(Bitmap.shared, object);
  }

  /** What `list` would return. */
  counts(object: Ref): boolean {
    const { traversal } = this;
    return traversal.exclusions.get(object) === Exclusion.none && traversal.decode(object) !== ObjectStatus.shared;
  }

  /** False if the object does not count. `source` is copied to each of its edges. */
  list(object: Ref, source: number): boolean {
    const { traversal } = this;
    this.source = source;
    this.bytes = this.wordBytes = this.unseenBits = this.type = this.longStores.length = 0;
    const exclusion = traversal.exclusions.size === 0 ? Exclusion.none : traversal.exclusions.get(object);
    if (exclusion === Exclusion.classData) this.unseenBits = getUnseenBit(UnseenKind.classData);
    if (exclusion !== Exclusion.none) return false;
    const status = traversal.decode(object);
    this.map = this.decoder.map;
    this.type = getInstanceType(this.decoder.info);
    if (status === ObjectStatus.shared) this.unseenBits = this.unseenFinder.findInShared(object, this.type);
    else if (status === ObjectStatus.declared) this.bytes = Math.max(0, traversal.getDeclaredBytes(object));
    else {
      this.listPart(object, this.type === Type.FIXED_ARRAY ? ELEMENT : INNER);
      this.listParts();
    }
    return status !== ObjectStatus.shared;
  }

  /** Lists the words from `start` up to `end` of a long backing store. `bytes` becomes that of the parts among them. */
  listStore(store: Ref, label: number, source: number, start: number, end: number): void {
    this.source = source;
    this.bytes = this.wordBytes = this.unseenBits = 0;
    this.listSlots(store, this.heap.getType(store), label, start, end);
    this.listParts();
  }

  private listParts(): void {
    const { parts } = this;
    while (parts.length > 0) {
      parts.length -= 2;
      const part = parts.items[parts.length];
      if (this.traversal.decode(part) === ObjectStatus.counted) this.listPart(part, parts.items[parts.length + 1]);
    }
  }

  /** For the object that has just been decoded. */
  private listPart(part: Ref, label: number): void {
    const { heap, decoder } = this;
    const { map, info, bytes, firstSlot, endSlot } = decoder;
    const type = getInstanceType(info);
    const body: Body = decoder.types.bodies[type];
    this.listedSlotCount += 1 + Math.min(endSlot, SLOTS_PER_BATCH);
    // Only moved objects can form a cycle that has no shared object.
    if (!this.isSample && this.listedSlotCount > MAX_LISTINGS_PER_BYTE * this.traversal.work + MAX_EXTRA_LISTINGS) {
      throw new Error("The heap has changed since it was traversed");
    }
    this.bytes += bytes;
    if (decoder.isWord) this.wordBytes += bytes;
    if (body === Body.sequentialString) return;
    this.unseenBits |= this.unseenFinder.findInObject(part, map, type);
    if (body === Body.taggedArray) {
      if (endSlot < SLOTS_PER_BATCH) this.listSlots(part, type, label, firstSlot, endSlot);
      else for (const field of [part, label, endSlot]) this.longStores.push(field);
    } else if (type >= Type.FIRST_JS_RECEIVER) this.listReceiver(part, type);
    else if (body === Body.ephemeronTable) this.listEphemerons(part);
    else if (firstSlot < endSlot) {
      let labels: number[] | undefined;
      if (body === Body.context) labels = this.slotLabels.getContextLabels(part).inObject;
      else if (body === Body.propertyArray) labels = this.ownerLabels?.outOfObject;
      else if (type === Type.PROMISE_REACTION) labels = this.slotLabels.getMapLabels(map, type).inObject;
      for (let word = firstSlot; word < endSlot; word++) {
        const target = decoder.isTraced(word) ? heap.readRef(part, 8 * word) : 0;
        if (!isReadOnly(target)) this.addEdgeOrPart(target, labels ? this.slotLabels.getLabel(labels, word) : label);
      }
    }
  }

  private listReceiver(object: Ref, type: number): void {
    const { decoder, targets } = this;
    const { map, info, firstSlot, endSlot } = decoder;
    this.ownerLabels = this.slotLabels.getMapLabels(map, type);
    const { inObject } = this.ownerLabels;
    const elementsWord = type === Type.JS_PROXY ? 0 : V8.JSObject.elements >> 3;
    this.heap.readRefs(object, firstSlot, endSlot, targets);
    for (let word = firstSlot; word < endSlot; word++) {
      const target = targets[word - firstSlot];
      if (isReadOnly(target) || !decoder.isTraced(word)) continue;
      this.addEdgeOrPart(target, word === elementsWord ? ELEMENT : this.slotLabels.getLabel(inObject, word));
    }
    if (decoder.extraSlots.length > 0) this.listExtraSlots(object, type);
    if (info & MapFlag.hasAccessors) this.listAccessors(map);
  }

  private listExtraSlots(object: Ref, type: number): void {
    const { heap } = this;
    const labels = new Map<Ref, number>();
    if (!isFunctionType(type)) {
      const owner = type === Type.JS_GLOBAL_PROXY ? heap.getPrototype(object) : object;
      forEachProperty(heap, owner, (key, slot) => labels.set(slot, this.slotLabels.getKeyLabel(key)));
    }
    for (const slot of this.decoder.extraSlots.toArray()) {
      this.addEdgeOrPart(heap.readRef(slot, 0), labels.get(slot) ?? this.recorder.labels.internField("prototype"));
    }
  }

  private listAccessors(map: Ref): void {
    this.decoder.maps.forEachAccessorSlot(map, (key, slot) => {
      const accessor = this.heap.readRef(slot, 0);
      // Marking it again makes it shared, as it is by all objects of the map.
      if (!isReadOnly(accessor)) this.traversal.marker.marks.mark(accessor);
      this.addEdge(accessor, this.slotLabels.getKeyLabel(key), NO_MEMBER);
    });
  }

  private listEphemerons(table: Ref): void {
    forEachEphemeron(this.heap, table, (key, slot) => {
      if (isReadOnly(key) || this.traversal.isCounted(key))
        this.addEdge(this.heap.readRef(slot, 0), TABLE_VALUE, NO_MEMBER);
    });
  }

  /** For a FixedArray or a hash table. */
  private listSlots(store: Ref, type: number, label: number, start: number, end: number): void {
    const { heap, targets } = this;
    const isOrdered = type === Type.ORDERED_HASH_MAP || type === Type.ORDERED_HASH_SET;
    const width = type === Type.ORDERED_HASH_SET ? 2 : 3;
    // A long table is listed in batches, between which other tables are.
    let deletedCount = start > FIRST_DATA_WORD ? this.deletedEntryCount : 0;
    let firstEntry = end;
    if (isOrdered)
      firstEntry = (V8.OrderedHashTable.bucketsStart >> 3) + heap.readSmi(store, V8.OrderedHashTable.numberOfBuckets);
    else if (type === Type.NAME_DICTIONARY) firstEntry = NAME_DICTIONARY_ENTRIES >> 3;
    else if (type === Type.NUMBER_DICTIONARY)
      firstEntry = (V8.HashTable.prefixStart >> 3) + V8.NumberDictionary.prefixSize;
    const isTable =
      type === Type.NAME_DICTIONARY && heap.readSmi(store, V8.HashTable.numberOfElements) >= MIN_TABLE_KEYS;
    heap.readRefs(store, start, end, targets);
    for (let word = start; word < end; word++) {
      const target = targets[word - start];
      if (target === 0) continue;
      const isKey = word >= firstEntry && (word - firstEntry) % width === 0;
      if (isReadOnly(target)) {
        if (isOrdered && isKey && heap.getType(target) === Type.HOLE) deletedCount++;
      } else if (word < firstEntry) {
        if (label === ELEMENT) this.addEdge(target, ELEMENT, word - FIRST_DATA_WORD);
        else this.addEdgeOrPart(target, label);
      } else if (isKey) {
        if (!isOrdered) this.addEdgeOrPart(target, INNER);
        else this.addEdge(target, width === 2 ? SET_MEMBER : MAP_KEY, (word - firstEntry) / width - deletedCount);
      } else {
        const keySlot = heap.advance(store, word - 1);
        if (isOrdered) this.addEdge(target, MAP_VALUE, keySlot);
        else if (isTable || type === Type.NUMBER_DICTIONARY) this.addEdgeOrPart(target, TABLE_VALUE, keySlot);
        else this.addEdgeOrPart(target, this.slotLabels.getKeyLabel(heap.readRef(keySlot, 0)));
      }
    }
    if (end - start === SLOTS_PER_BATCH) this.deletedEntryCount = deletedCount;
  }

  private addEdgeOrPart(target: Ref, label: number, member: number = NO_MEMBER): void {
    if (isReadOnly(target)) return;
    const type = this.heap.getType(target);
    const isNode = isValueType(type)
      ? label !== INNER || type >= Type.FIRST_JS_RECEIVER
      : type >= Type.FIRST_CONTEXT && type <= Type.LAST_CONTEXT;
    if (isNode) this.addEdge(target, label, member);
    else if (this.isSample ? this.listedParts.get(target) === 0 : !this.isShared(target)) {
      if (this.isSample) this.listedParts.set(target, 1);
      this.parts.push(target);
      this.parts.push(label);
    } else if (!this.isSample) this.addEdge(target, INNER, NO_MEMBER);
  }

  private addEdge(target: Ref, label: number, member: number): void {
    if (isReadOnly(target)) return;
    const { edges } = this;
    const index = edges.length;
    if (index + EdgeField.count > edges.items.length) edges.items = growColumn(edges.items);
    const { items } = edges;
    items[index + EdgeField.target] = target;
    items[index + EdgeField.label] = label;
    items[index + EdgeField.member] = member;
    items[index + EdgeField.source] = this.source;
    edges.length += EdgeField.count;
    this.listedEdgeCount++;
  }
}
