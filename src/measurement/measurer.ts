import type { ClassInfo, Layout } from "../layouts/layout.js";
import type { TreeRecorder } from "../recording/tree-recorder.js";
import type { SizeEstimate } from "../sampling/sampled-walk.js";

/** The options of a call, validated and with their defaults. */
export interface Settings {
  readonly layout: Layout;
  /** `options.exclude` if it lists the objects. */
  readonly excludedObjects: readonly object[] | WeakSet<object> | undefined;
  /** `options.exclude` in any form. */
  readonly isExcluded: ((object: object) => boolean) | undefined;
  /** The measurement stops once its total passes this. */
  readonly limit: number;
  readonly budgetMs: number;
  /** The caller guarantees that the value is a tree of plain data. */
  readonly isPlain: boolean;
  readonly isCacheEntry: boolean;
}

export interface Totals {
  readonly bytes: number;
  readonly objectCount: number;
  /** The approximate number of slots that were read. */
  readonly work: number;
}

export interface TreeRequest {
  /** Whether every value needs a node of its own, as a path does. */
  readonly keepsRows: boolean;
  readonly includesWaste: boolean;
}

export interface RecordedTree extends SizeEstimate {
  readonly method: "heap" | "model";
  readonly recorder: TreeRecorder;
  readonly isSampled: boolean;
  /** An upper bound on the compiled regular expressions that `recorder` names. */
  readonly compiledBytes?: number;
  readonly strings?: { readonly concatenations: number; readonly slices: number };
}

/** The table or the elements of a Map, a Set or an array. */
export interface BackingStore {
  readonly bytes: number;
  /** How many insertions and removals cannot make the engine replace it. */
  readonly stableUpdateCount: number;
}

/** A measurement between whose slices the program runs. */
export interface SlicedMeasurement extends Pick<Totals, "bytes" | "objectCount"> {
  /** The number of times that it has restarted. */
  readonly restartCount: number;
  /** True when it is complete. Undefined if it has failed. */
  runSlice(deadlineMs: number): boolean | undefined;
  close(): void;
}

/** Measures the chunks of one value in turn. What a chunk shares with earlier ones counts in the first that has it. */
export interface ChunkMeasurer<Failure = never> {
  /** How far `totalBytes`, the sum of the chunks, can be from the size of the whole value. */
  computeMargin?(totalBytes: number): number;
  count(chunk: unknown): Totals | Failure;
  record(chunk: unknown): RecordedTree | Failure;
}

/**
 * One way to size live values: the heap reader or the model walker.
 * @typeParam Failure The return type for a measurement that fails.
 */
export interface Measurer<Failure = never> {
  count(value: unknown, key: unknown, settings: Settings): Totals | Failure;
  sample(value: unknown, settings: Settings, deadlineMs: number): SizeEstimate | Failure;
  /** @param deadlineMs Infinity without a budget. */
  record(value: unknown, settings: Settings, request: TreeRequest, deadlineMs: number): RecordedTree | Failure;
  startSliced(value: unknown, settings: Settings): SlicedMeasurement;
  startChunked(settings: Settings): ChunkMeasurer<Failure>;
  getBackingStore(collection: object, layout: Layout): BackingStore | Failure;
  getClassInfo(object: object, layout: Layout): ClassInfo | Failure;
}
