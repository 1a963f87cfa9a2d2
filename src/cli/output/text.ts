import type { StyledLine, TerminalOptions } from "../../report/text/ansi.js";
import { formatCount } from "../../report/text/format-numbers.js";
import { formatHeadline, formatWithHeadlines } from "../../report/text/format-report.js";
import { describeTraversal } from "../../report/text/summary.js";
import { describeInput, formatDataLines } from "../data/text.js";
import type { CommandResult, Job } from "../job.js";

export function formatTitle(
  { sources, options: { interval } }: Job,
  formatName: (name: string) => string = String,
): string {
  if (interval !== undefined) return `${sources[0].name} over ${interval} s`;
  const names = sources.map(({ name }) => formatName(name));
  return (names.length > 3 ? names.toSpliced(1, names.length - 2, "…") : names).join(" → ");
}

export function formatResult(job: Job, result: CommandResult, terminal: TerminalOptions): string {
  const { sources, options } = job;
  const { report, layout } = result;
  const source = sources[sources.length - 1];
  const input = sources.length === 1 && report.path === undefined && describeInput(source, result);
  const exactBytes = Number.isFinite(report.bytes) && !report.sampled && `${formatCount(report.bytes)} bytes`;
  // The VM of a dump is printed on a separate line.
  const heading: StyledLine[] = [
    [[`${formatTitle(job)}: `], ...formatHeadline(report), [input ? `, ${input}` : ""]],
    [[[exactBytes, layout !== report.vm && layout, describeTraversal(report)].filter(Boolean).join(" · "), "dim"]],
  ];
  return formatWithHeadlines(heading, report, { ...options, ...terminal }, formatDataLines(result));
}
