import {
  type BroadcastStatistics,
  estimateDriverPeak,
  estimateExecutorPeak,
  estimatePageGrowthPeak,
  estimateSerializedSize,
} from "./broadcast-memory.js";
import { type MemorySettings, MIB } from "./memory-settings.js";

export type Verdict = "yes" | "borderline" | "no";

export interface LimitCheck {
  readonly verdict: Verdict;
  /** The estimated peak. For a heap, it includes Spark's own objects and the serialized pieces. */
  readonly requiredBytes: number;
  readonly limitBytes: number;
  /** Unless the verdict is `yes`: a setting for which it is. */
  readonly suggestedBytes?: number;
}

export interface FitAssessment {
  /** Whether the broadcast succeeds. `driver` covers every limit except the executor's memory. */
  readonly fit: { readonly driver: Verdict; readonly executor: Verdict };
  readonly limits: Readonly<Record<"driverMemory" | "executorMemory" | "maxResultSize", LimitCheck>>;
  /** The compressed pieces that the driver and each executor store beside the value. */
  readonly serializedBytes: number;
}

/** A requirement, and the ratios of it to the limit between which real Spark may either succeed or fail. */
type Requirement = readonly [estimate: (limitBytes: number) => number, minRatio: number, maxRatio: number];

const HEAP_RATIOS = [0.82, 1.05] as const;
/** This peak consists mostly of arrays of known sizes, so that it cannot exceed the heap. */
const PAGE_GROWTH_RATIOS = [0.84, 1] as const;
const RESULT_RATIOS = [0.8, 1.15] as const;

/** @param exceedsFixedLimit Whether Spark rejects the relation's size or row count, whatever the memory. */
export function assessFit(
  statistics: BroadcastStatistics,
  settings: MemorySettings,
  exceedsFixedLimit = false,
): FitAssessment {
  const { driverMemory, driverCores, executorMemory, executorCores, maxResultSize, jdk } = settings;
  const limits = {
    driverMemory: checkLimit(driverMemory, [
      [(heapBytes) => estimateDriverPeak(statistics, heapBytes, driverCores), ...HEAP_RATIOS],
      [(heapBytes) => estimatePageGrowthPeak(statistics, heapBytes, jdk), ...PAGE_GROWTH_RATIOS],
    ]),
    executorMemory: checkLimit(executorMemory, [
      [(heapBytes) => estimateExecutorPeak(statistics, heapBytes, executorCores), ...HEAP_RATIOS],
    ]),
    maxResultSize: checkLimit(maxResultSize, [[() => statistics.resultBytes, ...RESULT_RATIOS]]),
  };
  const driver = exceedsFixedLimit
    ? "no"
    : getWorstVerdict([limits.driverMemory.verdict, limits.maxResultSize.verdict]);
  return {
    fit: { driver, executor: limits.executorMemory.verdict },
    limits,
    serializedBytes: estimateSerializedSize(statistics),
  };
}

export function getWorstVerdict(verdicts: readonly Verdict[]): Verdict {
  return verdicts.includes("no") ? "no" : verdicts.includes("borderline") ? "borderline" : "yes";
}

/** @param limitBytes 0 is unlimited. */
function checkLimit(limitBytes: number, requirements: readonly Requirement[]): LimitCheck {
  const getVerdict = (limit: number): Verdict =>
    getWorstVerdict(
      requirements.map(([estimate, minRatio, maxRatio]) => {
        const ratio = limit === 0 ? 0 : estimate(limit) / limit;
        return ratio <= minRatio ? "yes" : ratio <= maxRatio ? "borderline" : "no";
      }),
    );
  const requiredBytes = Math.round(Math.max(...requirements.map(([estimate]) => estimate(limitBytes))));
  const verdict = getVerdict(limitBytes);
  if (verdict === "yes") return { verdict, requiredBytes, limitBytes };
  // A search, because the requirement depends on the heap size, through the sizes of pages and regions.
  let suggestedBytes = limitBytes;
  while (getVerdict(suggestedBytes) !== "yes") {
    const step = suggestedBytes < 2048 * MIB ? 256 * MIB : 1024 * MIB;
    suggestedBytes = step * (Math.floor(suggestedBytes / step) + 1);
  }
  return { verdict, requiredBytes, limitBytes, suggestedBytes };
}
