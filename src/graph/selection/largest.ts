import { formatFullType, type Instance } from "../../report/report.js";
import { computeRetainedSizes } from "../dominance/retained-sizes.js";
import type { SpanningTree } from "../spanning-tree.js";
import { MAX_ROW_BYTES } from "../traversal/collection-row.js";
import { Reachability } from "../traversal/retention.js";
import { MERGED } from "../traversal/shortest-path-traversal.js";

const MAX_INSTANCES = 10;

/**
 * Returns the selected values with the largest retained sizes, each with its graph node instead of a path.
 * @param tree Has the selected values as the children of its root.
 * @param nodes The graph node of each ordinal.
 */
export function findLargest(
  tree: SpanningTree,
  nodes: Int32Array,
  dominator: Int32Array,
  reachability: Uint8Array,
): (Omit<Instance, "path"> & { node: number })[] {
  const { count, parent, type, types } = tree;
  const isFreed = (ordinal: number): boolean =>
    nodes[ordinal] === MERGED || reachability[nodes[ordinal]] !== Reachability.survives;
  const freed = computeRetainedSizes(tree, dominator, isFreed);
  // The sizes of merged values are not known one by one, so no value is listed that one of them might exceed.
  const hasMerged = nodes.subarray(0, count).some((node, ordinal) => node === MERGED && parent[ordinal] === 0);
  const largest: number[] = [];
  for (let ordinal = 1, minBytes = hasMerged ? MAX_ROW_BYTES : 0; ordinal < count; ordinal++) {
    if (parent[ordinal] !== 0 || nodes[ordinal] === MERGED || freed[ordinal] <= minBytes) continue;
    largest.push(ordinal);
    largest.sort((a, b) => freed[b] - freed[a]).splice(MAX_INSTANCES);
    if (largest.length === MAX_INSTANCES) minBytes = freed[largest[MAX_INSTANCES - 1]];
  }
  return largest.map((ordinal) => {
    const { name, detail } = types[type[ordinal]];
    return { node: nodes[ordinal], type: formatFullType({ type: name, detail }), bytes: freed[ordinal] };
  });
}
