// Labels for the fields of Java and Scala collections, so that the path of an entry is `map[*]`.

import { EdgeStrength } from "../../graph/heap-graph.js";
import { INNER, MAP_KEY, MAP_VALUE, SET_MEMBER } from "../../graph/labels.js";

export interface FieldRule {
  /** Absent if the field is labelled with its own name. */
  readonly label?: number;
  readonly edgeStrength: number;
}

const RULES = {
  inner: { label: INNER, edgeStrength: EdgeStrength.strong },
  /** A redundant reference to the collection's internal nodes. */
  back: { label: INNER, edgeStrength: EdgeStrength.secondary },
  key: { label: MAP_KEY, edgeStrength: EdgeStrength.strong },
  value: { label: MAP_VALUE, edgeStrength: EdgeStrength.strong },
  item: { label: SET_MEMBER, edgeStrength: EdgeStrength.strong },
  weak: { edgeStrength: EdgeStrength.weak },
} as const;

const DEFAULT_RULE: FieldRule = { edgeStrength: EdgeStrength.strong };

type FieldsByRule = Partial<Record<keyof typeof RULES, string>>;

const ENTRY: FieldsByRule = { key: "key", value: "value val", inner: "next" };
const TABLE: FieldsByRule = { inner: "table", back: "keySet values entrySet" };
const SMALL_MAP: FieldsByRule = { key: "key1 key2 key3 key4", value: "value1 value2 value3 value4" };

