import { EdgeStrength, type HeapGraph, NodeScope } from "../heap-graph.js";
import { Reachability } from "./retention.js";

/**
 * What a traversal does with an edge. A deferred edge is followed only if no stronger edge reaches its target. With
 * `deferAsPart`, the target belongs to the first retainer. With `deferAsShared` and `deferAsLocal`, its retainers share
 * it.
 */
export enum EdgeAction {
  follow = 0,
  deferAsPart = 1,
  deferIfOwned = 2,
  deferAsShared = 3,
  deferAsLocal = 4,
  deferAsSoft = 5,
  deferAsWeak = 6,
  skip = 7,
}

/** Configures the traversal of a value, of its retainers, or of the whole heap. */
export interface TraversalPlan {
  readonly goal: "value" | "retainers" | "heap";
  /** The `EdgeAction` for each edge strength. */
  readonly actions: Uint8Array;
  /** The `Reachability` of each node. Empty for the whole heap. */
  readonly reachability: Uint8Array;
}

/**
 * The state of a node. Until the node is reached, it is the in-degree over the edges to follow, capped at
 * `inDegreeMany`. `unmergeable` is an in-degree that prevents merging.
 */
export enum NodeState {
  inDegreeZero = 0,
  inDegreeOne = 1,
  unmergeable = 15,
  inDegreeMany = 16,
  reached = 254,
  excluded = 255,
}

/** The action for each edge strength, in the traversal of a value, of its retainers and of the whole heap. */
const EDGE_ACTIONS: Readonly<
  Record<EdgeStrength, readonly [value: EdgeAction, retainers: EdgeAction, heap: EdgeAction]>
> = {
  [EdgeStrength.strong]: [EdgeAction.follow, EdgeAction.follow, EdgeAction.follow],
  [EdgeStrength.secondary]: [EdgeAction.deferAsPart, EdgeAction.deferAsPart, EdgeAction.deferAsPart],
  [EdgeStrength.shape]: [EdgeAction.deferIfOwned, EdgeAction.deferAsPart, EdgeAction.deferAsPart],
  [EdgeStrength.program]: [EdgeAction.skip, EdgeAction.deferAsShared, EdgeAction.deferAsShared],
  [EdgeStrength.local]: [EdgeAction.deferAsLocal, EdgeAction.deferAsLocal, EdgeAction.deferAsLocal],
  // Softly and weakly reachable objects still occupy the heap.
  [EdgeStrength.soft]: [EdgeAction.deferAsSoft, EdgeAction.skip, EdgeAction.deferAsSoft],
  [EdgeStrength.weak]: [EdgeAction.skip, EdgeAction.skip, EdgeAction.deferAsWeak],
  // Outside a value, a WeakMap's value is listed under its key, which is usually collected first.
  [EdgeStrength.fromKey]: [EdgeAction.skip, EdgeAction.follow, EdgeAction.follow],
  [EdgeStrength.fromTable]: [EdgeAction.follow, EdgeAction.deferAsPart, EdgeAction.deferAsPart],
};

export function createTraversalPlan(
  goal: TraversalPlan["goal"],
  reachability: Uint8Array = new Uint8Array(0),
): TraversalPlan {
  const column = ["value", "retainers", "heap"].indexOf(goal);
  return { goal, actions: Uint8Array.from(Object.values(EDGE_ACTIONS), (row) => row[column]), reachability };
}

export function createNodeStates(graph: HeapGraph, { goal, actions, reachability }: TraversalPlan): Uint8Array {
  const states = new Uint8Array(graph.count);
  // The search for retainers usually stops early, so counting would cost more than it saves.
  if (goal !== "retainers") countInDegrees(graph, actions, states);
  for (const { nodes } of graph.unseen) for (const node of nodes) states[node] = NodeState.unmergeable;
  for (const node of graph.nativeBytes?.keys() ?? []) states[node] = NodeState.unmergeable;
  if (goal === "value") excludeSharedNodes(graph, reachability, states);
  return states;
}

function countInDegrees(
  { count, firstEdge, target, edgeStrength }: HeapGraph,
  actions: Uint8Array,
  states: Uint8Array,
): void {
  for (let edge = 0, end = firstEdge[count]; edge < end; edge++) {
    if (actions[edgeStrength[edge]] === EdgeAction.follow && states[target[edge]] < NodeState.inDegreeMany)
      states[target[edge]]++;
  }
}

function excludeSharedNodes({ count, scope }: HeapGraph, reachability: Uint8Array, states: Uint8Array): void {
  for (let node = 0; node < count; node++) {
    if (scope[node] === NodeScope.data) continue;
    if (scope[node] === NodeScope.program || reachability[node] === Reachability.survives)
      states[node] = NodeState.excluded;
  }
}
