import { host } from "#host";
import type { SlicedMeasurement } from "../measurement/measurer.js";
import { checkProgressOptions } from "../validation/arguments.js";
import { modelMeasurer } from "../walk/model-measurer.js";
import { selectHeapMeasurer } from "./measurers.js";
import { parseOptions, WALK_OPTIONS, type WalkOptions } from "./options.js";

export interface AsyncOptions extends WalkOptions {
  /** Aborting rejects the promise with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
  /** Called after each slice with the totals so far. */
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

export interface Progress {
  readonly bytes: number;
  readonly objects: number;
}

const ASYNC_OPTIONS: readonly string[] = [...WALK_OPTIONS, "signal", "onProgress"];
const SLICE_MS = 2;
/** Each restart after this many doubles the slices, so that a traversal ends between two full collections. */
const RESTARTS_BEFORE_BACKOFF = 3;
const SLICES_BETWEEN_MEMORY_CHECKS = 8;
const MAX_MEMORY_GROWTH_BYTES = 256e6;
const MIN_OBJECT_BYTES = 24;
/** The largest heap of a browser, which does not tell its size. */
const MAX_UNKNOWN_HEAP_BYTES: number = 2 ** 32;

/** `estimate` in slices, between which the event loop runs. */
export async function estimateAsync(value: unknown, options: AsyncOptions = {}): Promise<number> {
  const settings = parseOptions(options, ASYNC_OPTIONS);
  checkProgressOptions(options);

  const heapMeasurement = selectHeapMeasurer(value, settings)?.startSliced(value, settings);
  const bytes = heapMeasurement && (await runSlices(heapMeasurement, options));
  return bytes ?? ((await runSlices(modelMeasurer.startSliced(value, settings), options)) as number);
}

async function runSlices(
  measurement: SlicedMeasurement,
  { signal, onProgress }: AsyncOptions,
): Promise<number | undefined> {
  try {
    let startBytes = 0;
    let sliceMs = SLICE_MS;
    for (let sliceCount = 0; ; sliceCount++) {
      const backoffFactor = 2 ** Math.max(0, measurement.restartCount - RESTARTS_BEFORE_BACKOFF);
      const isDone = measurement.runSlice(host.now() + backoffFactor * sliceMs);
      if (isDone === undefined) return undefined;
      onProgress?.({ bytes: measurement.bytes, objects: measurement.objectCount });
      if (isDone) return measurement.bytes;
      if (sliceCount === 0) startBytes = getUsedBytes();
      else if (sliceMs > SLICE_MS || sliceCount % SLICES_BETWEEN_MEMORY_CHECKS === 0) {
        sliceMs = isGrowingTooFast(measurement, startBytes) ? 2 * sliceMs : SLICE_MS;
      }
      await host.yieldToEventLoop();
      signal?.throwIfAborted();
    }
  } finally {
    measurement.close();
  }
}

/**
 * Whether the value may be growing as fast as it is read, in which case the slices must grow. A collection is read only
 * up to the length that it had, so that requires a linked structure.
 */
function isGrowingTooFast({ objectCount }: SlicedMeasurement, startBytes: number): boolean {
  return objectCount * MIN_OBJECT_BYTES > startBytes || getUsedBytes() > 2 * startBytes + MAX_MEMORY_GROWTH_BYTES;
}

function getUsedBytes(): number {
  const bytes = host.getUsedBytes();
  return Number.isFinite(bytes) ? bytes : MAX_UNKNOWN_HEAP_BYTES;
}
