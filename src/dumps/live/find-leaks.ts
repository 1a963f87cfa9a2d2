import { closeSync, openSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { host } from "#host";
import { SteadyGrowthFinder } from "../../graph/growth/steady.js";
import { reportOnHeap } from "../../graph/selection/reports.js";
import { type Checkpoint, runAsync } from "../../graph/task.js";
import type { Report } from "../../report/report.js";
import { attachFormatter } from "../../report/text/attach-formatter.js";
import { createArgumentError } from "../../validation/arguments.js";
import { withFile } from "../input/file.js";
import { createCheckpoint, type ProgressOptions } from "../progress.js";
import { buildHeapGraph } from "../snapshot/graph.js";
import { parseSnapshot } from "../snapshot/parse.js";
import { labelBlockVariables, type ParsedHeap } from "./block-variables.js";
import { checkHeadroom } from "./headroom.js";
import { collectGarbage, takeSnapshot } from "./profiler.js";

export interface FindLeaksOptions extends ProgressOptions {
  /** The calls in the warm-up. The two rounds have 3 and 4 times as many. Default: 250, or fewer if `work` is costly. */
  readonly iterations?: number | undefined;
  /** The memory that a snapshot may use. Default: what is available to the machine or its container. */
  readonly availableBytes?: number | undefined;
}

export interface LeakReport extends Report {
  /** The bytes that one call of `work` leaves on the heap. */
  readonly growth: number;
}

/** Multiples of `iterations`. Each round at least doubles the call count, so a leaking array or Map must reallocate. */
const ROUND_FACTORS = [3, 4];
const DEFAULT_ITERATIONS = 250;
/** Without `iterations`, the warm-up also ends at either of these limits. */
const MAX_WARM_UP_MS = 1000;
const MAX_WARM_UP_BYTES = 64e6;
const CODE_TYPE = "(code)";

/** Searches run one at a time, because each would see the other's leak. */
let queue: Promise<unknown> = Promise.resolve();

/** Calls `work` repeatedly, awaiting each call, and reports what grew in every round, anywhere in this thread's heap. */
export async function findLeaks(work: () => unknown, options: FindLeaksOptions = {}): Promise<LeakReport> {
  const { iterations } = options;
  if (typeof work !== "function") throw createArgumentError("work", "a function", work);
  if (iterations !== undefined && !(Number.isSafeInteger(iterations) && iterations > 0)) {
    throw createArgumentError("iterations", "a positive integer", iterations);
  }
  const checkpoint = createCheckpoint(options);
  const report = queue.then(() => runRounds(work, options, checkpoint));
  queue = Promise.allSettled([report]).then(() => {});
  return report;
}

async function runRounds(work: () => unknown, options: FindLeaksOptions, checkpoint: Checkpoint): Promise<LeakReport> {
  const startMs = host.now();
  const callWork = async (): Promise<void> => {
    options.signal?.throwIfAborted();
    await work();
  };
  // Snapshots stay in files until the last is taken, so that none contains the analysis of another.
  using cleanup = new DisposableStack();
  const saveSnapshot = async (): Promise<number> => {
    await collectGarbage();
    checkHeadroom(options.availableBytes);
    const fd = cleanup.adopt(openAnonymousFile(), closeSync);
    for await (const chunk of takeSnapshot()) writeFileSync(fd, chunk);
    return fd;
  };
  checkHeadroom(options.availableBytes);
  const iterations = await warmUp(callWork, options.iterations);
  const fds = [await saveSnapshot()];
  const callCounts = ROUND_FACTORS.map((factor) => factor * iterations);
  for (const [round, callCount] of callCounts.entries()) {
    await checkpoint("running", round, callCounts.length);
    for (let call = 0; call < callCount; call++) await callWork();
    fds.push(await saveSnapshot());
  }

  const heaps = await Array.fromAsync(fds, readHeapWithoutCode);
  labelBlockVariables(heaps);
  const states = await Array.fromAsync(heaps, ({ graph }) => runAsync(reportOnHeap(graph, { checkpoint })));
  const series = new SteadyGrowthFinder(states[0]);
  for (const [round, callCount] of callCounts.entries()) series.addState(states[round + 1], callCount);
  const result = series.finish(1);
  const steady = { ...result.steady, callCount: callCounts.reduce((sum, callCount) => sum + callCount) };
  return attachFormatter({ ...states[states.length - 1], ...result, steady, elapsedMs: host.now() - startMs });
}

/** Returns the number of calls that it made. */
async function warmUp(callWork: () => Promise<void>, iterations: number | undefined): Promise<number> {
  const [deadlineMs, maxBytes] = [host.now() + MAX_WARM_UP_MS, getLongLivedBytes() + MAX_WARM_UP_BYTES];
  let callCount = 0;
  while (callCount < (iterations ?? DEFAULT_ITERATIONS)) {
    await callWork();
    callCount++;
    if (iterations === undefined && (host.now() > deadlineMs || getLongLivedBytes() > maxBytes)) break;
  }
  return callCount;
}

/** Excludes the young generation, which is mostly garbage. */
function getLongLivedBytes(): number {
  const v8 = process.getBuiltinModule("node:v8");
  return v8
    .getHeapSpaceStatistics()
    .filter(({ space_name }) => !space_name.startsWith("new_"))
    .reduce((sum, { space_used_size }) => sum + space_used_size, v8.getHeapStatistics().external_memory);
}

/** Opens a private temporary file and unlinks it, so that it is deleted however the process ends. */
function openAnonymousFile(): number {
  const path = join(process.getBuiltinModule("node:os").tmpdir(), `heapweight-${crypto.randomUUID()}`);
  const fd = openSync(path, "wx+", 0o600);
  unlinkSync(path);
  return fd;
}

/** Gives compiled code a size of 0, because the JIT compiler adds to it for as long as a program runs. */
async function readHeapWithoutCode(fd: number): Promise<ParsedHeap> {
  const snapshot = await withFile(fd, parseSnapshot);
  const graph = buildHeapGraph(snapshot);
  for (let node = 0; node < graph.count; node++) {
    if (graph.types[graph.type[node]].name === CODE_TYPE) graph.selfBytes[node] = 0;
  }
  return { snapshot, graph };
}
