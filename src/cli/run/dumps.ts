import { heapFormatOf } from "../../dumps/format.js";
import { type ReadHeapOptions, readHeap } from "../../dumps/read-heap.js";
import type { ComparableReport } from "../../graph/growth/compare.js";
import { SteadyGrowthFinder } from "../../graph/growth/steady.js";
import { NotFoundError } from "../../graph/selection/not-found.js";
import type { Report } from "../../report/report.js";
import { withErrorContext } from "../errors.js";
import type { OnProgress } from "../job.js";
import { type CommandOptions, findJvmOption, getVmOptions, isForJvm } from "../options.js";
import type { Source } from "../source.js";

/** The state of an earlier dump in which the selected class or path does not exist yet. */
const EMPTY_STATE: ComparableReport = {
  tree: { kind: "path", name: "", path: "", type: "", bytes: 0, count: 0, objects: 0, children: [] },
  byType: [],
  unseen: [],
  sampled: false,
};

/** Reports on one dump, on the growth between two, or on the steady growth over three or more. */
export async function readDumps(
  sources: readonly Source[],
  options: CommandOptions,
  onProgress: OnProgress,
): Promise<Report> {
  const startMs = performance.now();
  const dumps = sources.map(({ name, path = name }) => ({ name, path }));
  const last = dumps[dumps.length - 1];
  const formats = await Array.fromAsync(dumps, ({ name, path }) => withErrorContext(name, () => heapFormatOf(path)));
  const [snapshot, hprof] = (["heapsnapshot", "hprof"] as const).map((format) => dumps[formats.indexOf(format)]);
  if (snapshot && hprof)
    throw new Error(`${snapshot.name} is a V8 snapshot and ${hprof.name} is a JVM dump, so they cannot be compared`);
  if (snapshot && isForJvm(options))
    throw new Error(`${snapshot.name}: ${findJvmOption(options)} requires a JVM dump; detected format: heapsnapshot`);
  const { class: className, subclasses, path, waste } = options;
  const query: ReadHeapOptions = { className, subclasses, path, jvm: getVmOptions(options), onProgress };
  const readLast = (since?: string): Promise<Report> =>
    withErrorContext(last.name, () => readHeap(last.path, { ...query, waste, since }));
  if (dumps.length <= 2) return readLast(dumps.at(-2)?.path);

  const readEarlier = (index: number): Promise<ComparableReport> =>
    withErrorContext(dumps[index].name, () =>
      readHeap(dumps[index].path, query).catch((error) =>
        error instanceof NotFoundError ? EMPTY_STATE : Promise.reject(error),
      ),
    );
  const series = new SteadyGrowthFinder(await readEarlier(0));
  for (let index = 1; index < dumps.length - 1; index++) series.addState(await readEarlier(index), 1);
  const report = await readLast();
  series.addState(report, 1);
  return { ...report, ...series.finish(dumps.length - 1), elapsedMs: performance.now() - startMs };
}
