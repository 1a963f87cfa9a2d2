import { basename } from "node:path";
import { escapeUnprintable } from "../report/text/escape-unprintable.js";
import { parseArguments } from "./arguments.js";
import { getPageNotes } from "./data/text.js";
import { formatErrorMessage, withErrorContext } from "./errors.js";
import { type CommandOptions, isForJvm, validateOptions } from "./options.js";
import { resolveHtmlPath, writeHtmlFile } from "./output/html-file.js";
import { formatResultAsJson } from "./output/json.js";
import { formatResult, formatTitle } from "./output/text.js";
import { runJob } from "./run/run-job.js";
import { describeExcess } from "./size-limit.js";
import { openSource, type Source } from "./source.js";
import { detectTerminal } from "./terminal.js";

const EXIT_OVER_MAX = 1;
const EXIT_ERROR = 2;

function reportFailure(message: string, exitCode: number): void {
  process.stderr.write(`heapweight: ${escapeUnprintable(message)}\n`);
  process.exitCode = exitCode;
}

/** Validates the options before any long work, and before a process is paused. */
async function openSources(options: CommandOptions): Promise<Source[]> {
  const { files, format, pid, html } = options;
  const sources = await Array.fromAsync(files, (file) => openSource(file === "-" ? undefined : file, format));
  validateOptions(sources.at(-1)?.format ?? "dump", options);
  if (html !== undefined) await withErrorContext(`cannot write ${html}`, () => resolveHtmlPath(html, sources));
  if (pid === undefined) return sources;
  const { captureDumps } = await import("./attach/capture.js");
  return withErrorContext(`process ${pid}`, () => captureDumps(pid, options));
}

async function executeCommand(argv: readonly string[]): Promise<void> {
  const options = parseArguments(argv);
  if (!options) return;
  const sources = await openSources(options);
  const job = { sources, options };
  const source = sources[sources.length - 1];
  const result = await runJob(job);
  const excess = describeExcess(result, options.max);
  const text = options.json
    ? formatResultAsJson(job, result, excess !== undefined)
    : formatResult(job, result, detectTerminal(process.stdout));
  process.stdout.write(`${text}\n`);

  const { html } = options;
  if (html !== undefined) {
    const { renderHtml } = await import("../report/html/index.js");
    const perCopy = result.format !== "dump" && isForJvm(options);
    const page = renderHtml(result.report, {
      title: formatTitle(job, basename),
      notes: [...(options.class ? [`class ${options.class}`] : []), ...getPageNotes(source, result)],
      perCopy,
    });
    await withErrorContext(`cannot write ${html}`, () => writeHtmlFile(html, sources, page));
  }
  if (excess) reportFailure(`${source.name} ${excess}`, EXIT_OVER_MAX);
}

function handleOutputError(error: NodeJS.ErrnoException): void {
  // EPIPE means that a consumer such as `head` closed the pipe, which is not a failure.
  if (error.code !== "EPIPE") reportFailure(`cannot write the report: ${formatErrorMessage(error)}`, EXIT_ERROR);
}

export async function runCommand(argv: readonly string[]): Promise<void> {
  process.stdout.on("error", handleOutputError);
  await executeCommand(argv).catch((error: unknown) => reportFailure(formatErrorMessage(error), EXIT_ERROR));
}
