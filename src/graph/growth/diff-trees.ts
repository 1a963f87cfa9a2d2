import type { Branch } from "../../report/report.js";
import { OUTLIER_FRACTION, OUTLIER_SIBLING_RATIO } from "../aggregation/outliers.js";
import { ELISION, LIST_SEGMENT } from "../path.js";
import { MIXED_TYPES_SUFFIX, OWN_ROW_FRACTION } from "../trim.js";
import { BranchDiff } from "./branch-diff.js";

export interface ComparedTree {
  readonly tree: Branch;
  /** Whether small branches are omitted, as in a stored Report. */
  readonly isTrimmed: boolean;
}

interface KeyedBranch {
  readonly branch: Branch;
  readonly isLater: boolean;
  readonly key: string;
}

/** One side's children of a branch. */
interface KeyedChildren extends ComparedTree {
  readonly entries: readonly KeyedBranch[];
  readonly byKey: ReadonlyMap<string, KeyedBranch>;
}

const RECURSION_PREFIX = new RegExp(`^${ELISION}\\.?`);
const REMAINDER_KEY = "";
/** A branch counts as absent from the other tree if it is this many times the largest that trimming could have omitted. */
export const OMISSION_MARGIN = 2;

/** Matches the branches of two trees by key. Returns their differences in preorder. */
export function diffTrees(before: ComparedTree, after: ComparedTree): BranchDiff[] {
  const changes: BranchDiff[] = [];
  const addDiff = (parent: BranchDiff | undefined, entries: readonly KeyedBranch[]): BranchDiff => {
    const change = new BranchDiff(parent, entries[0].key, entries[0].branch);
    changes.push(change);
    for (const { branch, isLater } of entries) addTotals(change, branch, isLater);
    change.selfGrowth = change.growth;
    if (change.kind === "other" || entries.every(({ branch }) => branch.children.length === 0)) return change;
    const children = alignChildren(indexChildren(entries, false, before), indexChildren(entries, true, after));
    for (const group of Map.groupBy(children, ({ key }) => key).values())
      change.selfGrowth -= addDiff(change, group).growth;
    return change;
  };
  addDiff(undefined, [
    { branch: after.tree, isLater: true, key: REMAINDER_KEY },
    { branch: before.tree, isLater: false, key: REMAINDER_KEY },
  ]);
  return changes;
}

function addTotals(change: BranchDiff, { bytes, nativeBytes = 0, count, objects }: Branch, isLater: boolean): void {
  change.growth += isLater ? bytes : -bytes;
  change.countGrowth += isLater ? count : -count;
  if (!isLater) return;
  change.bytes += bytes;
  change.nativeBytes += nativeBytes;
  change.count += count;
  change.objects += objects;
}

function indexChildren(
  parents: readonly KeyedBranch[],
  isLater: boolean,
  { tree, isTrimmed }: ComparedTree,
): KeyedChildren {
  const entries: KeyedBranch[] = [];
  for (const parent of parents) {
    if (parent.isLater !== isLater) continue;
    const { branch } = parent;
    // A leaf of a trimmed tree may have omitted children.
    const children =
      isTrimmed && branch.children.length === 0 ? [{ ...branch, kind: "other" as const }] : branch.children;
    for (const child of children)
      if (child.kind !== "self") entries.push({ branch: child, isLater, key: getBranchKey(child) });
  }
  return { tree, isTrimmed, entries, byKey: new Map(entries.map((entry) => [entry.key, entry])) };
}

function getBranchKey({ kind, name, type, detail }: Pick<Branch, "kind" | "name" | "type" | "detail">): string {
  const typeKey = detail?.endsWith(MIXED_TYPES_SUFFIX) ? MIXED_TYPES_SUFFIX : `${type} ${detail}`;
  // A recursive structure has the same key whether or not it was long enough to be detected.
  return kind === "other"
    ? REMAINDER_KEY
    : `${kind} ${name.replace(LIST_SEGMENT, "").replace(RECURSION_PREFIX, "")} ${typeKey}`;
}

/** Returns the entries of `after`, then `before`. An entry that the other side may have aggregated gets the aggregate's key. */
function alignChildren(before: KeyedChildren, after: KeyedChildren): KeyedBranch[] {
  const separate: KeyedBranch[] = [];
  const aggregated: KeyedBranch[] = [];
  for (const side of [after, before]) {
    const other = side === after ? before : after;
    const smallestBytes = other.entries.reduce((min, { branch }) => Math.min(min, branch.bytes), Infinity);
    for (const entry of side.entries) {
      const key = other.byKey.has(entry.key) ? undefined : findAggregateKey(entry.branch, other, smallestBytes);
      if (key === undefined) separate.push(entry);
      else aggregated.push({ ...entry, key });
    }
  }
  return [...separate, ...aggregated];
}

function findAggregateKey(branch: Branch, { tree, byKey }: KeyedChildren, smallestBytes: number): string | undefined {
  const matchAggregate = (key: string, getMaxMemberBytes: (aggregate: Branch) => number): string | undefined => {
    const aggregate = byKey.get(key)?.branch;
    return aggregate && branch.bytes < OMISSION_MARGIN * Math.min(aggregate.bytes, getMaxMemberBytes(aggregate))
      ? key
      : undefined;
  };
  const getMaxNonOutlierBytes = ({ bytes, count }: Branch): number =>
    Math.max(OUTLIER_FRACTION * tree.bytes, (OUTLIER_SIBLING_RATIO * bytes) / count);
  if (byKey.size === 0) return undefined;
  const { kind, name, type, detail } = branch;
  return (
    matchAggregate(getBranchKey({ kind, name: "[*]", type, detail }), getMaxNonOutlierBytes) ??
    matchAggregate(
      getBranchKey({ kind, name, type, detail: MIXED_TYPES_SUFFIX }),
      () => OWN_ROW_FRACTION * tree.bytes,
    ) ??
    matchAggregate(REMAINDER_KEY, () => smallestBytes)
  );
}
