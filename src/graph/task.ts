// One analysis serves `explain`, which is synchronous, and the dump readers, which report progress and read files.

/** A computation that yields each value that may be a promise, and is resumed with its result. */
export type AnalysisTask<Result> = Generator<unknown, Result, unknown>;

/** Reports progress. An asynchronous one also yields to the event loop, and rejects once the caller has aborted. */
export type Checkpoint = (phase: string, done: number, total: number) => Promise<void> | void;

/** The number of nodes or edges that a long loop handles between two checkpoints. */
export const CHECKPOINT_INTERVAL: number = 2 ** 20;

/** The equivalent of `await` in a task. */
export function* waitFor<Result>(value: Result | Promise<Result>): AnalysisTask<Result> {
  return (yield value) as Result;
}

export async function runAsync<Result>(task: AnalysisTask<Result>): Promise<Result> {
  let state = task.next();
  while (!state.done) state = task.next(await state.value);
  return state.value;
}

/** `task` must not yield a promise. */
export function runSync<Result>(task: AnalysisTask<Result>): Result {
  let state = task.next();
  while (!state.done) state = task.next(state.value);
  return state.value;
}
