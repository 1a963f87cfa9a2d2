import type { BackingStore } from "../../measurement/measurer.js";
import { Type, V8 } from "../constants/index.js";
import { isReadOnly } from "../memory/page-table.js";
import { Root } from "../memory/root-table.js";
import type { Traversal } from "../traversal/traversal.js";

/** For the root of a started traversal, which is a Map, a Set or an array. */
export function readBackingStore({ heap }: Traversal): BackingStore {
  const collection = heap.getRoot(Root.value);
  const isArray = heap.getType(collection) === Type.JS_ARRAY;
  const store = heap.readRef(collection, isArray ? V8.JSObject.elements : V8.JSCollection.table);
  const bytes = isReadOnly(store) ? 0 : V8.FixedArray.data + 8 * heap.getLength(store);
  if (isArray) {
    // The elements grow when they are full, and shrink when less than half are used.
    const [length, capacity] = [heap.readSmi(collection, V8.JSArray.length), heap.getLength(store)];
    return { bytes, stableUpdateCount: Math.min(capacity - length, length - capacity / 2) };
  }
  // A table is rebuilt when its entries are full, deleted ones included, and when less than a quarter are live.
  const { numberOfElements, numberOfDeletedElements, numberOfBuckets } = V8.OrderedHashTable;
  const capacity = 2 * heap.readSmi(store, numberOfBuckets);
  const size = heap.readSmi(store, numberOfElements);
  const freeCount = capacity - size - heap.readSmi(store, numberOfDeletedElements);
  return { bytes, stableUpdateCount: Math.min(freeCount, size - capacity / 4) };
}
