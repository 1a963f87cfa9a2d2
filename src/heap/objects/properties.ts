import { Type, V8 } from "../constants/index.js";
import type { HeapMemory } from "../memory/heap-memory.js";
import { isReadOnly, type Ref } from "../memory/page-table.js";
import { isStringType } from "./strings.js";

const { DescriptorArray, HashTable, PropertyDetails } = V8;
/** A NameDictionary's entry is a key, a value and details. */
const DICTIONARY_ENTRY_BYTES = 24;
export const NAME_DICTIONARY_ENTRIES: number = HashTable.prefixStart + 8 * V8.NameDictionary.prefixSize;

/** @param slot Holds the value, or the AccessorPair. */
export type PropertyVisitor = (key: Ref, slot: Ref, isEnumerable: boolean) => void;

export function countOwnDescriptors(memory: HeapMemory, map: Ref): number {
  return (memory.readInt(map, V8.Map.bitField3) & V8.Map.ownDescriptorsMask) >> V8.Map.ownDescriptorsShift;
}

/** The first slot of a descriptor, which holds its key. A visitor would allocate a closure for each map. */
export function getDescriptor(memory: HeapMemory, map: Ref, index: number): Ref {
  const descriptors = memory.readRef(map, V8.Map.instanceDescriptors);
  return descriptors && memory.getSlotRef(descriptors, DescriptorArray.headerSize + index * DescriptorArray.entrySize);
}

/** -1 if the value is not in a field but in the descriptor, as an accessor's is. */
export function getFieldIndex(memory: HeapMemory, descriptor: Ref): number {
  const details = memory.readSmi(descriptor, DescriptorArray.details);
  if (details & PropertyDetails.locationMask) return -1;
  return (details & PropertyDetails.fieldIndexMask) >> PropertyDetails.fieldIndexShift;
}

/** 0 unless the descriptor is that of a getter or a setter. */
export function getAccessorPair(memory: HeapMemory, descriptor: Ref): Ref {
  const value = getFieldIndex(memory, descriptor) < 0 ? memory.readRef(descriptor, DescriptorArray.value) : 0;
  return memory.getType(value) === Type.ACCESSOR_PAIR ? value : 0;
}

/** The slot that holds the value of a descriptor for `object`, or 0. */
function getValueSlot(memory: HeapMemory, object: Ref, descriptor: Ref): Ref {
  const fieldIndex = getFieldIndex(memory, descriptor);
  if (fieldIndex < 0) return memory.getSlotRef(descriptor, DescriptorArray.value);
  const map = memory.getMap(object);
  const word = memory.readByte(map, V8.Map.inobjectPropertiesStart) + fieldIndex;
  const wordCount = memory.readByte(map, V8.Map.instanceSizeInWords);
  if (word < wordCount) return memory.advance(object, word);
  const store = memory.readRef(object, V8.JSObject.properties);
  return store && memory.getSlotRef(store, V8.FixedArray.data + 8 * (word - wordCount));
}

/** Visits the named properties of any JSObject, or the exports of a module's namespace. */
export function forEachProperty(memory: HeapMemory, object: Ref, visit: PropertyVisitor): void {
  const map = memory.getMap(object);
  if (!hasDescriptors(memory, map)) {
    forEachHashedProperty(memory, object, visit);
    return;
  }
  for (let index = 0, count = countOwnDescriptors(memory, map); index < count; index++) {
    const descriptor = getDescriptor(memory, map, index);
    const slot = getValueSlot(memory, object, descriptor);
    const isEnumerable = (memory.readSmi(descriptor, DescriptorArray.details) & PropertyDetails.dontEnumMask) === 0;
    if (slot !== 0) visit(memory.readRef(descriptor, 0), slot, isEnumerable);
  }
}

function hasDescriptors(memory: HeapMemory, map: Ref): boolean {
  return memory.getMapType(map) !== Type.JS_MODULE_NAMESPACE && !memory.hasMapFlag(map, V8.Map.isDictionaryMapShift);
}

