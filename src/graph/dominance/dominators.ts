import { allocateScratchIntegers } from "../../collections/scratch.js";
import type { SpanningTree } from "../spanning-tree.js";
import { type EdgeLists, reduceGraph } from "./reduced-graph.js";

/** Returns the immediate dominator of each node, or -1 for the root. */
export function computeDominators(tree: SpanningTree): Int32Array {
  if (tree.nonTreeEdges.count === 0) return tree.parent;
  const { ordinals, successors, predecessors } = reduceGraph(tree);
  const order = computePreorder(successors);
  const byRank = runLengauerTarjan(order, predecessors);
  const dominator = tree.parent.slice(0, tree.count);
  for (let rank = 1; rank < ordinals.length; rank++) {
    dominator[ordinals[order.nodeByRank[rank]]] = ordinals[order.nodeByRank[byRank[rank]]];
  }
  return dominator;
}

/** A rank is a position in depth-first preorder. */
interface Preorder {
  readonly nodeByRank: Int32Array;
  readonly rankByNode: Int32Array;
  readonly parentRank: Int32Array;
}

function computePreorder({ first, next, neighbour }: EdgeLists): Preorder {
  const size = first.length;
  const nodeByRank = allocateScratchIntegers(size);
  const rankByNode = allocateScratchIntegers(size).fill(-1);
  const parentRank = allocateScratchIntegers(size);
  const nextEdge = first.slice();
  rankByNode[0] = 0;
  parentRank[0] = -1;
  for (let rank = 0, ranked = 1; rank >= 0;) {
    const node = nodeByRank[rank];
    const edge = nextEdge[node];
    if (edge === 0) {
      rank = parentRank[rank];
      continue;
    }
    nextEdge[node] = next[edge];
    const target = neighbour[edge];
    if (rankByNode[target] >= 0) continue;
    parentRank[ranked] = rank;
    nodeByRank[ranked] = target;
    rank = rankByNode[target] = ranked++;
  }
  return { nodeByRank, rankByNode, parentRank };
}

/** Lengauer and Tarjan, "A fast algorithm for finding dominators in a flowgraph" (1979), with path compression. */
function runLengauerTarjan(
  { nodeByRank, rankByNode, parentRank }: Preorder,
  { first, next, neighbour }: EdgeLists,
): Int32Array {
  const size = nodeByRank.length;
  const semi = allocateScratchIntegers(size);
  for (let rank = 0; rank < size; rank++) semi[rank] = rank;
  const best = semi.slice();
  const ancestor = allocateScratchIntegers(size).fill(-1);
  const bucketHeads = ancestor.slice();
  const bucketNext = allocateScratchIntegers(size);
  const dominator = allocateScratchIntegers(size);
  const stack = allocateScratchIntegers(size);

  const evaluate = (rank: number): number => {
    if (ancestor[rank] < 0) return rank;
    let depth = 0;
    for (let current = rank; ancestor[ancestor[current]] >= 0; current = ancestor[current]) stack[depth++] = current;
    while (depth > 0) {
      const current = stack[--depth];
      const forestParent = ancestor[current];
      if (semi[best[forestParent]] < semi[best[current]]) best[current] = best[forestParent];
      ancestor[current] = ancestor[forestParent];
    }
    return best[rank];
  };

  for (let rank = size - 1; rank > 0; rank--) {
    const node = nodeByRank[rank];
    for (let edge = first[node]; edge !== 0; edge = next[edge]) {
      const from = rankByNode[neighbour[edge]];
      // A predecessor of lower rank, such as the parent, is not in the forest yet.
      const candidate = from <= rank ? from : semi[evaluate(from)];
      if (candidate < semi[rank]) semi[rank] = candidate;
    }
    bucketNext[rank] = bucketHeads[semi[rank]];
    bucketHeads[semi[rank]] = rank;
    const parent = parentRank[rank];
    ancestor[rank] = parent;
    for (let member = bucketHeads[parent]; member >= 0; member = bucketNext[member]) {
      const lowest = evaluate(member);
      dominator[member] = semi[lowest] < semi[member] ? lowest : parent;
    }
    bucketHeads[parent] = -1;
  }
  for (let rank = 1; rank < size; rank++) {
    if (dominator[rank] !== semi[rank]) dominator[rank] = dominator[dominator[rank]];
  }
  return dominator;
}
