import { allocateScratchIntegers } from "../../collections/scratch.js";
import type { SpanningTree } from "../spanning-tree.js";

/** Adjacency lists, each terminated by edge 0. An edge is in the lists of both its source and its target. */
export interface EdgeLists {
  readonly first: Int32Array;
  readonly next: Int32Array;
  /** The node at each edge's other end. */
  readonly neighbour: Int32Array;
}

/** The ancestors of both ends of each non-tree edge, renumbered. Any other node is dominated by its parent. */
export interface ReducedGraph {
  /** The spanning tree's ordinal for each node. */
  readonly ordinals: Int32Array;
  readonly successors: EdgeLists;
  readonly predecessors: EdgeLists;
}

export function reduceGraph(tree: SpanningTree): ReducedGraph {
  const { count, parent, nonTreeEdges } = tree;
  const reducedIndexes = allocateScratchIntegers(count);
  const crossEdges = findCrossEdges(tree);
  reducedIndexes[0] = 1;
  const size =
    1 +
    markAncestors(parent, nonTreeEdges.from, crossEdges, reducedIndexes) +
    markAncestors(parent, nonTreeEdges.to, crossEdges, reducedIndexes);
  reducedIndexes[0] = 0;

  // A tree edge has the index of its target node.
  const ordinals = allocateScratchIntegers(size);
  const from = allocateScratchIntegers(size + crossEdges.length);
  const to = allocateScratchIntegers(from.length);
  for (let ordinal = 1, node = 1; node < size; ordinal++) {
    if (reducedIndexes[ordinal] === 0) continue;
    from[node] = reducedIndexes[parent[ordinal]];
    to[node] = node;
    ordinals[node] = ordinal;
    reducedIndexes[ordinal] = node++;
  }
  for (let index = 0; index < crossEdges.length; index++) {
    from[size + index] = reducedIndexes[nonTreeEdges.from[crossEdges[index]]];
    to[size + index] = reducedIndexes[nonTreeEdges.to[crossEdges[index]]];
  }
  return { ordinals, successors: buildEdgeLists(size, from, to), predecessors: buildEdgeLists(size, to, from) };
}

function findCrossEdges({ parent, nonTreeEdges: { count, from, to } }: SpanningTree): Int32Array {
  const crossEdges = allocateScratchIntegers(count);
  let length = 0;
  for (let edge = 0; edge < count; edge++) {
    if (to[edge] !== 0 && to[edge] !== from[edge] && parent[to[edge]] !== from[edge]) crossEdges[length++] = edge;
  }
  return crossEdges.subarray(0, length);
}

/** Marks one end of each of `edges`, and its ancestors. Returns the number of newly marked nodes. */
function markAncestors(parent: Int32Array, ends: Int32Array, edges: Int32Array, marks: Int32Array): number {
  let marked = 0;
  for (let index = 0; index < edges.length; index++) {
    for (let node = ends[edges[index]]; marks[node] === 0; node = parent[node]) {
      marks[node] = 1;
      marked++;
    }
  }
  return marked;
}

function buildEdgeLists(size: number, owner: Int32Array, neighbour: Int32Array): EdgeLists {
  const [first, next] = [allocateScratchIntegers(size), allocateScratchIntegers(owner.length)];
  for (let edge = owner.length - 1; edge > 0; edge--) {
    next[edge] = first[owner[edge]];
    first[owner[edge]] = edge;
  }
  return { first, next, neighbour };
}
