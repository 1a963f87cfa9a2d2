import { extrapolate } from "./extrapolate.js";
import type { SizeEstimate } from "./sampled-walk.js";
import type { Sample } from "./sampler.js";

/** How much of its pages a value fills. The maximum allows for pages that neither the walk nor the draws have met. */
const [TYPICAL_PAGE_USE, MAX_PAGE_USE] = [0.75, 1.3];
/** With more of the drawn bytes on pages that were met more than once, the pages cap the estimate, and then `high`. */
const [MIN_INSIDE_SHARE, BOUNDING_INSIDE_SHARE] = [0.6, 0.85];
/** The share of the exact part by which a range is widened, for rare large objects in a small remainder. */
const MIN_MARGIN = 0.02;

/** The size that a sample stands for. If it `isUnbounded`, `bytes` is only the upper bound. It does not read the value. */
export function summarizeSample(sample: Sample): SizeEstimate & { isUnbounded: boolean } {
  const { exactBytes, isComplete, graph, spanBytes = 0 } = sample;
  if (graph === undefined)
    return {
      bytes: exactBytes,
      low: exactBytes,
      high: Math.max(exactBytes, sample.maxBytes),
      isUnbounded: !isComplete,
    };
  const { seenBytes, insideShare, bytes, low, high } = extrapolate(graph);
  const maxBytes = Math.max(exactBytes + seenBytes, sample.maxBytes);
  const toTotal = (sampledBytes: number): number => Math.round(Math.min(maxBytes, exactBytes + sampledBytes));
  // Nothing is known of the slots that there was no time to reach, or of what lies beyond a truncated draw.
  const coverage = Math.min(...graph.strata.map((stratum) => stratum.coverage));
  // Where everything refers to everything, the draws overlap or never end, but they stay on the same pages.
  const freeBytes =
    insideShare < MIN_INSIDE_SHARE
      ? Number.POSITIVE_INFINITY
      : Math.max(seenBytes, spanBytes - exactBytes) / insideShare;
  // A precise sample may exceed that figure a little, since it is an estimate too.
  const exceedsSpan = graph.isTruncated
    ? Number.isFinite(freeBytes)
    : bytes > (high < MAX_PAGE_USE * bytes ? MAX_PAGE_USE : 1) * freeBytes;
  const isUnbounded = graph.isTruncated && !exceedsSpan;
  // An estimate above a bound shows that the sample has missed sharing.
  const isUnreliable = graph.isTruncated || exceedsSpan || exactBytes + bytes > maxBytes;
  const margin = MIN_MARGIN * exactBytes;
  const isOpenEnded = graph.isTruncated || coverage < 1 || sample.isOpenEnded;
  const pageBound = insideShare < BOUNDING_INSIDE_SHARE ? maxBytes : MAX_PAGE_USE * freeBytes;
  return {
    bytes: toTotal(isUnbounded ? maxBytes : exceedsSpan ? Math.max(seenBytes, TYPICAL_PAGE_USE * freeBytes) : bytes),
    low: toTotal(isUnreliable ? seenBytes : Math.max(seenBytes, coverage * low - margin)),
    high: toTotal(isOpenEnded ? maxBytes : Math.min(high, pageBound) + margin),
    isUnbounded,
  };
}