function forEachHashedProperty(memory: HeapMemory, object: Ref, visit: PropertyVisitor): void {
  const store = memory.readRef(object, V8.JSObject.properties);
  if (memory.getType(object) === Type.JS_MODULE_NAMESPACE) {
    const exports = memory.readRef(memory.readRef(object, V8.JSModuleNamespace.module), V8.Module.exports);
    forEachEntry(memory, exports, HashTable.prefixStart, 16, (key, offset) => {
      const cell = memory.readRef(exports, offset + 8);
      if (cell !== 0) visit(key, memory.getSlotRef(cell, V8.Cell.value), true);
    });
  } else if (memory.getType(store) === Type.GLOBAL_DICTIONARY) {
    forEachEntry(memory, store, HashTable.prefixStart + 8 * V8.GlobalDictionary.prefixSize, 8, (cell) => {
      if (isReadOnly(cell)) return;
      visit(memory.readRef(cell, V8.PropertyCell.name), memory.getSlotRef(cell, V8.PropertyCell.value), true);
    });
  } else {
    forEachEntry(memory, store, NAME_DICTIONARY_ENTRIES, DICTIONARY_ENTRY_BYTES, (key, offset) => {
      const isEnumerable = (memory.readSmi(store, offset + 16) & PropertyDetails.dontEnumMask) === 0;
      visit(key, memory.getSlotRef(store, offset + 8), isEnumerable);
    });
  }
}

/** Visits the used entries of a hash table. An unused entry has `undefined` or a hole as its key. */
function forEachEntry(
  memory: HeapMemory,
  table: Ref,
  firstOffset: number,
  entryBytes: number,
  visit: (key: Ref, offset: number) => void,
): void {
  const end = V8.FixedArray.data + 8 * memory.getLength(table);
  for (let offset = firstOffset; offset + entryBytes <= end; offset += entryBytes) {
    const key = memory.readRef(table, offset);
    if (key !== 0 && (!isReadOnly(key) || isName(memory.getType(key)))) visit(key, offset);
  }
}

function isName(type: number): boolean {
  return isStringType(type) || type === Type.SYMBOL;
}

export function countProperties(memory: HeapMemory, object: Ref): number {
  const map = memory.getMap(object);
  return memory.hasMapFlag(map, V8.Map.isDictionaryMapShift)
    ? memory.readSmi(memory.readRef(object, V8.JSObject.properties), HashTable.numberOfElements)
    : countOwnDescriptors(memory, map);
}

/**
 * The slot of an own property, or 0.
 * @param key An internalized string or a symbol.
 * @param undefinedRef The key of a dictionary's empty entries, which ends a probe sequence.
 */
export function findPropertySlot(memory: HeapMemory, object: Ref, key: Ref, undefinedRef: Ref): Ref {
  const store = memory.readRef(object, V8.JSObject.properties);
  if (memory.getType(store) !== Type.NAME_DICTIONARY) {
    return hasDescriptors(memory, memory.getMap(object))
      ? searchDescriptors(memory, object, key)
      : searchProperties(memory, object, key);
  }
  const capacity = Math.min(memory.readSmi(store, HashTable.capacity), memory.getLength(store));
  let entry = memory.readInt(key, V8.Name.rawHashField) >>> V8.Name.hashShift;
  for (let probeCount = 1; probeCount <= capacity; entry += probeCount++) {
    entry &= capacity - 1;
    const offset = NAME_DICTIONARY_ENTRIES + entry * DICTIONARY_ENTRY_BYTES;
    const name = memory.readRef(store, offset);
    if (name === key) return memory.getSlotRef(store, offset + 8);
    if (name === undefinedRef || name === 0) break;
  }
  return 0;
}

function searchDescriptors(memory: HeapMemory, object: Ref, key: Ref): Ref {
  const map = memory.getMap(object);
  for (let index = countOwnDescriptors(memory, map); index-- > 0;) {
    const descriptor = getDescriptor(memory, map, index);
    if (memory.readRef(descriptor, 0) === key) return getValueSlot(memory, object, descriptor);
  }
  return 0;
}

function searchProperties(memory: HeapMemory, object: Ref, key: Ref): Ref {
  let found = 0;
  forEachProperty(memory, object, (name, slot) => {
    if (name === key) found = slot;
  });
  return found;
}

/** Whether `key` is the symbol behind a `#private` member. */
export function isPrivateName(memory: HeapMemory, key: Ref): boolean {
  return (
    memory.getType(key) === Type.SYMBOL && (memory.readInt(key, V8.Symbol.flags) & V8.Symbol.isPrivateNameMask) !== 0
  );
}
