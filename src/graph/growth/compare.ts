import type { Branch, Report, TypeTotal } from "../../report/report.js";
import { OTHER_TYPES, sumTypeTotals, trimTypes } from "../by-type.js";
import { trimTree } from "../trim.js";
import { attachUntrimmed, getUntrimmed, type UntrimmedReport } from "../untrimmed.js";
import type { BranchDiff } from "./branch-diff.js";
import { type ComparedTree, diffTrees, OMISSION_MARGIN } from "./diff-trees.js";
import { cancelMoves } from "./moves.js";

export type ComparableReport = Pick<Report, "tree" | "byType" | "sampled" | "partial" | "unseen">;

/** The untrimmed differences between two states. */
export interface StateDiff {
  /** Every branch, each after its parent. */
  readonly changes: readonly BranchDiff[];
  readonly types: readonly TypeTotal[];
}

/** Returns `after`, with its branches and types ranked by their growth since `before`. */
export function computeGrowth<Later extends ComparableReport>(
  before: ComparableReport,
  after: Later,
): Later & { growth: number } {
  const { changes, types } = diffStates(before, after);
  cancelMoves(changes);
  const tree = trimChanges(changes);
  const untrimmed = getUntrimmed(after.tree);
  // What either side could not read is missing from the growth.
  const unseenBefore = before.unseen.filter(({ what }) => !after.unseen.some((entry) => entry.what === what));
  return {
    ...after,
    ...("steady" in after && { steady: undefined }),
    growth: after.tree.bytes - before.tree.bytes,
    sampled: before.sampled || after.sampled,
    ...(before.partial && { partial: true }),
    unseen: [...after.unseen, ...unseenBefore],
    byType: rankTypes(types),
    tree: untrimmed ? attachUntrimmed(tree, untrimmed) : tree,
  };
}

export function diffStates(before: ComparableReport, after: ComparableReport): StateDiff {
  const [earlier, later] = [createSide(before), createSide(after)];
  return { changes: diffTrees(earlier, later), types: diffTypes(earlier.byType, later.byType) };
}

/** Keeps the types that changed most, whether they grew or shrank, and sorts them by growth. */
export function rankTypes(types: readonly TypeTotal[]): TypeTotal[] {
  const byChange = types.toSorted((a, b) => Math.abs(b.growth ?? 0) - Math.abs(a.growth ?? 0) || b.bytes - a.bytes);
  return trimTypes(byChange).sort(
    (a, b) => Number(a.type === OTHER_TYPES) - Number(b.type === OTHER_TYPES) || (b.growth ?? 0) - (a.growth ?? 0),
  );
}

function createSide({ tree, byType }: ComparableReport): ComparedTree & UntrimmedReport {
  const untrimmed = getUntrimmed(tree);
  return { tree, byType, ...untrimmed, isTrimmed: untrimmed === undefined };
}

export function trimChanges(changes: readonly BranchDiff[]): Branch {
  for (const change of changes.toReversed()) {
    // A branch that only moved has the lowest priority for listing.
    change.absoluteGrowth += Math.abs(change.selfGrowth) + (change.movedFrom === undefined ? 0 : 1);
    if (change.parent) change.parent.absoluteGrowth += change.absoluteGrowth;
  }
  return trimTree(changes[0], (change) => change.absoluteGrowth);
}

function diffTypes(before: readonly TypeTotal[], after: readonly TypeTotal[]): TypeTotal[] {
  const gains = alignTypes(after, before).map((row) => ({ ...row, growth: row.bytes, countGrowth: row.count }));
  const losses = alignTypes(before, after).map(({ type, count, bytes }) => {
    return { type, count: 0, bytes: 0, growth: -bytes, countGrowth: -count };
  });
  const pathsByType = new Map([...before, ...after].map(({ type, paths }) => [type, paths && { paths }]));
  return Array.from(Map.groupBy([...gains, ...losses], ({ type }) => type).values(), (group) => ({
    ...sumTypeTotals(group[0].type, group),
    ...pathsByType.get(group[0].type),
  }));
}

/** Renames to `OTHER_TYPES` each of `rows` that is small enough to be aggregated in the last row of `others`. */
function alignTypes(rows: readonly TypeTotal[], others: readonly TypeTotal[]): readonly TypeTotal[] {
  if (others.at(-1)?.type !== OTHER_TYPES) return rows;
  const listed = new Set(others.map(({ type }) => type));
  const maxOmittedBytes = OMISSION_MARGIN * Math.min(...others.map(({ bytes }) => bytes));
  return rows.map((row) =>
    listed.has(row.type) || row.bytes >= maxOmittedBytes ? row : { ...row, type: OTHER_TYPES },
  );
}
