import { ELISION, LIST_SEGMENT } from "../path.js";
import type { BranchDiff } from "./branch-diff.js";
import { cancelMoves } from "./moves.js";

/** The growth of one path per unit of work. A path without an entry has rates of 0. */
export interface GrowthRates {
  /** The path's branch in the last interval. */
  readonly change: BranchDiff;
  /** The key of the path, then those of the other paths that retain its values. */
  readonly keys: readonly string[];
  selfBytes: number;
  /** Of children under keys that are new in each interval, and therefore never grow twice. */
  newChildBytes: number;
  count: number;
}

const RATE_FIELDS = ["selfBytes", "newChildBytes", "count"] as const;
/** Fewer new modules or variables than this in an interval are lazy initialization. */
const MIN_NEW_VARIABLES = 8;
/** The module scopes of this package, as a V8 snapshot names them. Their tables are bounded caches. */
const OWN_MODULE = /^([^[(]*\/)?heapweight\/dist\//;
/** Segments that appear in a path once a recursive structure is long enough. */
const RECURSION_SEGMENTS = new RegExp(`${LIST_SEGMENT.source}|${ELISION}`, "g");
const LAST_FIELD_SEGMENT = /(\.[\p{ID_Continue}$]+|\["([^"\\]|\\.)*"\])$/u;

/**
 * Returns each path's minimum rates over this interval and the earlier ones. It modifies `changes` and `previous`.
 * @param previous Undefined in the first interval.
 */
export function computeRates(
  changes: readonly BranchDiff[],
  previous: readonly GrowthRates[] | undefined,
  intervalLength: number,
): GrowthRates[] {
  const keysByChange = new Map<BranchDiff, string[]>();
  const getKeys = (change: BranchDiff): string[] => keysByChange.getOrInsertComputed(change, listPathKeys);
  // A path that gains in every interval is growing, whatever similar values other paths lose. Only values that it
  // retained already, and that became shared or ceased to be, are no gain.
  cancelMoves(changes, (loss, gain) => getKeys(loss).some((key) => getKeys(gain).includes(key)));
  const gains = listGains(changes, intervalLength, getKeys);
  if (!previous) return gains;

  const previousByKey = new Map<string, GrowthRates[]>(previous.map((rates) => [rates.keys[0], [rates]]));
  for (const rates of previous) for (const key of rates.keys.slice(1)) previousByKey.getOrInsert(key, []).push(rates);
  const limitToPrevious = (gain: GrowthRates, keys: readonly string[]): GrowthRates[] => {
    const sources = keys.flatMap((key) => previousByKey.get(key) ?? []);
    return sources.length > 0 ? [consumeRates(gain, sources)] : [];
  };
  const continued = gains.flatMap((gain) => limitToPrevious(gain, gain.keys));

  // A path that did not gain before may hold a growing value that moved. It continues the rates of the old path.
  const continuedKeys = new Set(continued.map(({ keys }) => keys[0]));
  const formerlyGrowing = collectAncestors(
    changes.filter((change) => change.growth < 0 && getKeys(change).some((key) => previousByKey.has(key))),
  );
  const isUnmatched = (gain: BranchDiff): boolean => !gain.moveSource && !continuedKeys.has(getKeys(gain)[0]);
  cancelMoves(changes, (loss, gain) => formerlyGrowing.has(loss) && isUnmatched(gain));
  const moved = listGains(changes, intervalLength, getKeys).flatMap((gain) => {
    const { moveSource } = gain.change;
    return moveSource && !continuedKeys.has(gain.keys[0]) ? limitToPrevious(gain, getKeys(moveSource)) : [];
  });
  return [...continued, ...moved];
}

/** Includes `changes` themselves. */
function collectAncestors(changes: readonly BranchDiff[]): Set<BranchDiff> {
  const ancestors = new Set(changes);
  for (const { parent } of ancestors) if (parent) ancestors.add(parent);
  return ancestors;
}

/** Returns the rates of the paths that gained in this interval. */
function listGains(
  changes: readonly BranchDiff[],
  intervalLength: number,
  getKeys: (change: BranchDiff) => readonly string[],
): GrowthRates[] {
  const changed = changes.filter((change) => change.selfGrowth || change.countGrowth || sumNewChildBytes(change));
  const gains: GrowthRates[] = [];
  for (const [key, group] of Map.groupBy(changed, (change) => getPathKey(change.path, change))) {
    const getRate = (getGrowth: (change: BranchDiff) => number): number =>
      Math.max(0, group.reduce((sum, change) => sum + getGrowth(change), 0) / intervalLength);
    const rates = {
      selfBytes: getRate(({ selfGrowth }) => selfGrowth),
      newChildBytes: getRate(sumNewChildBytes),
      count: getRate(({ countGrowth }) => countGrowth),
    };
    if (OWN_MODULE.test(key) || RATE_FIELDS.every((field) => rates[field] === 0)) continue;
    const change = group.reduce((a, b) => (b.bytes > a.bytes ? b : a));
    gains.push({ change, keys: [...new Set(group.flatMap(getKeys))], ...rates });
  }
  return gains;
}

/** Limits `gain` to the sum of `sources`, and subtracts it from them, so that no earlier growth is continued twice. */
function consumeRates(gain: GrowthRates, sources: readonly GrowthRates[]): GrowthRates {
  const limited = { ...gain, selfBytes: 0, newChildBytes: 0, count: 0 };
  for (const source of sources) {
    for (const field of RATE_FIELDS) {
      const rate = Math.min(gain[field] - limited[field], source[field]);
      limited[field] += rate;
      source[field] -= rate;
    }
  }
  return limited;
}

/** Ignores the dominator, which changes whenever a local variable happens to refer to the value too. */
function getPathKey(path: string, { type, detail }: BranchDiff): string {
  return `${path.replace(RECURSION_SEGMENTS, "")} ${type} ${detail}`;
}

/** Returns the key of the branch's path, then one for each other retainer of its nearest shared ancestor or itself. */
function listPathKeys(change: BranchDiff): string[] {
  const { path } = change;
  let shared: BranchDiff | undefined = change;
  while (shared && shared.kind !== "shared") shared = shared.parent;
  if (!shared || !path.startsWith(shared.path)) return [getPathKey(path, change)];
  const suffix = path.slice(shared.path.length);
  // `heldBy` names each key of a dictionary, whereas the values that only the dictionary retains are under `[*]`.
  const retainerPaths = (shared.heldBy ?? []).flatMap((each) => [each, each.replace(LAST_FIELD_SEGMENT, "[*]")]);
  return Array.from(new Set([shared.path, ...retainerPaths]), (each) => getPathKey(each + suffix, change));
}

/** The growth of the children that were added or removed whole, if more were added. */
function sumNewChildBytes({ parent, children }: BranchDiff): number {
  let [count, growth] = [0, 0];
  for (const child of children) {
    if (child.growth === 0 || (child.growth !== child.bytes && child.bytes !== 0)) continue;
    count += Math.sign(child.growth);
    growth += child.growth;
  }
  // The root's children are modules, globals and classes, and theirs are variables.
  return count >= (parent?.parent ? 1 : MIN_NEW_VARIABLES) ? growth : 0;
}
