import { host } from "#host";
import { claimPoolBytes } from "../../boundaries/buffer-pool.js";
import type { ClassInfo } from "../../layouts/layout.js";
import type {
  BackingStore,
  ChunkMeasurer,
  Measurer,
  RecordedTree,
  Settings,
  SlicedMeasurement,
  Totals,
  TreeRequest,
} from "../../measurement/measurer.js";
import type { SizeEstimate } from "../../sampling/sampled-walk.js";
import type { Sample } from "../../sampling/sampler.js";
import { summarizeSample } from "../../sampling/summarize.js";
import { type TreeOptions, TreeReader } from "../explain/tree-reader.js";
import type { HeapReader } from "../reader.js";
import { ChunkHistory } from "../traversal/chunk-history.js";
import { DEFAULT_OPTIONS, type Traversal } from "../traversal/traversal.js";
import { readBackingStore } from "./backing-store.js";
import { readClassInfo } from "./class-info.js";
import { MapClaims } from "./map-claims.js";
import { Measurement } from "./measurement.js";
import { sampleTraversal } from "./sample-traversal.js";
import { SlicedTraversal } from "./sliced-traversal.js";

/** Shares of a budget: for finding references, for a Report's total, and at least for an attempt after a collection. */
const [REFERENCES_SHARE, TOTAL_SHARE, RETRY_SHARE] = [0.5, 0.75, 0.5];
/** How many nodes a Report's tree gets for each millisecond of its budget, and at least. */
const [NODES_PER_MS, MIN_SAMPLED_NODES] = [40, 2048];
/** A value with fewer bytes than this for each of those nodes gets its whole tree. */
const BYTES_PER_NODE = 256;

type Tree = Pick<TreeReader, "recorder" | "weights" | "unfollowedCounts" | "strings"> & {
  method: "heap";
  compiledBytes: number;
};

/** Sizes values by reading V8's objects. It cannot answer if collections disturb every attempt. */
export class HeapMeasurer implements Measurer<undefined> {
  private readonly mapClaims: MapClaims = new MapClaims();

  constructor(private readonly reader: HeapReader) {}

  count(value: unknown, key: unknown, settings: Settings): Totals | undefined {
    const totals = new Measurement(this.reader, value, key, settings).read(
      settings.isCacheEntry ? this.countEntry : count,
    );
    if (totals === undefined || !settings.isCacheEntry) return totals;
    // Claims are permanent, so they wait until the traversal is known to be valid.
    totals.bytes += totals.nativeBytes + this.mapClaims.claim();
    for (const view of totals.pooledViews) totals.bytes += claimPoolBytes(view);
    return totals;
  }

  sample(value: unknown, settings: Settings, deadlineMs: number): SizeEstimate | undefined {
    const read = (traversal: Traversal): Sample =>
      sampleTraversal(traversal, extendDeadline(deadlineMs, settings.budgetMs));
    const referencesDeadlineMs = deadlineMs - (1 - REFERENCES_SHARE) * settings.budgetMs;
    const sample = new Measurement(this.reader, value, undefined, settings).read(read, undefined, referencesDeadlineMs);
    return sample && summarizeSample(sample);
  }

  record(value: unknown, settings: Settings, request: TreeRequest, deadlineMs: number): RecordedTree | undefined {
    const measurement = new Measurement(this.reader, value, undefined, settings);
    const readWhole = (): RecordedTree | undefined =>
      measurement.read((traversal) => recordWhole(traversal, request), { tracksSharing: true }) ?? undefined;
    if (deadlineMs === Number.POSITIVE_INFINITY) return readWhole();
    const totalMs = TOTAL_SHARE * settings.budgetMs;
    const totalDeadlineMs = deadlineMs - settings.budgetMs + totalMs;
    const maxNodeCount = Math.max(MIN_SAMPLED_NODES, NODES_PER_MS * settings.budgetMs);
    // Reading the tree allocates. If that causes a collection, the next attempt needs no more than the smallest sample.
    let validSample: Sample | undefined;
    const read = (traversal: Traversal): [Sample, Tree] | null => {
      const sample = sampleTraversal(traversal, validSample ? 0 : extendDeadline(totalDeadlineMs, totalMs));
      const isSmall = sample.isComplete && traversal.work < BYTES_PER_NODE * maxNodeCount;
      if (isSmall || traversal.undeclaredCount > 0) return null;
      if (!this.reader.roots.hasCollected()) validSample ??= sample;
      return [validSample ?? sample, readTree(traversal, { ...request, maxNodeCount })];
    };
    const result = measurement.read(read, undefined, totalDeadlineMs);
    if (!result) return result === null ? readWhole() : undefined;
    const [sample, tree] = result;
    const { isUnbounded, ...estimate } = summarizeSample(sample);
    tree.recorder.extrapolate(tree.weights, isUnbounded ? estimate.low : estimate.bytes, tree.unfollowedCounts);
    return { ...tree, ...estimate, isSampled: true, strings: undefined };
  }

