// Objects have no stable identity in a JVM dump or a Report, so moves are detected by type, count and size.
import type { BranchDiff } from "./branch-diff.js";

/** Limits the losses, and the gains, that are compared pairwise. */
const MAX_CANDIDATES = 2000;
/** The fraction of the smaller of a loss and a gain that must be at the same relative paths in both. */
const MIN_OVERLAP = 0.8;
/** Sizes that are within this ratio count as equal. */
const MIN_EQUAL_RATIO = 0.95;
/** A moved value may also have changed size, down to this ratio of the smaller size to the larger. */
const MIN_SIZE_RATIO = 0.2;
/** Below this, equal sizes are no evidence of a move: all boxed numbers, for example, have one size. */
const MIN_DISTINCTIVE_BYTES = 1024;

type MovePair = readonly [loss: BranchDiff, gain: BranchDiff];

/**
 * Subtracts values that moved between two paths from the growth of both.
 * @param isCandidate Restricts the pairs that may be matched.
 */
export function cancelMoves(changes: readonly BranchDiff[], isCandidate?: (...pair: MovePair) => boolean): void {
  const findLargest = (sign: number): BranchDiff[] =>
    changes
      .filter((change) => change.kind !== "other" && hasChanged(change, sign))
      .sort((a, b) => sign * (b.growth - a.growth))
      .slice(0, MAX_CANDIDATES);
  const lossesByType = Map.groupBy(findLargest(-1), ({ type }) => type);
  const gains = findLargest(1);
  // Complete moves are matched first, so that a weaker match cannot consume their loss or gain.
  for (const isMove of [isCompleteMove, isPartialMove]) {
    for (const gain of gains) {
      for (const loss of lossesByType.get(gain.type) ?? []) {
        if (!hasChanged(gain, 1)) break;
        if (!hasChanged(loss, -1) || loss.detail !== gain.detail || isCandidate?.(loss, gain) === false) continue;
        if (isMove(loss, gain)) cancelMove(loss, gain);
      }
    }
  }
}

function hasChanged({ growth, countGrowth }: BranchDiff, sign: number): boolean {
  return sign * growth > 0 && sign * countGrowth > 0;
}

/** The loss and the gain have equal counts and sizes. */
function isCompleteMove(loss: BranchDiff, gain: BranchDiff): boolean {
  return (
    -loss.countGrowth === gain.countGrowth &&
    getSizeRatio(-loss.growth, gain.growth) >= MIN_EQUAL_RATIO &&
    hasOverlap(loss, gain)
  );
}

/** Some of the values moved, or they moved and changed. */
function isPartialMove(loss: BranchDiff, gain: BranchDiff): boolean {
  const meanBytes = gain.growth / gain.countGrowth;
  const hasChildren = loss.children.length > 0 && gain.children.length > 0;
  const hasEqualMeanSize = getSizeRatio(loss.growth / loss.countGrowth, meanBytes) >= MIN_EQUAL_RATIO;
  const isPlausible = hasEqualMeanSize
    ? hasChildren || meanBytes >= MIN_DISTINCTIVE_BYTES || hasRetainerChanged(loss, gain)
    : hasChildren &&
      -loss.countGrowth === gain.countGrowth &&
      getSizeRatio(-loss.growth, gain.growth) >= MIN_SIZE_RATIO;
  return isPlausible && hasOverlap(loss, gain);
}

/** Values that became shared, or ceased to be, are still at their old path. */
function hasRetainerChanged(loss: BranchDiff, gain: BranchDiff): boolean {
  return Boolean(gain.heldBy?.includes(loss.path) || loss.heldBy?.includes(gain.path));
}

function hasOverlap(loss: BranchDiff, gain: BranchDiff): boolean {
  const bytes = pairDescendants(loss, gain).reduce((sum, pair) => sum + getMovedBytes(pair), 0);
  return bytes >= MIN_OVERLAP * Math.min(-loss.growth, gain.growth);
}

function cancelMove(loss: BranchDiff, gain: BranchDiff): void {
  if (loss.path !== gain.path && -loss.growth >= MIN_SIZE_RATIO * gain.growth) gain.movedFrom ??= loss.path;
  for (const pair of pairDescendants(loss, gain)) {
    const [from, to] = pair;
    const bytes = getMovedBytes(pair);
    const count = Math.max(0, Math.min(-from.countGrowth, to.countGrowth));
    if (bytes > 0) to.moveSource ??= from;
    from.addGrowth(bytes);
    to.addGrowth(-bytes);
    from.countGrowth += count;
    to.countGrowth -= count;
  }
}

/** Pairs `loss` with `gain`, and their descendants that have the same relative paths. */
function pairDescendants(loss: BranchDiff, gain: BranchDiff): MovePair[] {
  const pairs: MovePair[] = [[loss, gain]];
  for (const [from, to] of pairs) {
    if (from.children.length === 0) continue;
    const byKey = new Map(from.children.map((child) => [child.key, child]));
    for (const child of to.children) {
      const counterpart = byKey.get(child.key);
      if (counterpart) pairs.push([counterpart, child]);
    }
  }
  return pairs;
}

function getMovedBytes([from, to]: MovePair): number {
  return Math.max(0, Math.min(-from.selfGrowth, to.selfGrowth));
}

function getSizeRatio(a: number, b: number): number {
  return Math.min(a, b) / Math.max(a, b);
}
