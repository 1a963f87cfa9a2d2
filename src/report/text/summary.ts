import { type Branch, formatFullType, type Report, type Unseen } from "../report.js";
import { sumBy } from "./columns.js";
import { formatBytes, formatCount, formatCountWithNoun, formatDuration } from "./format-numbers.js";

// Messages shared by the text form and the page.

/** Smaller softly reachable sizes are not reported, because every JVM has a few soft references. */
const MIN_SOFT_SHARE = 0.01;
export const MAX_LISTED_RETAINERS = 4;
const MAX_BRIEF_UNSEEN_PATHS = 2;
const MAX_BRIEF_PATH_LENGTH = 36;
const MODULE_SCOPES_CAVEAT =
  "Module scopes are not counted, so a leak in a module's variable does not show here. " +
  "findLeaks from heapweight/heap searches the whole heap.";

/** `Number.isFinite` also catches the `null` that `Infinity` becomes in JSON. */
export function describeSize({ bytes, low }: Report): string {
  return Number.isFinite(bytes) ? formatBytes(bytes) : `at least ${formatBytes(low)}`;
}

/** The caller appends the size, as in "grew by 2.00 MB to 5.00 MB". */
export function describeGrowth(growth: number): string {
  return `${growth < 0 ? "shrank" : "grew"} by ${formatBytes(Math.abs(growth))}`;
}

/** The headline of a Report from `findLeaks`. */
export function describeLeak({ growth = 0 }: Report): string {
  return Math.round(growth) > 0 ? `leaks ${formatBytes(growth)} per call` : "no leak found";
}

export function describeMethod({ method }: Report): string[] {
  return method === "model" ? ["sized by a model"] : [];
}

export function describeTraversal({ objects, elapsedMs }: Report): string {
  return `${formatCountWithNoun(objects, "object")} visited in ${formatDuration(elapsedMs)}`;
}

/** Returns the sentences that qualify the total. */
export function describeCaveats(report: Report): string[] {
  const { growth, unseen, partial, vm } = report;
  return [
    describeRange(report),
    describeSteadyGrowth(report),
    growth !== undefined && unseen.some(({ what }) => what === "module scopes") && MODULE_SCOPES_CAVEAT,
    describeStrings(report),
    partial && "Partial: the dump is truncated, so this covers only the part that was written.",
    vm && `Sized for ${vm}.`,
    describeRetention(report),
    describeSoftReferences(report),
    ...describeRetainingPaths(report),
  ].flatMap((caveat) => caveat || []);
}

function describeRange({ sampled, bytes, low, high, growth }: Report): string | undefined {
  if (!Number.isFinite(bytes)) return "Part of the value could not be read in time, so this is only a lower bound.";
  const range = Number.isFinite(high) ? `${formatBytes(low)} to ${formatBytes(high)}` : `at least ${formatBytes(low)}`;
  if (sampled) {
    const estimate = growth === undefined ? `a full walk would give ${range}` : "the growth is only an estimate";
    return `Sampled: ${estimate}. A sample can miss an outlier.`;
  }
  if (!Number.isFinite(high)) return `Range: ${range}, since what was not seen has no upper bound.`;
  return formatBytes(low) === formatBytes(high) ? undefined : `Range: ${range}, for the sizes that are uncertain.`;
}

function describeSteadyGrowth({ steady }: Report): string | undefined {
  if (!steady) return undefined;
  const { intervalCount, callCount, totalGrowth } = steady;
  const intervals = formatCountWithNoun(intervalCount, callCount === undefined ? "interval" : "round");
  return callCount === undefined
    ? `Steady growth: only what grew in each of ${intervals}. In all, the heap ${describeGrowth(totalGrowth)}.`
    : `Steady growth per call: only what grew in each of ${intervals}, over ${formatCountWithNoun(callCount, "call")}.`;
}

