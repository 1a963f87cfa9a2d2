import { allocateScratchIntegers } from "../../collections/scratch.js";
import type { Dominance } from "../dominance/retained-sizes.js";
import { findSharing } from "../dominance/sharing.js";
import { findLists } from "../linked-lists.js";
import { encodeRoles, LabelRole, type SpanningTree } from "../spanning-tree.js";
import { AggregatedDominatorTree, type GroupTotals } from "./aggregated-dominator-tree.js";
import { GroupAssigner } from "./group-assigner.js";
import { nameByNearestRetainers } from "./naming.js";
import { ROOT_GROUP } from "./path-group-table.js";

export interface PathAggregation {
  readonly tree: AggregatedDominatorTree;
  readonly groupByOrdinal: Int32Array;
}

/** Assigns each node to a path group under its dominator's group. */
export function aggregateByPath(
  spanningTree: SpanningTree,
  dominance: Dominance,
  outliers: ReadonlySet<number>,
  nativeBytes?: ReadonlyMap<number, number>,
): PathAggregation {
  const roles = encodeRoles(spanningTree.labels);
  const assigner = new GroupAssigner(spanningTree, roles, dominance.retained[0]);
  const { table } = assigner;
  const { isRetaining, isShared } = findSharing(spanningTree, dominance.dominator);
  const lists = findLists(spanningTree, roles);
  const groupByOrdinal = assignGroups(spanningTree, roles, dominance, { outliers, isShared, lists }, assigner);
  const { count: edgeCount, from, to, label } = spanningTree.nonTreeEdges;
  for (let edge = 0; edge < edgeCount; edge++) {
    if (isRetaining[edge] === 0 || areInSameList(lists, from[edge], to[edge])) continue;
    assigner.addRetainer(groupByOrdinal[to[edge]], groupByOrdinal[from[edge]], label[edge]);
  }
  table.retainers.releaseIndex();
  const totals = sumGroups(spanningTree, roles, groupByOrdinal, table.count);
  for (const [ordinal, bytes] of nativeBytes ?? []) totals.nativeBytes[groupByOrdinal[ordinal]] += bytes;
  for (const column of [totals.bytes, totals.nativeBytes, totals.objects]) {
    for (let group = table.count - 1; group > ROOT_GROUP; group--) column[table.parent[group]] += column[group];
  }
  assigner.mergeSmallFields(totals.bytes);
  if (spanningTree.hasBestPaths) assigner.joinSplitGroups(totals.values);
  const tree = new AggregatedDominatorTree(table, totals, spanningTree.types, collectSegments(spanningTree, assigner));
  if (!spanningTree.hasBestPaths) nameByNearestRetainers(tree);
  return { tree, groupByOrdinal };
}

/** The properties that exclude a node from the fast path of `assignGroups`. */
interface NodeTraits {
  readonly outliers: ReadonlySet<number>;
  readonly isShared: Uint8Array;
  readonly lists: Int32Array | undefined;
}

function areInSameList(lists: NodeTraits["lists"], a: number, b: number): boolean {
  return lists !== undefined && lists[a] !== 0 && lists[a] === lists[b];
}

