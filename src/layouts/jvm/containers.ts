import { ceilToPowerOfTwo } from "../power-of-two.js";
import type { ClassLookup } from "./class-library.js";
import { createFieldlessInfo } from "./java-class.js";
import { createTrieContainer } from "./scala/trie.js";
import { createVectorContainer } from "./scala/vector.js";
import type { ContainerType } from "./types.js";
import { computeArraySize, computeReferenceArraySize, type Vm } from "./vm.js";

export const LIST_CHOICES = [
  "ArrayList",
  "LinkedList",
  "Object[]",
  "scala.List",
  "scala.Vector",
  "scala.mutable.ArrayBuffer",
] as const;
export const MAP_CHOICES = [
  "HashMap",
  "LinkedHashMap",
  "TreeMap",
  "scala.mutable.HashMap",
  "scala.immutable.Map",
] as const;

export type ListChoice = (typeof LIST_CHOICES)[number];
export type MapChoice = (typeof MAP_CHOICES)[number];
type SetName = "HashSet" | "scala.mutable.HashSet" | "scala.immutable.Set";
export type ContainerTypes = Record<ListChoice | MapChoice | SetName | "parsedList", ContainerType>;

const EMPTY_ELEMENTS = Symbol("ArrayList.DEFAULTCAPACITY_EMPTY_ELEMENTDATA");
const PRESENT = Symbol("HashSet.PRESENT");
const NIL = Symbol("Nil");

/** From java/util/ArrayList.java. */
const INITIAL_LIST_CAPACITY = 10;
/** From scala/collection/mutable/ArrayBuffer.scala. */
const INITIAL_BUFFER_CAPACITY = 16;
/** From Jackson's UntypedObjectDeserializerNR.java. */
const PARSED_EMPTY_LIST_CAPACITY = 2;
/** The next three constants are equal in java/util/HashMap.java and scala/collection/mutable/HashMap.scala. */
const INITIAL_TABLE_CAPACITY = 16;
const MAX_TABLE_CAPACITY = 2 ** 30;
const LOAD_FACTOR = 0.75;
const MUTABLE_PACKAGE = "scala.collection.mutable";

function computeListCapacity(length: number): number {
  let capacity = INITIAL_LIST_CAPACITY;
  while (capacity < length) capacity += Math.floor(capacity / 2);
  return capacity;
}

function computeTableCapacity(entryCount: number): number {
  return Math.min(MAX_TABLE_CAPACITY, ceilToPowerOfTwo(entryCount / LOAD_FACTOR, INITIAL_TABLE_CAPACITY));
}

export function createArrayContainer(vm: Vm, elementName: string, elementBytes: number): ContainerType {
  return {
    name: `${elementName}[]`,
    info: createFieldlessInfo(computeArraySize(vm, elementBytes, 0)),
    computeSize: (length) => computeArraySize(vm, elementBytes, length),
  };
}

/** Sizes each container as it is after default construction and `length` single insertions. */
export function createContainerTypes(vm: Vm, getClass: ClassLookup): ContainerTypes {
  const getInstanceSize = (name: string): number => getClass(name).instanceBytes;
  const computeJavaTableSize = (entryCount: number): number =>
    entryCount === 0 ? 0 : computeReferenceArraySize(vm, computeTableCapacity(entryCount));
  // Scala allocates the table in the constructor, and resizes it one entry earlier than Java.
  const computeScalaTableSize = (entryCount: number): number =>
    computeReferenceArraySize(vm, computeTableCapacity(entryCount + 1));

  function createCollection(className: string, computeContentSize: ContainerType["computeSize"]): ContainerType {
    const { name, info, instanceBytes } = getClass(className);
    return { name, info, computeSize: (length, pool) => instanceBytes + computeContentSize(length, pool) };
  }

  /** @param nodeName The nested class that has one instance per member. */
  function createNodeBased(
    className: string,
    nodeName: string,
    computeTableSize: (length: number) => number,
  ): ContainerType {
    const nodeBytes = getInstanceSize(`${className}$${nodeName}`);
    return createCollection(className, (length) => length * nodeBytes + computeTableSize(length));
  }

  const hashMap = createNodeBased("java.util.HashMap", "Node", computeJavaTableSize);
  const presentBytes = getInstanceSize("java.lang.Object");
  const consClass = getClass("scala.collection.immutable.$colon$colon");
  const nilBytes = getInstanceSize("scala.collection.immutable.Nil$");
  return {
    ArrayList: createCollection("java.util.ArrayList", (length, pool) =>
      length === 0
        ? pool.claimBytes(EMPTY_ELEMENTS, computeReferenceArraySize(vm, 0))
        : computeReferenceArraySize(vm, computeListCapacity(length)),
    ),
    // Jackson presizes an empty list, which therefore does not use the shared empty array.
    parsedList: createCollection("java.util.ArrayList", (length) =>
      computeReferenceArraySize(vm, length === 0 ? PARSED_EMPTY_LIST_CAPACITY : computeListCapacity(length)),
    ),
    LinkedList: createNodeBased("java.util.LinkedList", "Node", () => 0),
    "Object[]": createArrayContainer(vm, "java.lang.Object", vm.referenceBytes),
    HashSet: createCollection(
      "java.util.HashSet",
      (length, pool) => hashMap.computeSize(length, pool) + (length === 0 ? 0 : pool.claimBytes(PRESENT, presentBytes)),
    ),
    HashMap: hashMap,
    LinkedHashMap: createNodeBased("java.util.LinkedHashMap", "Entry", computeJavaTableSize),
    TreeMap: createNodeBased("java.util.TreeMap", "Entry", () => 0),
    "scala.mutable.HashMap": createNodeBased(`${MUTABLE_PACKAGE}.HashMap`, "Node", computeScalaTableSize),
    "scala.mutable.HashSet": createNodeBased(`${MUTABLE_PACKAGE}.HashSet`, "Node", computeScalaTableSize),
    "scala.mutable.ArrayBuffer": createCollection(`${MUTABLE_PACKAGE}.ArrayBuffer`, (length) =>
      computeReferenceArraySize(vm, ceilToPowerOfTwo(length, INITIAL_BUFFER_CAPACITY)),
    ),
    "scala.immutable.Map": createTrieContainer(vm, getClass, "Map"),
    "scala.immutable.Set": createTrieContainer(vm, getClass, "Set"),
    "scala.Vector": createVectorContainer(vm, getClass),
    "scala.List": {
      name: "scala.collection.immutable.List",
      info: consClass.info,
      computeSize: (length, pool) => length * consClass.instanceBytes + pool.claimBytes(NIL, nilBytes),
    },
  };
}
