import type { Labels } from "./labels.js";
import type { NodeType } from "./spanning-tree.js";
import type { AnalysisTask } from "./task.js";
import type { WasteLog } from "./waste-log.js";

/** The strength with which an edge retains its target. */
export enum EdgeStrength {
  strong = 0,
  /** Strong, but redundant for paths: a backing store's duplicate of a field edge, or a list's `prev`. */
  secondary = 1,
  /** An edge to or from a hidden class, which counts towards a value only if nothing else uses it. */
  shape = 2,
  /** An edge to a prototype or to code. */
  program = 3,
  /** A local variable or a handle. It determines the target's path only if no stronger edge reaches it. */
  local = 4,
  // From here on, an edge alone does not retain its target.
  soft = 5,
  weak = 6,
  /** The two edges to a WeakMap's value, which is retained only while both the key and the table are. */
  fromKey = 7,
  fromTable = 8,
}

/** Whether a node can be part of a value. */
export enum NodeScope {
  data = 0,
  /** Only if nothing outside the value retains it. */
  ifOwned = 1,
  program = 2,
}

/** The GC roots are the edges of this node. An edge to it represents null. */
export const GC_ROOT = 0;

/** Node and edge indexes are stored in 32-bit columns. */
export const MAX_NODES_OR_EDGES: number = 2 ** 31 - 2;

export interface HeapType extends NodeType {
  /** Whether `className` can select it. Each such type has instances. */
  readonly isClass?: boolean;
}

/** A node at which paths start: a global object, a module's scope, a class with static fields, or a thread. */
export interface NamedRoot {
  readonly node: number;
  readonly label: number;
  /** The node of an earlier named root under which this one is listed. */
  readonly parentRoot?: number;
  /** If `label` is that of a group, such as a thread pool, the path segment of this member alone. */
  readonly memberName?: string | undefined;
}

export interface UnseenNodes {
  readonly what: string;
  readonly nodes: Int32Array;
  /** Further occurrences whose nodes are unknown, any of which may be in a selection. */
  readonly unlocatedCount?: number;
}

/** A heap in compressed sparse row form, from a dump or from a live value. */
export interface HeapGraph {
  readonly count: number;
  readonly type: Int32Array;
  readonly selfBytes: Float64Array | Uint32Array;
  /** The number of values that each node represents. Absent means one each. */
  readonly weight?: Float64Array | undefined;
  /** Whether `weight` is extrapolated from a sample. */
  readonly isSampled?: boolean;
  readonly scope: Uint8Array;
  /** The edges of node n are `firstEdge[n]` up to `firstEdge[n + 1]`. */
  readonly firstEdge: Int32Array;
  readonly target: Int32Array;
  readonly label: Int32Array;
  readonly edgeStrength: Uint8Array;
  /** For each `fromKey` edge the table, and for each `fromTable` edge the key. */
  readonly ephemeronPartners: ReadonlyMap<number, number>;
  readonly types: readonly HeapType[];
  readonly labels: Labels;
  /** Nodes that retain memory which the graph does not include. */
  readonly unseen: readonly UnseenNodes[];
  /** The off-heap bytes of the nodes that own any. */
  readonly nativeBytes?: ReadonlyMap<number, number>;
  /** The name of the JVM layout that gave the sizes. */
  readonly vm?: string;
  /** Whether the dump is truncated. */
  readonly isPartial: boolean;
  /** Their order is independent of the dump's, so that paths are stable between dumps. */
  readonly namedRoots: readonly NamedRoot[];
  /** Returns the path segment for one edge of a collection, such as `[17]`. */
  getMemberName(owner: number, edge: number): string | undefined;
  /** Returns the names of a node's superclasses. Nodes of one class get the same array. */
  getSuperclasses(node: number): readonly string[];
  findWaste(): WasteLog | Promise<WasteLog>;
  /** Reads from the file the data that earlier `getMemberName` calls lacked. Resolves to false if there was none. */
  readMissingNames?(): Promise<boolean>;
}

/** Adds a label that is not a property name, such as a module or a root kind. */
export function addSyntheticLabel(labels: Labels, name: string): number {
  return labels.all.push({ text: `.${name}`, role: "field" }) - 1;
}

/** Returns a memoized `addSyntheticLabel`. */
export function createLabelInterner(labels: Labels): (name: string) => number {
  const labelsByName = new Map<string, number>();
  return (name) => labelsByName.getOrInsertComputed(name, () => addSyntheticLabel(labels, name));
}

/** Calls `use` repeatedly, until each member name that it requests has been read. */
export function* retryWithNames<Result>(graph: HeapGraph, use: () => Result): AnalysisTask<Result> {
  let result = use();
  while (yield graph.readMissingNames?.()) result = use();
  return result;
}

/** Returns the number of strong edges to each node, capped at 2. */
export function countRetainers({ count, firstEdge, target, edgeStrength }: HeapGraph): Uint8Array {
  const counts = new Uint8Array(count);
  for (let edge = 0, end = firstEdge[count]; edge < end; edge++) {
    if (edgeStrength[edge] === EdgeStrength.strong && counts[target[edge]] < 2) counts[target[edge]]++;
  }
  return counts;
}
