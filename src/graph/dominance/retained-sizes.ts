import { allocateScratchBuffer } from "../../collections/scratch.js";
import type { SpanningTree } from "../spanning-tree.js";

export interface Dominance {
  readonly dominator: Int32Array;
  /** The retained size of each node. */
  readonly retained: Float64Array;
}

/** @param isFreed Returns false for a node that is retained from outside the tree, which is then excluded. */
export function computeRetainedSizes(
  { count, selfBytes }: SpanningTree,
  dominator: Int32Array,
  isFreed?: (ordinal: number) => boolean,
): Float64Array {
  const retained = new Float64Array(allocateScratchBuffer(count * Float64Array.BYTES_PER_ELEMENT));
  retained.set(selfBytes.subarray(0, count));
  // A dominator is an ancestor in any spanning tree, so it has the lower ordinal.
  for (let ordinal = count - 1; ordinal > 0; ordinal--) {
    if (isFreed === undefined || isFreed(ordinal)) retained[dominator[ordinal]] += retained[ordinal];
  }
  return retained;
}
