import { Random } from "../collections/random.js";
import { truncateName } from "../read/path-segments.js";
import type { TypeTotal } from "../report/report.js";
import type { PathAggregation } from "./aggregation/aggregate-by-path.js";
import type { AggregatedDominatorTree } from "./aggregation/aggregated-dominator-tree.js";
import { PathInterner } from "./aggregation/path-interner.js";
import { MAX_TYPES } from "./by-type.js";
import type { SpanningTree } from "./spanning-tree.js";

const MAX_PATHS = 5;
const MIN_FRACTION = 0.02;
/** The approximate number of samples per type, since a Map update for each node would be slow. */
const SAMPLE_COUNT = 500;
/** Few of this many groups have equal paths, so they suffice for the top `MAX_PATHS`. */
const MAX_CANDIDATES = 10;

/** For each type row, the sampled bytes by group. */
type TypeSamples = Map<number, number>[];

/** Adds the paths with the most bytes of each listed type, since branches omit the types of inner nodes. */
export function addTypePaths(
  rows: readonly TypeTotal[],
  spanningTree: SpanningTree,
  aggregation: PathAggregation,
): TypeTotal[] {
  const samples = sampleGroups(rows.slice(0, MAX_TYPES), spanningTree, aggregation);
  return rows.map((row, index) =>
    index < samples.length ? { ...row, paths: rankPaths(samples[index], aggregation.tree) } : row,
  );
}

function sampleGroups(
  rows: readonly TypeTotal[],
  { count, type, types, selfBytes }: SpanningTree,
  { tree, groupByOrdinal }: PathAggregation,
): TypeSamples {
  const rowByName = new Map(rows.map((row, index) => [row.type, index]));
  const rowByType = new Int32Array(types.map(({ name }) => rowByName.get(truncateName(name)) ?? -1));
  const samples = rows.map(() => new Map<number, number>());
  const skippedBytes = new Float64Array(rows.length);
  const strideBytes = new Float64Array(rows.length);
  const interner = new PathInterner(tree);
  const random = new Random(0);
  const addSample = (row: number, group: number): void => {
    samples[row].set(group, (samples[row].get(group) ?? 0) + skippedBytes[row]);
    skippedBytes[row] = 0;
    strideBytes[row] = (2 * random.next() * rows[row].bytes) / SAMPLE_COUNT;
  };
  for (let ordinal = 0; ordinal < count; ordinal++) {
    const row = rowByType[type[ordinal]];
    if (row < 0) continue;
    skippedBytes[row] += selfBytes[ordinal];
    if (skippedBytes[row] > strideBytes[row]) addSample(row, interner.intern(groupByOrdinal[ordinal]));
  }
  return samples;
}

function rankPaths(bytesByGroup: ReadonlyMap<number, number>, tree: AggregatedDominatorTree): string[] {
  const minBytes = Float64Array.from(bytesByGroup.values()).sort().at(-MAX_CANDIDATES) ?? 0;
  const bytesByPath = new Map<string, number>();
  let ties = MAX_CANDIDATES;
  bytesByGroup.forEach((bytes, group) => {
    if (bytes < minBytes || (bytes === minBytes && ties-- <= 0)) return;
    const path = tree.getPath(group);
    bytesByPath.set(path, (bytesByPath.get(path) ?? 0) + bytes);
  });
  const ranked = [...bytesByPath].sort((a, b) => b[1] - a[1]).slice(0, MAX_PATHS);
  return ranked.filter((entry) => entry[1] >= MIN_FRACTION * ranked[0][1]).map((entry) => entry[0]);
}
