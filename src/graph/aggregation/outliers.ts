import { allocateScratchIntegers } from "../../collections/scratch.js";
import { encodeRoles, LabelRole, type SpanningTree } from "../spanning-tree.js";

export const OUTLIER_FRACTION = 0.02;
export const OUTLIER_SIBLING_RATIO = 5;
/** Up to this many large members are compared only with the small members, and not with each other. */
const MAX_JOINT_OUTLIERS = 10;

interface CollectionTotals {
  readonly label: number;
  readonly large: number[];
  count: number;
  bytes: number;
}

/** Finds the members that get their own row: a large fraction of the total, and far larger than their siblings. */
export function findOutliers(tree: SpanningTree, retained: Float64Array): Set<number> {
  const roles = encodeRoles(tree.labels);
  const large = findLargeMembers(tree, roles, retained);
  if (large.length === 0) return new Set();
  return new Set(sumCollections(tree, roles, retained, large).flatMap((item) => selectOutliers(item, retained)));
}

function findLargeMembers({ count, label, weight }: SpanningTree, roles: Uint8Array, retained: Float64Array): number[] {
  const large: number[] = [];
  const minBytes = retained[0] * OUTLIER_FRACTION;
  for (let ordinal = 1; ordinal < count; ordinal++) {
    if (retained[ordinal] < minBytes || roles[label[ordinal]] !== LabelRole.member) continue;
    // A sampled or merged node represents `weight` members.
    if (retained[ordinal] / (weight?.[ordinal] ?? 1) >= minBytes) large.push(ordinal);
  }
  return large;
}

/** Sums the collections that contain the `large` members. A Map's keys and its values are separate collections. */
function sumCollections(
  tree: SpanningTree,
  roles: Uint8Array,
  retained: Float64Array,
  large: number[],
): CollectionTotals[] {
  const { count, parent, label, weight, isAllVisited } = tree;
  const byOwner: CollectionTotals[][] = [[]];
  /** The index in `byOwner`, for each owner and its inner nodes. */
  const ownerIndexes = allocateScratchIntegers(count);
  for (const member of large) {
    let owner = parent[member];
    while (owner > 0 && roles[label[owner]] === LabelRole.inner) owner = parent[owner];
    ownerIndexes[owner] ||= byOwner.push([]) - 1;
    const owned = byOwner[ownerIndexes[owner]];
    const existing = owned.find((collection) => collection.label === label[member]);
    if (existing) existing.large.push(member);
    else owned.push({ label: label[member], large: [member], count: 0, bytes: 0 });
  }
  for (let ordinal = 1; ordinal < count; ordinal++) {
    const owner = ownerIndexes[parent[ordinal]];
    if (owner === 0) continue;
    if (roles[label[ordinal]] === LabelRole.inner) ownerIndexes[ordinal] = owner;
    for (const collection of byOwner[owner]) {
      if (collection.label !== label[ordinal]) continue;
      collection.count += weight && isAllVisited ? weight[ordinal] : 1;
      collection.bytes += retained[ordinal];
    }
  }
  return byOwner.flat();
}

function selectOutliers({ large, count, bytes }: CollectionTotals, retained: Float64Array): number[] {
  const areJointCandidates = large.length <= MAX_JOINT_OUTLIERS && large.length < count;
  return large.filter((member) => {
    const excluded = areJointCandidates ? large : [member];
    const siblingBytes = excluded.reduce((rest, item) => rest - retained[item], bytes);
    return exceedsSiblings(retained[member], count - excluded.length, siblingBytes);
  });
}

/** Whether a member of `bytes` is far larger than the mean of its siblings. */
export function exceedsSiblings(bytes: number, siblingCount: number, siblingBytes: number): boolean {
  return siblingCount > 0 && bytes >= (OUTLIER_SIBLING_RATIO * siblingBytes) / siblingCount;
}
