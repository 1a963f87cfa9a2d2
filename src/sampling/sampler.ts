// A walk under a time budget. It counts exactly for a part of the time. What it has not visited by then is divided into
// strata, from which chunks of references are drawn, each with all that it reaches.
import { host } from "#host";
import { NodeField, SampleGraph } from "./sample-graph.js";
import type { SampledCollection, SampledWalk } from "./sampled-walk.js";
import { Stratum } from "./stratum.js";

/** Shares of the time: for exact counting, for scanning one collection, and of the rest for the draws and the probe. */
const [EXACT_SHARE, MAX_EXACT_SHARE, SCAN_SHARE, DRAWS_SHARE, PROBE_SHARE] = [0.5, 0.9, 0.2, 0.65, 0.15];
/** What is done even when no time is left, so that a small value is exact and a large one has an estimate. */
const [MIN_STEPS, MIN_SCANNED_SLOTS, MIN_DRAWS, MIN_DRAW_OBJECTS] = [16, 1024, 16, 256];
const PROBE_MS = 0.5;
/** One draw may take the time of this many. */
const MIN_DRAWS_PER_BUDGET = 32;
const [MIN_NODE_COUNT, MAX_NODE_COUNT]: readonly number[] = [1024, 2 ** 17];

export interface Sample {
  readonly exactBytes: number;
  /** Whether the walk has visited everything. Otherwise it must not be continued. */
  readonly isComplete: boolean;
  /** An upper bound on any size. */
  readonly maxBytes: number;
  /** Undefined if the walk is complete or has passed its limit. */
  readonly graph?: SampleGraph;
  /** Infinite if the value may be a chain. */
  readonly spanBytes?: number;
  /** Whether the value has parts that a sample does not count. */
  readonly isOpenEnded?: boolean;
}

/** Samples a started walk by `deadlineMs`. */
export function takeSample(walk: SampledWalk, deadlineMs: number, getMaxBytes: () => number): Sample {
  countExactly(walk, deadlineMs);
  const { isNarrow, isOverLimit } = walk;
  const collections = isOverLimit ? [] : walk.takeCollections().filter(({ slotCount }) => slotCount > 0);
  const exactBytes = walk.bytes;
  const isComplete = collections.length === 0 && !isOverLimit;
  // It can take milliseconds on a large heap, so it comes before the draws, which adapt to the time left.
  const maxBytes = isComplete ? 0 : getMaxBytes();
  if (collections.length === 0) return { exactBytes, isComplete, maxBytes };
  const graph = drawSample(walk, collections, deadlineMs, new Set());
  return { exactBytes, isComplete, maxBytes, graph, spanBytes: isNarrow ? Number.POSITIVE_INFINITY : walk.spanBytes };
}

/** A sample cannot cross a chain, so that gets all the time. Otherwise the time grows with the part that it would count. */
function countExactly(walk: SampledWalk, deadlineMs: number): void {
  const startMs = host.now();
  const timeMs = Math.max(0, deadlineMs - startMs);
  walk.maxCollectionSlots = Math.max(MIN_SCANNED_SLOTS, SCAN_SHARE * timeMs * walk.slotsPerMs);
  for (let stepCount = 1; !walk.step(); stepCount++) {
    if (stepCount < MIN_STEPS) continue;
    const elapsedMs = host.now() - startMs;
    const countableShare = (walk.bytes * timeMs) / (walk.spanBytes * elapsedMs) || 0;
    const share = walk.isNarrow ? 1 : Math.min(MAX_EXACT_SHARE, EXACT_SHARE + countableShare / 2);
    if (elapsedMs >= share * timeMs) return;
  }
}

function drawSample(
  walk: SampledWalk,
  collections: readonly SampledCollection[],
  deadlineMs: number,
  ignoredFields: ReadonlySet<number>,
): SampleGraph {
  const groups = Map.groupBy(
    collections,
    ({ slotCount, hasLongItems }) => Math.floor(Math.log2(slotCount) / 2) + (hasLongItems ? 0.5 : 0),
  );
  const strata = Array.from(groups.values(), (group) => new Stratum(group)).sort((a, b) => b.slotCount - a.slotCount);
  const graph = new SampleGraph(walk, strata, ignoredFields);
  const startMs = host.now();
  const timeMs = Math.max(0, deadlineMs - startMs);
  const objectCount = Math.min(MAX_NODE_COUNT, DRAWS_SHARE * timeMs * walk.objectsPerMs);
  const drawObjectCount = Math.max(MIN_DRAW_OBJECTS, Math.round(objectCount / MIN_DRAWS_PER_BUDGET));
  while (!graph.isTruncated) {
    const hasTime = host.now() < startMs + DRAWS_SHARE * timeMs && graph.end < MAX_NODE_COUNT * NodeField.count;
    const stratum = selectStratum(graph, hasTime);
    if (stratum === undefined) break;
    graph.addDraw(stratum, hasTime ? drawObjectCount : MIN_DRAW_OBJECTS);
  }
  do graph.probe(PROBE_MS * walk.slotsPerMs);
  while (graph.probedShare < 1 && host.now() + PROBE_MS < startMs + (DRAWS_SHARE + PROBE_SHARE) * timeMs);
  const memberFields = graph.isTruncated ? graph.findMemberFields().union(ignoredFields) : ignoredFields;
  return memberFields.size === ignoredFields.size ? graph : drawSample(walk, collections, deadlineMs, memberFields);
}

/** Every stratum gets a draw. Then they get `MIN_DRAWS` in turn, and the rest by priority, as time and size allow. */
function selectStratum({ strata, end }: SampleGraph, hasTime: boolean): Stratum | undefined {
  const nodeCount = end / NodeField.count;
  let leastSampled: Stratum | undefined;
  let best: Stratum | undefined;
  for (const stratum of strata) {
    if (stratum.draws.length === stratum.chunkCount) continue;
    if (leastSampled === undefined || stratum.draws.length < leastSampled.draws.length) leastSampled = stratum;
    if (best === undefined || stratum.priority > best.priority) best = stratum;
  }
  if (leastSampled?.draws.length === 0) return leastSampled;
  if (
    leastSampled !== undefined &&
    leastSampled.draws.length < MIN_DRAWS &&
    (hasTime || nodeCount < 3 * MIN_NODE_COUNT)
  )
    return leastSampled;
  return hasTime || nodeCount < MIN_NODE_COUNT ? best : undefined;
}
