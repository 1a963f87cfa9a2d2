import { setImmediate as nextTurn } from "node:timers/promises";
import type { Checkpoint } from "../graph/task.js";
import { checkProgressOptions } from "../validation/arguments.js";

export interface HeapProgress {
  /** `reading` and `rereading` count bytes of the file; `linking`, `tracing` and `analysing` count objects or references. */
  readonly phase: string;
  readonly done: number;
  readonly total: number;
}

export interface ProgressOptions {
  readonly onProgress?: ((progress: HeapProgress) => void) | undefined;
  /** Rejects the call with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
}

export function createCheckpoint({ onProgress, signal }: ProgressOptions): Checkpoint {
  checkProgressOptions({ onProgress, signal });
  return async (phase, done, total) => {
    onProgress?.({ phase, done, total });
    await nextTurn();
    signal?.throwIfAborted();
  };
}