const CLASSES: ReadonlyMap<string, FieldsByRule> = new Map([
  ["java.lang.ClassValue$ClassValueMap", { back: "cacheArray" }],
  ["java.lang.ThreadLocal$ThreadLocalMap", TABLE],
  ["java.lang.ThreadLocal$ThreadLocalMap$Entry", ENTRY],
  ["java.lang.ref.Reference", { weak: "referent discovered" }],
  ["java.lang.String", { inner: "value" }],
  ["java.lang.AbstractStringBuilder", { inner: "value" }],
  ["java.util.AbstractMap", TABLE],
  ["java.util.ArrayDeque", { inner: "elements" }],
  ["java.util.ArrayList", { inner: "elementData" }],
  ["java.util.Arrays$ArrayList", { inner: "a" }],
  ["java.util.Collections$SetFromMap", { inner: "m", back: "s" }],
  ["java.util.Collections$SynchronizedCollection", { inner: "c" }],
  ["java.util.Collections$SynchronizedList", { back: "list" }],
  ["java.util.Collections$SynchronizedMap", { ...TABLE, inner: "m" }],
  ["java.util.Collections$UnmodifiableCollection", { inner: "c" }],
  ["java.util.Collections$UnmodifiableList", { back: "list" }],
  ["java.util.Collections$UnmodifiableMap", { ...TABLE, inner: "m" }],
  ["java.util.HashMap", TABLE],
  ["java.util.HashMap$Entry", ENTRY],
  ["java.util.HashMap$Node", ENTRY],
  ["java.util.HashMap$TreeNode", { back: "parent left right prev" }],
  ["java.util.HashSet", { inner: "map" }],
  ["java.util.Hashtable", TABLE],
  ["java.util.Hashtable$Entry", ENTRY],
  ["java.util.IdentityHashMap", TABLE],
  ["java.util.ImmutableCollections$ListN", { inner: "elements" }],
  ["java.util.ImmutableCollections$MapN", TABLE],
  ["java.util.ImmutableCollections$SetN", { inner: "elements" }],
  ["java.util.LinkedHashMap", { back: "head tail header" }],
  ["java.util.LinkedHashMap$Entry", { back: "before after" }],
  ["java.util.LinkedList", { inner: "first", back: "last" }],
  ["java.util.LinkedList$Node", { item: "item", inner: "next", back: "prev" }],
  ["java.util.PriorityQueue", { inner: "queue" }],
  ["java.util.TreeMap", { inner: "root" }],
  ["java.util.TreeMap$Entry", { ...ENTRY, inner: "left right", back: "parent" }],
  ["java.util.TreeSet", { inner: "m" }],
  ["java.util.Vector", { inner: "elementData" }],
  ["java.util.WeakHashMap", TABLE],
  ["java.util.WeakHashMap$Entry", ENTRY],
  ["java.util.concurrent.ConcurrentHashMap", TABLE],
  ["java.util.concurrent.ConcurrentHashMap$Node", ENTRY],
  ["java.util.concurrent.ConcurrentHashMap$TreeBin", { inner: "first", back: "root" }],
  ["java.util.concurrent.ConcurrentHashMap$TreeNode", { back: "parent left right prev" }],
  ["java.util.concurrent.ConcurrentLinkedQueue", { inner: "head", back: "tail" }],
  ["java.util.concurrent.ConcurrentLinkedQueue$Node", { item: "item", inner: "next" }],
  ["java.util.concurrent.ConcurrentSkipListMap", { ...TABLE, inner: "head" }],
  ["java.util.concurrent.ConcurrentSkipListMap$Index", { inner: "node down right" }],
  ["java.util.concurrent.ConcurrentSkipListMap$Node", ENTRY],
  ["java.util.concurrent.CopyOnWriteArrayList", { inner: "array" }],
  ["java.util.concurrent.LinkedBlockingQueue", { inner: "head", back: "last" }],
  ["java.util.concurrent.LinkedBlockingQueue$Node", { item: "item", inner: "next" }],
  ["scala.collection.immutable.$colon$colon", { item: "head", inner: "next tl" }],
  ["scala.collection.immutable.BitmapIndexedMapNode", { inner: "content originalHashes" }],
  ["scala.collection.immutable.BitmapIndexedSetNode", { inner: "content originalHashes" }],
  ["scala.collection.immutable.HashMap", { inner: "rootNode" }],
  ["scala.collection.immutable.HashMap$HashMap1", { key: "key", value: "value", back: "kv kvOrNull" }],
  ["scala.collection.immutable.HashMap$HashTrieMap", { inner: "elems elems0" }],
  ...[1, 2, 3, 4].map((size): [string, FieldsByRule] => [`scala.collection.immutable.Map$Map${size}`, SMALL_MAP]),
  ["scala.collection.immutable.HashSet", { inner: "rootNode" }],
  ["scala.collection.mutable.ArrayBuffer", { inner: "array" }],
  ["scala.collection.mutable.HashMap", { inner: "table" }],
  ["scala.collection.mutable.HashMap$Node", { key: "_key", value: "_value", inner: "_next" }],
  ["scala.collection.mutable.HashSet", { inner: "table" }],
  ["scala.collection.mutable.HashSet$Node", { item: "_key", inner: "_next" }],
  ["scala.collection.mutable.ListBuffer", { inner: "first", back: "last0" }],
]);

/** Classes whose backing array is not a list. The labels repeat across its elements. */
export const ARRAY_LABELS: ReadonlyMap<string, readonly number[]> = new Map([
  ["java.util.IdentityHashMap", [MAP_KEY, MAP_VALUE]],
  ["java.util.ImmutableCollections$MapN", [MAP_KEY, MAP_VALUE]],
  ["java.util.ImmutableCollections$SetN", [SET_MEMBER]],
  ["scala.collection.immutable.BitmapIndexedMapNode", [MAP_KEY, MAP_VALUE]],
  ["scala.collection.immutable.BitmapIndexedSetNode", [SET_MEMBER]],
]);

export function getFieldRule(className: string, fieldName: string): FieldRule {
  const rules = CLASSES.get(className);
  if (rules === undefined) return DEFAULT_RULE;
  // Scala prefixes a private field with its class name if an inner class uses it.
  const name = fieldName.replace(/^scala\$.*\$\$/, "");
  const match = Object.entries(rules).find(([, names]) => names.split(" ").includes(name));
  return match ? RULES[match[0] as keyof typeof RULES] : DEFAULT_RULE;
}

/** Whether an array element of this class is an internal node of a collection, as opposed to a member. */
export function isCollectionNode(className: string): boolean {
  return CLASSES.has(className) && /(?:Node|Entry|TreeBin|HashMap1|HashTrieMap)$/.test(className);
}
