import { host } from "#host";
import { UnseenKind } from "../boundaries/unseen.js";
import { SlotSizes } from "../layouts/slot-sizes.js";
import type { Measurer, RecordedTree, Settings } from "../measurement/measurer.js";
import { ObjectReader } from "../read/object-reader.js";
import { isObject, SlotList } from "../read/slots.js";
import type { SizeEstimate } from "../sampling/sampled-walk.js";
import { takeSample } from "../sampling/sampler.js";
import { summarizeSample } from "../sampling/summarize.js";
import { SampledModelWalk } from "./sampled-model-walk.js";
import { TokenPool } from "./token-pool.js";
import { Walk } from "./walk.js";
import { WalkRecorder } from "./walk-recorder.js";

/** The share of a budget that a recorded walk gets. The analysis of its tree takes the rest. */
const RECORDING_SHARE = 0.4;
/** V8 does not slice or concatenate a shorter string. */
const MIN_INDIRECT_STRING_LENGTH = 13;

export const modelMeasurer: Measurer = {
  count: (value, key, settings) => new Walk(settings).start(value).addKey(key).finish(),

  sample: (value, settings, deadlineMs) =>
    sampleWalk(new SampledModelWalk(settings).start(value), settings, deadlineMs),

  record(value, settings, _request, deadlineMs) {
    const nowMs = host.now();
    return recordWalk(new SampledModelWalk(settings), value, settings, nowMs + RECORDING_SHARE * (deadlineMs - nowMs));
  },

  startSliced(value, settings) {
    const walk = new Walk(settings).start(value);
    return {
      get bytes() {
        return walk.bytes;
      },
      get objectCount() {
        return walk.objectCount;
      },
      restartCount: 0,
      runSlice(deadlineMs) {
        while (!walk.step()) if (host.now() >= deadlineMs) return false;
        return true;
      },
      close: () => walk.sizer.reset?.(),
    };
  },

  startChunked(settings) {
    const pool = new TokenPool();
    pool.limitMemory();
    const walk = new SampledModelWalk(settings, pool);
    return {
      count: (chunk) => walk.start(chunk).finish(),
      record: (chunk) => recordWalk(walk, chunk, settings, Number.POSITIVE_INFINITY),
    };
  },

  getBackingStore(collection, layout) {
    const reader = new ObjectReader(collection, { isDataOnly: true, isCopy: true });
    const sizer = layout.createSizer({ claimBytes: () => 0 });
    const slotSizes = new SlotSizes();
    reader.read(collection);
    sizer.measureRoot(collection);
    sizer.measureObject(reader.descriptor, new SlotList(), slotSizes);
    sizer.reset?.();
    return { bytes: slotSizes.shallowBytes, stableUpdateCount: 0 };
  },

  getClassInfo(object, layout) {
    const reader = new ObjectReader(object, { ignoresKnownSize: true });
    reader.read(object);
    return layout.getClassInfo(reader.descriptor, reader.fields);
  },
};

function sampleWalk(
  walk: SampledModelWalk,
  { layout }: Settings,
  deadlineMs: number,
): SizeEstimate & { isUnbounded: boolean; isComplete: boolean } {
  // A copy in another layout can be larger than this whole heap.
  const sample = takeSample(
    walk,
    deadlineMs,
    layout.hasHiddenState ? host.getUsedBytes : () => Number.POSITIVE_INFINITY,
  );
  walk.sizer.reset?.();
  return { ...summarizeSample(sample), isComplete: sample.isComplete };
}

function recordWalk(walk: SampledModelWalk, value: unknown, settings: Settings, deadlineMs: number): RecordedTree {
  const recorder = new WalkRecorder(settings.layout);
  const previousUncertainBytes = walk.sizer.uncertainBytes ?? 0;
  walk.start(value, recorder);
  const result = deadlineMs === Number.POSITIVE_INFINITY ? undefined : sampleWalk(walk, settings, deadlineMs);
  const { bytes, low = bytes, high = bytes }: { bytes: number; low?: number; high?: number } = result ?? walk.finish();
  const isSampled = result?.isComplete === false;
  if (isSampled) {
    const weights = Array.from({ length: recorder.builder.count }, (_, ordinal) =>
      ordinal < recorder.exactNodeCount ? 1 : 2,
    );
    recorder.extrapolate(weights, result.isUnbounded ? low : bytes);
  }
  const mayRetainMore = isObject(value) || (typeof value === "string" && value.length >= MIN_INDIRECT_STRING_LENGTH);
  if (settings.layout.hasHiddenState && mayRetainMore && recorder.builder.count > 0)
    recorder.addUnseen(UnseenKind.engineState, 0);
  const uncertainShare = ((walk.sizer.uncertainBytes ?? 0) - previousUncertainBytes) / (walk.bytes || 1);
  return { method: "model", recorder, isSampled, bytes, low: Math.floor(low * Math.max(0, 1 - uncertainShare)), high };
}
