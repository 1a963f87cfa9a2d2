import { host } from "#host";
import type { Layout } from "../layouts/layout.js";
import type { ChunkMeasurer } from "../measurement/measurer.js";
import type { Report } from "../report/report.js";
import { modelMeasurer } from "../walk/model-measurer.js";
import { buildReport } from "./build-report.js";
import { selectHeapMeasurer } from "./measurers.js";
import { parseOptions, WALK_OPTIONS } from "./options.js";

/**
 * Measures the chunks of one parsed value in turn, and retains none of them. What a chunk shares with earlier ones,
 * such as internalized strings, cached boxes and hidden classes, counts in the first that has it.
 */
export class ChunkCounter {
  private readonly heap: ChunkMeasurer<undefined> | undefined;
  private readonly model: ChunkMeasurer;
  private firstReport: Report | undefined = undefined;

  constructor(layout: Layout | undefined) {
    const settings = parseOptions({ layout, plain: true }, WALK_OPTIONS);
    this.heap = selectHeapMeasurer(undefined, settings)?.startChunked(settings);
    this.model = modelMeasurer.startChunked(settings);
  }

  /** What this chunk adds. */
  count(chunk: unknown): Pick<Report, "bytes" | "objects"> {
    const { bytes, objectCount } = this.heap?.count(chunk) ?? this.model.count(chunk);
    return { bytes, objects: objectCount };
  }

  /** The same, by path and by type. */
  explain(chunk: unknown): Report {
    const startMs = host.now();
    const report = buildReport(this.heap?.record(chunk) ?? this.model.record(chunk), startMs);
    this.firstReport ??= report;
    return report;
  }

  /** The range of the whole value, whose chunks add up to `totalBytes`. */
  getRange(totalBytes: number): Pick<Report, "low" | "high" | "method"> {
    const { bytes = 1, low = bytes, high = bytes, method } = this.firstReport ?? {};
    const margin = method === "heap" ? (this.heap?.computeMargin?.(totalBytes) ?? 0) : 0;
    const scale = (bound: number, sign: number): number =>
      Math.round(totalBytes * (bytes > 0 ? bound / bytes : 1) + sign * margin);
    return { low: scale(low, -1), high: scale(high, 1), method };
  }
}
