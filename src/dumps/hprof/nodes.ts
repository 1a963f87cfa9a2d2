// Computes the shallow size, the off-heap size and the type of each node.

import { GC_ROOT, type HeapGraph, type HeapType, NodeScope } from "../../graph/heap-graph.js";
import { computeArraySize, getFieldSize, type Vm } from "../../layouts/jvm/vm.js";
import { getField, type HprofDump } from "./dump.js";
import {
  CLASS,
  CLASS_LAYOUT,
  CLASS_LOADER,
  type ClassTable,
  type DumpedClass,
  extendsClass,
  ROOT_LAYOUT,
} from "./records/classes.js";
import type { HprofObjectTable } from "./records/objects.js";
import { InstanceSizer } from "./sizing/sizes.js";

/**
 * Overwrites `objects.length`.
 * @param stackChunks For each `StackChunk`, the size of its stack in words.
 */
export function computeShallowSizes(
  objects: HprofObjectTable,
  classes: ClassTable,
  vm: Vm,
  stackChunks: ReadonlyMap<number, number>,
): HeapGraph["selfBytes"] {
  const sizer = new InstanceSizer(vm);
  const elementBytes = Uint8Array.from(classes.layouts, ({ element }) => (element ? getFieldSize(vm, element) : 0));
  const instanceSizes = Float64Array.from(classes.layouts, ({ classChain }) => sizer.computeInstanceSize(classChain));
  const selfBytes = sizeNodes(objects, elementBytes, instanceSizes, vm);
  const classClass = classes.findByName(CLASS);
  const classBytes = sizer.computeInstanceSize(classClass ? [classClass] : []);
  for (const loaded of classes.byId.values()) selfBytes[loaded.node] = classBytes + sizer.computeStaticSize(loaded);
  for (const [node, wordCount] of stackChunks)
    selfBytes[node] = sizer.computeStackChunkSize(selfBytes[node], wordCount);
  return selfBytes;
}

function sizeNodes(
  { count, layout, length }: HprofObjectTable,
  elementBytes: Uint8Array,
  instanceSizes: Float64Array,
  vm: Vm,
): HeapGraph["selfBytes"] {
  let selfBytes: HeapGraph["selfBytes"] = length;
  for (let node = 0; node < count; node++) {
    const width = elementBytes[layout[node]];
    const bytes = width === 0 ? instanceSizes[layout[node]] : computeArraySize(vm, width, length[node]);
    // The sizes overwrite the 32-bit lengths in place, unless an array has 4 GB or more.
    if (bytes >= 2 ** 32 && selfBytes === length) selfBytes = Float64Array.from(length.subarray(0, count));
    selfBytes[node] = bytes;
  }
  return selfBytes;
}

/**
 * Whether `ByteBuffer.allocateDirect` created this `DirectByteBuffer`, and its memory has not been freed. Only such a
 * buffer has a cleaner and no file descriptor; a slice or duplicate references it and has no cleaner.
 */
export function ownsNativeMemory(dump: HprofDump, buffer: number): boolean {
  const cleaner = getField(dump, buffer, "cleaner");
  // A cleaner that has run links to itself.
  return cleaner !== GC_ROOT && getField(dump, cleaner, "prev") !== cleaner && getField(dump, buffer, "fd") === GC_ROOT;
}

/** Each layout is a type. A class that is not a named root gets its own type, so that its row shows its name. */
export function classifyNodes(
  { classes, count, layout }: HprofDump,
  rootClasses: readonly DumpedClass[],
  trackedNodes: Int32Array,
): Pick<HeapGraph, "type" | "types" | "scope" | "getSuperclasses"> {
  const { layouts } = classes;
  const types = layouts.map(({ name }, index): HeapType => {
    return { name, isObject: index !== ROOT_LAYOUT, isClass: index !== ROOT_LAYOUT, hasFixedFields: true };
  });
  const isRootClass = new Set(rootClasses);
  const typesByName = new Map<string, number>();
  for (const loaded of classes.byId.values()) {
    if (isRootClass.has(loaded)) continue;
    layout[loaded.node] = typesByName.getOrInsertComputed(loaded.name, (detail) => {
      layouts.push(layouts[CLASS_LAYOUT]);
      return types.push({ ...types[CLASS_LAYOUT], detail }) - 1;
    });
  }

  // Classes and loaders reach the whole program, so they count only if the value alone retains them.
  const scope = new Uint8Array(count);
  for (const { node } of classes.byId.values()) scope[node] = NodeScope.ifOwned;
  for (const node of trackedNodes) {
    // The `Class` of a primitive type is dumped as an instance.
    if (extendsClass(layouts[layout[node]], CLASS_LOADER) || layouts[layout[node]].name === CLASS)
      scope[node] = NodeScope.ifOwned;
  }
  const superclasses = layouts.map(({ classChain }) => classChain.slice(1).map(({ name }) => name));
  return { type: layout, types, scope, getSuperclasses: (node) => superclasses[layout[node]] };
}