function assignGroups(
  spanningTree: SpanningTree,
  roles: Uint8Array,
  { dominator, retained }: Dominance,
  { outliers, isShared, lists }: NodeTraits,
  assigner: GroupAssigner,
): Int32Array {
  const { count, parent, label, type } = spanningTree;
  const groupByOrdinal = allocateScratchIntegers(count);

  /** Returns the group of an earlier node of the same list, if both nodes would be freed together. */
  const findListGroup = (ordinal: number, first: number): number | undefined => {
    if (areInSameList(lists, ordinal, dominator[ordinal])) return groupByOrdinal[dominator[ordinal]];
    const dominatorGroup = groupByOrdinal[dominator[ordinal]];
    if (assigner.isSharedUnder(groupByOrdinal[first], dominatorGroup)) return groupByOrdinal[first];
    const from = groupByOrdinal[parent[ordinal]];
    return areInSameList(lists, ordinal, parent[ordinal]) && assigner.isSharedUnder(from, dominatorGroup)
      ? from
      : undefined;
  };

  const findGroup = (ordinal: number, from: number, dominatorGroup: number, hasOtherRetainer: boolean): number => {
    const edgeLabel = label[ordinal];
    const first = lists?.[ordinal] || ordinal;
    const list = first === ordinal ? undefined : findListGroup(ordinal, first);
    const isLinked = list !== undefined && areInSameList(lists, ordinal, parent[ordinal]);
    if (isLinked) return assigner.getListGroup(list, edgeLabel, type[ordinal]);
    if (list !== undefined)
      return assigner.addRetainer(assigner.getListGroup(list, undefined, type[ordinal]), from, edgeLabel);
    const isSmall = retained[ordinal] < assigner.minNamedBytes;
    const name = !isSmall && outliers.has(ordinal) && spanningTree.getMemberName(ordinal);
    const sharedFrom = hasOtherRetainer ? from : undefined;
    if (name) return assigner.addOutlier(dominatorGroup, sharedFrom, edgeLabel, type[ordinal], name);
    if (hasOtherRetainer) return assigner.getSharedGroup(dominatorGroup, from, edgeLabel, type[ordinal], isSmall);
    return assigner.getOwnedGroup(dominatorGroup, edgeLabel, type[ordinal], isSmall);
  };

  for (let ordinal = 1; ordinal < count; ordinal++) {
    const edgeLabel = label[ordinal];
    const from = groupByOrdinal[parent[ordinal]];
    const dominatorGroup = groupByOrdinal[dominator[ordinal]];
    if (roles[edgeLabel] === LabelRole.inner && from === dominatorGroup) {
      groupByOrdinal[ordinal] = dominatorGroup;
      continue;
    }
    const hasOtherRetainer = from !== dominatorGroup || isShared[ordinal] === 1;
    const isOrdinary = !hasOtherRetainer && retained[ordinal] < assigner.minNamedBytes && !lists?.[ordinal];
    // The most common case skips `findGroup`, for speed.
    const cached = isOrdinary ? assigner.findOwnedGroup(dominatorGroup, edgeLabel, type[ordinal]) : 0;
    groupByOrdinal[ordinal] = cached || findGroup(ordinal, from, dominatorGroup, hasOtherRetainer);
  }
  return groupByOrdinal;
}

/** Sums each group's own nodes, without its descendants. */
function sumGroups(
  spanningTree: SpanningTree,
  roles: Uint8Array,
  groupByOrdinal: Int32Array,
  groupCount: number,
): GroupTotals {
  const { count, parent, label, type, types, selfBytes, weight, isAllVisited } = spanningTree;
  const isObject = new Uint8Array(types.map((item) => (item.isObject ? 1 : 0)));
  const bytes = new Float64Array(groupCount);
  const objects = new Float64Array(groupCount);
  const values = new Float64Array(groupCount);
  for (let ordinal = 0; ordinal < count; ordinal++) {
    const index = groupByOrdinal[ordinal];
    const valueCount = weight ? weight[ordinal] : 1;
    bytes[index] += selfBytes[ordinal];
    objects[index] += isObject[type[ordinal]] * (isAllVisited ? valueCount : 1);
    const isPart =
      ordinal > 0 && roles[label[ordinal]] === LabelRole.inner && groupByOrdinal[parent[ordinal]] === index;
    if (!isPart) values[index] += valueCount;
  }
  return { bytes, nativeBytes: new Float64Array(groupCount), objects, values };
}

/** Labels may reference the value or the dump, so the tree stores only the texts of those in use. */
function collectSegments({ labels }: SpanningTree, { table, memberNames }: GroupAssigner): string[] {
  const isUsed = new Uint8Array(labels.length + memberNames.length);
  table.markSegments(isUsed);
  return labels.map((label, segment) => (isUsed[segment] === 1 ? label.text : "")).concat(memberNames);
}