function describeStrings({ strings }: Report): string | undefined {
  const descriptions = [
    strings?.concatenations && formatCountWithNoun(strings.concatenations, "concatenated string"),
    strings?.slices && `${formatCountWithNoun(strings.slices, "slice")} of longer strings`,
  ].filter(Boolean);
  return descriptions.length > 0
    ? `Found ${descriptions.join(" and ")}, which can retain more than their characters.`
    : undefined;
}

function hasSeveralValues({ instances, path, tree }: Report): boolean {
  return instances !== undefined || (path !== undefined && tree.count > 1);
}

function describeRetention(report: Report): string {
  const { retainedBytes, instances, tree } = report;
  const offHeap = describeOffHeap(report);
  if (retainedBytes === undefined) return offHeap && `Not in the total: ${offHeap}.`;
  const values = formatCountWithNoun(instances ?? tree.count, instances === undefined ? "value" : "instance");
  const subject = hasSeveralValues(report) ? `the ${values}` : "it";
  return `Retained: dropping ${subject} would free ${formatBytes(retainedBytes)}${offHeap && `, and ${offHeap}`}.`;
}

function describeSoftReferences({ softBytes = 0, retainedBytes, tree }: Report): string | undefined {
  if (softBytes === 0 || softBytes < MIN_SOFT_SHARE * tree.bytes) return undefined;
  return retainedBytes === undefined
    ? `Softly reachable: ${formatBytes(softBytes)} of this, which the JVM frees when memory is low.`
    : `Softly reachable: a further ${formatBytes(softBytes)}, which the JVM frees when memory is low unless it has another retainer.`;
}

function describeRetainingPaths(report: Report): string[] {
  const { instances = 0, keptBy = [] } = report;
  const otherCount = instances - sumBy(keptBy, ({ count }) => count);
  const others = otherCount > 0 && keptBy.length > 0 ? [{ path: "other paths, or by none", count: otherCount }] : [];
  return [...keptBy, ...others].map(
    ({ path, count }) =>
      `Kept alive by ${path || "(root)"}${hasSeveralValues(report) ? ` × ${formatCount(count)}` : ""}`,
  );
}

/** Empty if there is no off-heap memory. */
export function describeOffHeap({ nativeBytes }: Report | Branch): string {
  return nativeBytes ? `${formatBytes(nativeBytes)} off-heap` : "";
}

export function describeName({ kind, name }: Branch): string {
  return kind === "self" ? "(itself)" : name || "(root)";
}

export function describeType(branch: Branch): string {
  const { kind, count } = branch;
  const name = formatFullType(branch);
  return count > 1 && kind !== "other" ? `${name} × ${formatCount(count)}` : name;
}

export function describeRetainers({ heldBy = [], moreHolders = 0 }: Branch): string {
  const listed = heldBy.slice(0, MAX_LISTED_RETAINERS);
  const restCount = heldBy.length - listed.length + moreHolders;
  return `shared by ${formatPathList(listed)}${restCount > 0 ? ` and ${formatCount(restCount)} more` : ""}`;
}

export function describeUnseen({ what, count, paths }: Unseen): string {
  return `Not seen: ${what} × ${formatCount(count)}${paths.length > 0 ? ` at ${formatPathList(paths)}` : ""}`;
}

/** `describeUnseen` for one line of a terminal: the first paths only, each shortened to its end. */
export function describeUnseenBriefly(unseen: Unseen): string {
  const paths = unseen.paths
    .slice(0, MAX_BRIEF_UNSEEN_PATHS)
    .map((path) => (path.length > MAX_BRIEF_PATH_LENGTH ? `…${path.slice(1 - MAX_BRIEF_PATH_LENGTH)}` : path));
  return describeUnseen({ ...unseen, paths }) + (unseen.paths.length > paths.length ? ", …" : "");
}

function formatPathList(paths: readonly string[]): string {
  return paths.map((path) => path || "(root)").join(", ");
}
