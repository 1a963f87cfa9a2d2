import { host } from "#host";
import { ChunkCounter } from "../api/chunk-counter.js";
import type { Report } from "../report/report.js";
import { createErrorWithPath, getUnsupportedValue, type UnsupportedValue } from "../walk/error-path.js";
import { type Chunk, type ChunkLocation, formatPathSegment } from "./chunk.js";
import { ChunkSample } from "./chunk-sample.js";
import type { ChunkTarget, CollectionSizer } from "./chunk-target.js";
import { ReportSum } from "./report-sum.js";

/** Recording paths takes several times as long as counting, so later chunks are only sampled for it. */
const INITIAL_EXPLAINED_CHUNKS = 8;
const MAX_CHUNKS_PER_SAMPLE = 64;

interface ChunkedCollection extends ChunkLocation {
  readonly sizer: CollectionSizer;
  memberCount: number;
  chunkCount: number;
  /** The sum of the chunks' shallow sizes. */
  chunkShallowBytes: number;
  /** Of the last chunk that was explained. */
  sample?: ChunkSample;
}

/** Estimates the size of a value that is read in chunks, and retains none of them. */
export class ChunkedEstimator {
  readonly #counter: ChunkCounter;
  readonly #sum: ReportSum | undefined;
  /** The collections on the path of the latest chunk, outermost first. */
  readonly #openCollections: ChunkedCollection[] = [];
  #firstReport: Report | undefined;
  #chunkCount = 0;
  #explainedChunkCount = 0;
  #bytes = 0;
  #elapsedMs = 0;

  /** @param output Whether `buildReport` will be called, or only `computeBytes`, which is faster. */
  constructor(
    private readonly target: ChunkTarget,
    output: "report" | "bytes",
  ) {
    this.#counter = new ChunkCounter(target.layout);
    this.#sum = output === "report" ? new ReportSum() : undefined;
  }

  /** Chunks come in the order of the text: a collection's own before those of its members. */
  add({ path, value }: Chunk): void {
    const startMs = host.now();
    const isArray = Array.isArray(value);
    this.#closeCollectionsFrom(path.length + 1);
    this.#openCollections[path.length] ??= {
      path,
      isArray,
      sizer: this.target.createCollectionSizer(isArray),
      memberCount: 0,
      chunkCount: 0,
      chunkShallowBytes: 0,
    };
    const open = this.#openCollections[path.length];
    try {
      this.#measureChunk(value, open);
    } catch (error) {
      const unsupported = getUnsupportedValue(error);
      throw unsupported ? rebaseError(unsupported, open) : error;
    }
    this.#chunkCount++;
    this.#elapsedMs += host.now() - startMs;
  }

  computeBytes(): number {
    this.#closeCollectionsFrom(0);
    return this.#bytes;
  }

  buildReport(): Report {
    const bytes = this.computeBytes();
    if (this.#chunkCount === 1 && this.#firstReport?.bytes === bytes) return this.#firstReport;
    const detailShare = this.#explainedChunkCount / this.#chunkCount;
    const fields = { ...this.#counter.getRange(bytes), elapsedMs: this.#elapsedMs };
    return (this.#sum as ReportSum).buildReport(detailShare < 1 ? { ...fields, detailShare } : fields);
  }

  #measureChunk(value: unknown, open: ChunkedCollection): void {
    const { sample, sizer } = open;
    const maySkip =
      this.#chunkCount >= INITIAL_EXPLAINED_CHUNKS &&
      sample?.isTypical &&
      sample.totals.chunkCount < MAX_CHUNKS_PER_SAMPLE;
    const report = this.#sum && !maySkip ? this.#counter.explain(value) : undefined;
    const { bytes, objects } = report ?? this.#counter.count(value);
    this.#bytes += bytes;

    // An object may have become a record, which is no collection.
    const isCollection =
      typeof value === "object" && value !== null && (!report || report.tree.type === sizer.chunkType);
    const shallowBytes = isCollection ? sizer.add(value) : 0;
    const memberCount = Array.isArray(value) ? value.length : Object.keys(Object(value)).length;
    const totals = { chunkCount: 1, memberCount, objects, bytes, shallowBytes };
    if (report || (sample && !sample.add(totals))) {
      if (sample) this.#sum?.add(sample);
      const location = { path: open.path, isArray: open.isArray, memberCount: open.memberCount };
      open.sample = new ChunkSample(report ?? this.#counter.explain(value), location, totals);
      this.#explainedChunkCount++;
    }
    if (this.#chunkCount === 0) this.#firstReport = report;
    if (isCollection) open.chunkCount++;
    open.chunkShallowBytes += shallowBytes;
    open.memberCount += memberCount;
  }

  /** Replaces the chunks' shallow sizes with that of the whole, in each collection at `depth` or deeper. */
  #closeCollectionsFrom(depth: number): void {
    for (const open of this.#openCollections.splice(depth).reverse()) {
      const { sample, sizer, chunkCount, chunkShallowBytes } = open;
      if (sample) this.#sum?.add(sample);
      if (chunkCount === 0) continue;
      const bytes = sizer.computeBytes();
      this.#bytes += bytes - chunkShallowBytes;
      this.#sum?.closeCollection(open, [
        { type: sizer.chunkType, count: -chunkCount, bytes: -chunkShallowBytes },
        { type: sizer.type, count: 1, bytes },
      ]);
    }
  }
}

/** Converts an error's path, which starts at the chunk, to one that starts at the root. */
function rebaseError({ reason, segments }: UnsupportedValue, { path, isArray, memberCount }: ChunkLocation): TypeError {
  const [first, ...rest] = segments;
  const inCollection =
    isArray && first !== undefined ? [formatPathSegment(memberCount + Number(first.slice(1, -1))), ...rest] : segments;
  return createErrorWithPath({ reason, segments: [...path.map(formatPathSegment), ...inCollection] });
}