  startSliced(value: unknown, settings: Settings): SlicedMeasurement {
    return new SlicedTraversal(this.reader, new Measurement(this.reader, value, undefined, settings));
  }

  startChunked(settings: Settings): ChunkMeasurer<undefined> {
    const history = new ChunkHistory();
    const read = <Result>(
      chunk: unknown,
      tracksSharing: boolean,
      readChunk: (traversal: Traversal) => Result | null,
    ): Result | undefined => {
      const readWithHistory = (traversal: Traversal): [Result | null, number, number] => [
        readChunk(traversal),
        traversal.hiddenClasses.newMapCount,
        traversal.allHiddenClassBytes,
      ];
      const results = new Measurement(this.reader, chunk, undefined, settings).read(readWithHistory, {
        history,
        tracksSharing,
      });
      if (results !== undefined) history.commit(results[1], results[2]);
      return results?.[0] ?? undefined;
    };
    return {
      computeMargin: (totalBytes) => history.computeMargin(totalBytes),
      count: (chunk) => read(chunk, false, count),
      record: (chunk) =>
        read(chunk, true, (traversal) => recordWhole(traversal, { keepsRows: false, includesWaste: false })),
    };
  }

  getBackingStore(collection: object): BackingStore | undefined {
    return this.reader.read({ value: collection }, DEFAULT_OPTIONS, readBackingStore);
  }

  getClassInfo(object: object): ClassInfo | undefined {
    return this.reader.read({ value: object }, DEFAULT_OPTIONS, (traversal) => readClassInfo(traversal, object));
  }

  private readonly countEntry: typeof count = (traversal) => {
    const totals = count(traversal);
    this.mapClaims.find(traversal);
    return totals;
  };
}

function count(traversal: Traversal): Pick<Traversal, "nativeBytes" | "pooledViews"> & Totals & { bytes: number } {
  traversal.finish();
  const { bytes, nativeBytes, pooledViews, marker, work } = traversal;
  return { bytes, objectCount: marker.objectCount, work: work / 8, nativeBytes, pooledViews };
}

/** Null if the traversal will be repeated anyway. */
function recordWhole(traversal: Traversal, request: TreeRequest): RecordedTree | null {
  traversal.finish();
  if (traversal.undeclaredCount > 0) return null;
  const tree = readTree(traversal, request);
  // After `limit` is passed, the tree ends at other objects than the traversal has.
  const { selfBytes, count: nodeCount } = tree.recorder.builder;
  const bytes = traversal.isOverLimit
    ? selfBytes.subarray(0, nodeCount).reduce((sum, each) => sum + each, 0)
    : traversal.bytes;
  return { ...tree, bytes, low: bytes, high: bytes, isSampled: false };
}

function readTree(traversal: Traversal, options: TreeOptions): Tree {
  const { recorder, weights, unfollowedCounts, strings, lister } = new TreeReader(traversal, options).read();
  return {
    method: "heap",
    recorder,
    weights,
    unfollowedCounts,
    strings,
    compiledBytes: lister.unseenFinder.compiledBytes,
  };
}

function extendDeadline(deadlineMs: number, budgetMs: number): number {
  return Math.max(deadlineMs, host.now() + RETRY_SHARE * budgetMs);
}
