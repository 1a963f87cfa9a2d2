import type { CommandResult, Job, OnProgress } from "../job.js";
import { type CommandOptions, rejectOptions } from "../options.js";

export async function executeJob({ sources, options }: Job, onProgress: OnProgress): Promise<CommandResult> {
  const nonDump = sources.find(({ format }) => format !== "dump");
  if (!nonDump || sources.length === 1) return measureSources(sources, options, onProgress);
  if (sources.length > 2) throw new Error(`three or more inputs must all be heap dumps; ${nonDump.name} is not one`);

  const [earlier, source] = sources;
  const { readStoredReport } = await import("./stored-report.js");
  const [storedBefore, storedAfter] = options.format ? [] : await Promise.all(sources.map(readStoredReport));
  if (!storedBefore && !storedAfter && [earlier.format, source.format].includes("dump")) {
    throw new Error(`only one of ${earlier.name} and ${source.name} is a heap dump, so they cannot be compared`);
  }
  if (storedAfter) rejectOptions(options, ["path", "waste", "exact", "layout"], "does not apply to a stored Report");
  const before = storedBefore ?? (await measureSources([earlier], { ...options, waste: undefined }, onProgress)).report;
  const after = storedAfter
    ? { report: storedAfter, format: source.format }
    : await measureSources([source], options, onProgress);
  const { compare } = await import("../../api/compare.js");
  return { ...after, report: compare(before, after.report) };
}

/** @param sources One input of any format, or several dumps. */
async function measureSources(
  sources: Job["sources"],
  options: CommandOptions,
  onProgress: OnProgress,
): Promise<CommandResult> {
  if (sources[0].format !== "dump")
    return (await import("../data/estimate.js")).estimateData(sources[0], options, onProgress);
  const report = await (await import("./dumps.js")).readDumps(sources, options, onProgress);
  return { report, format: "dump", layout: report.vm };
}
