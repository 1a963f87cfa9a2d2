import { allocateScratchIntegers } from "../../collections/scratch.js";
import type { SpanningTree } from "../spanning-tree.js";

export interface SharingFlags {
  /** 1 for each non-tree edge that would retain its target without the tree edge. */
  readonly isRetaining: Uint8Array;
  /** 1 for each target of such an edge. */
  readonly isShared: Uint8Array;
}

/** Distinguishes additional retainers from back edges, such as a child's reference to its parent. */
export function findSharing({ count, parent, label, nonTreeEdges }: SpanningTree, dominator: Int32Array): SharingFlags {
  const isRetaining = new Uint8Array(nonTreeEdges.count);
  const isShared = new Uint8Array(count);
  if (nonTreeEdges.count === 0) return { isRetaining, isShared };

  // Assigns each node a preorder interval that covers exactly the nodes that it dominates.
  const span = allocateScratchIntegers(count).fill(1);
  for (let ordinal = count - 1; ordinal > 0; ordinal--) span[dominator[ordinal]] += span[ordinal];
  const first = allocateScratchIntegers(count);
  const end = span;
  end[0] = 1;
  for (let ordinal = 1; ordinal < count; ordinal++) {
    first[ordinal] = end[dominator[ordinal]];
    end[dominator[ordinal]] += span[ordinal];
    end[ordinal] = first[ordinal] + 1;
  }

  for (let edge = 0; edge < nonTreeEdges.count; edge++) {
    const from = nonTreeEdges.from[edge];
    const to = nonTreeEdges.to[edge];
    const isBackEdge = first[from] >= first[to] && first[from] < end[to];
    const repeatsMember = from === parent[to] && nonTreeEdges.label[edge] === label[to];
    if (!isBackEdge && !repeatsMember) isRetaining[edge] = isShared[to] = 1;
  }
  return { isRetaining, isShared };
}
