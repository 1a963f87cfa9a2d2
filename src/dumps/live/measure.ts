import { setImmediate as nextTurn } from "node:timers/promises";
import { host } from "#host";
import type { HeapGraph } from "../../graph/heap-graph.js";
import { checkPath } from "../../graph/selection/not-found.js";
import { findNodesAtPath } from "../../graph/selection/paths.js";
import { type ReportOptions, reportOnNodes } from "../../graph/selection/reports.js";
import { runAsync } from "../../graph/task.js";
import type { Report } from "../../report/report.js";
import { attachFormatter } from "../../report/text/attach-formatter.js";
import { parseBooleanOption } from "../../validation/arguments.js";
import { createChunkReader, StreamWindow } from "../input/stream-window.js";
import { createCheckpoint, type ProgressOptions } from "../progress.js";
import { buildHeapGraph } from "../snapshot/graph.js";
import { parseSnapshot } from "../snapshot/parse.js";
import { createHandle, findHandleTargets, type Handle } from "./handles.js";
import { checkHeadroom } from "./headroom.js";
import { takeSnapshot } from "./profiler.js";

export interface MeasureOptions extends ProgressOptions {
  /** The memory that the snapshot may use. Default: what is available to the machine or its container. */
  readonly availableBytes?: number | undefined;
  /** Reports on the part of the value at this path, written as a report prints it. */
  readonly path?: string | undefined;
  /** Also lists avoidable memory. */
  readonly waste?: boolean | undefined;
}

export interface SnapshotMeasurement extends Report {
  readonly retainedBytes: number;
}

interface CapturedHeap {
  readonly graph: HeapGraph;
  /** Nodes by handle id. Small integers and V8's constants have no entry. */
  readonly values: ReadonlyMap<string, number>;
}

/** The calls that will share the next snapshot. */
let batch: { readonly handles: Handle[]; readonly capture: Promise<CapturedHeap> } | undefined;
/** Serializes snapshots, so that only one at a time uses memory. */
let captureQueue: Promise<unknown> = Promise.resolve();

/**
 * The exact size of a live value, from a snapshot of this thread's heap. That pauses the thread, and uses several
 * times the heap's size in memory; the call rejects if less is available.
 */
export function measure(value: unknown, options: MeasureOptions = {}): Promise<SnapshotMeasurement> {
  // Not `async`, and no closure here uses `value`: either would retain it, and be reported as its retainer.
  const startMs = host.now();
  try {
    const checkpoint = createCheckpoint(options);
    const { path, waste, availableBytes } = options;
    checkPath(path);
    parseBooleanOption("waste", waste);
    checkHeadroom(availableBytes);
    const [handleId, handle] = createHandle(value);
    batch ??= createBatch();
    batch.handles.push(handle);
    return createMeasurement(batch.capture, handleId, { checkpoint, path, waste }, startMs);
  } catch (error) {
    return Promise.reject(error);
  }
}

async function createMeasurement(
  capture: Promise<CapturedHeap>,
  handleId: string,
  options: ReportOptions,
  startMs: number,
): Promise<SnapshotMeasurement> {
  const { checkpoint, path } = options;
  // Awaited together, so that a failed capture is handled even if the checkpoint throws first.
  const [{ graph, values }] = await Promise.all([capture, checkpoint("reading", 0, 1)]);
  const node = values.get(handleId);
  const starts = node === undefined ? [] : [{ node, segment: "" }];
  const nodes =
    path === undefined
      ? Int32Array.from(starts, (start) => start.node)
      : await runAsync(findNodesAtPath(graph, path, starts));
  const report = await runAsync(reportOnNodes(graph, nodes, options));
  return attachFormatter({ ...report, elapsedMs: host.now() - startMs });
}

function createBatch(): NonNullable<typeof batch> {
  const handles: Handle[] = [];
  const capture = captureQueue.then(() => captureHeap(handles));
  captureQueue = capture.then(discardResult, discardResult);
  return { handles, capture };
}

async function captureHeap(handles: Handle[]): Promise<CapturedHeap> {
  // The stack frames that built the values may refer to their descendants until this event loop turn ends.
  await nextTurn();
  batch = undefined;
  const json = takeSnapshot();
  for (const handle of handles) handle.value = undefined;
  const snapshot = await parseSnapshot(new StreamWindow(createChunkReader(json), Number.POSITIVE_INFINITY));
  const graph = buildHeapGraph(snapshot);
  return { graph, values: findHandleTargets(snapshot, graph) };
}

function discardResult(): void {}
