import { host } from "#host";
import { computeGrowth } from "../graph/growth/compare.js";
import type { HeapGraph } from "../graph/heap-graph.js";
import { findInstances } from "../graph/selection/instances.js";
import { checkPath, NotFoundError } from "../graph/selection/not-found.js";
import { findHeapNodesAtPath, findNodesAtPath } from "../graph/selection/paths.js";
import { reportOnHeap, reportOnNodes, type UntimedReport } from "../graph/selection/reports.js";
import { type AnalysisTask, type Checkpoint, runAsync } from "../graph/task.js";
import type { VmOptions } from "../layouts/jvm/vm.js";
import type { Report } from "../report/report.js";
import { attachFormatter } from "../report/text/attach-formatter.js";
import { createArgumentError, parseBooleanOption } from "../validation/arguments.js";
import { detectFormat, heapFormatOf } from "./format.js";
import { readHprof } from "./hprof/read.js";
import { checkOverrides } from "./hprof/sizing/detect-vm.js";
import { HeapDumpError } from "./input/dump-error.js";
import { withFile } from "./input/file.js";
import { createCheckpoint, type ProgressOptions } from "./progress.js";
import { buildHeapGraph } from "./snapshot/graph.js";
import { parseSnapshot } from "./snapshot/parse.js";

export interface ReadHeapOptions extends ProgressOptions {
  /** Reports on the instances of this class instead of the whole heap. A JVM class may be named without its package. */
  readonly className?: string | undefined;
  /** Makes `className` also select the instances of its subclasses. */
  readonly subclasses?: boolean | undefined;
  /** Reports on the values at this path, written as a report prints it. With `className`, it starts at the instances. */
  readonly path?: string | undefined;
  /** An earlier dump of the same program. The Report then has the growth since that dump. */
  readonly since?: string | URL | undefined;
  /** Also lists what could be saved. */
  readonly waste?: boolean | undefined;
  /** Overrides the VM settings that are detected from a JVM's dump. */
  readonly jvm?: VmOptions | undefined;
}

/**
 * Reads a V8 `.heapsnapshot` or a HotSpot `.hprof` file, which may be compressed with gzip or zstd. Rejects with a
 * `HeapDumpError` if the file is invalid.
 */
export async function readHeap(file: string | URL, options: ReadHeapOptions = {}): Promise<Report> {
  const startMs = host.now();
  if (!isPath(file)) throw createArgumentError("file", "the path of a dump", file);
  checkOptions(options);
  const checkpoint = createCheckpoint(options);
  const report = await (options.since === undefined
    ? runAsync(analyseGraph(await readGraph(file, options, checkpoint), options, checkpoint))
    : compareDumps(options.since, file, options, checkpoint));
  return attachFormatter({ ...report, elapsedMs: host.now() - startMs });
}

function checkOptions({ className, subclasses, path, since, waste, jvm = {} }: ReadHeapOptions): void {
  if (className !== undefined && (typeof className !== "string" || className === "")) {
    throw createArgumentError("className", "a class name", className);
  }
  parseBooleanOption("waste", waste);
  if (parseBooleanOption("subclasses", subclasses) && className === undefined)
    throw new TypeError("subclasses requires className; received className undefined");
  if (since !== undefined && !isPath(since)) {
    throw createArgumentError("since", "the path of an earlier dump (for Reports, use compare)", since);
  }
  checkPath(path);
  checkOverrides(jvm);
}

function isPath(actual: unknown): boolean {
  return typeof actual === "string" || actual instanceof URL;
}

function readGraph(file: string | URL, { jvm = {} }: ReadHeapOptions, checkpoint: Checkpoint): Promise<HeapGraph> {
  return withFile(
    file,
    async (input) => {
      const format = await detectFormat(input);
      if (format === "hprof") return readHprof(file, input, jvm, checkpoint);
      if (format === "heapsnapshot") return buildHeapGraph(await parseSnapshot(input));
      throw input.createError(
        input.available === 0 ? "the file is empty" : "neither a V8 heap snapshot nor an HPROF dump",
      );
    },
    { checkpoint },
  );
}

function* analyseGraph(
  graph: HeapGraph,
  options: ReadHeapOptions,
  checkpoint: Checkpoint,
): AnalysisTask<UntimedReport> {
  const { className, subclasses = false, path, waste } = options;
  const reportOptions = { checkpoint, waste, path };
  const instances = className === undefined ? undefined : findInstances(graph, className, subclasses);
  if (path !== undefined) {
    const starts = instances && [...instances].map((node) => ({ node, segment: instances.length > 1 ? "[*]" : "" }));
    const nodes = yield* starts ? findNodesAtPath(graph, path, starts) : findHeapNodesAtPath(graph, path, checkpoint);
    return yield* reportOnNodes(graph, nodes, reportOptions);
  }
  if (instances === undefined) return yield* reportOnHeap(graph, reportOptions);
  return { ...(yield* reportOnNodes(graph, instances, reportOptions)), instances: instances.length };
}

/** Only one graph is in memory at a time. */
async function compareDumps(
  earlier: string | URL,
  later: string | URL,
  options: ReadHeapOptions,
  checkpoint: Checkpoint,
): Promise<UntimedReport> {
  const [before, after] = await Promise.all([earlier, later].map(heapFormatOf));
  if (before && after && before !== after)
    throw new RangeError(`since and file must have the same format; received ${before} and ${after}`);
  const missing: Error[] = [];
  /** The class or path may be absent from one dump, but not from both. */
  const analyseSide = async (graph: HeapGraph, waste: boolean | undefined): Promise<UntimedReport> => {
    try {
      return await runAsync(analyseGraph(graph, { ...options, waste }, checkpoint));
    } catch (error) {
      if (!(error instanceof NotFoundError) || missing.push(error) > 1) throw error;
      return runAsync(reportOnNodes(graph, new Int32Array(0), { checkpoint, waste }));
    }
  };
  const earlierReport = await analyseSide(
    await readGraph(earlier, options, checkpoint).catch(prefixEarlierError),
    false,
  );
  return computeGrowth(earlierReport, await analyseSide(await readGraph(later, options, checkpoint), options.waste));
}

function prefixEarlierError(error: unknown): never {
  if (error instanceof HeapDumpError) error.message = `the earlier dump: ${error.message}`;
  throw error;
}
