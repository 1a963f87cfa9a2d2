import { withErrorContext } from "../errors.js";
import type { CommandResult, OnProgress } from "../job.js";
import { type CommandOptions, isForJvm, needsWholeValue } from "../options.js";
import type { Source } from "../source.js";
import { getHeapLimit } from "./input/limits.js";
import { readExport } from "./input/module.js";
import { type Input, openInput } from "./input/open.js";
import { estimateChunks } from "./passes.js";
import type { Target } from "./targets/target.js";
import { createV8Target } from "./targets/v8.js";
import { withColumns } from "./targets/with-columns.js";

/** A document up to this length is traversed as one value, which gives the most detailed Report. */
const MAX_WHOLE_LENGTH = 2 ** 25;
/** Several times what the densest JSON and its spanning tree take on the heap. */
const HEAP_BYTES_PER_CHARACTER = 128;

export async function estimateData(
  source: Source,
  options: CommandOptions,
  onProgress: OnProgress,
): Promise<CommandResult> {
  const target = isForJvm(options)
    ? await (await import("./targets/jvm.js")).createJvmTarget(options)
    : createV8Target(options);
  const result = await withErrorContext(source.name, async (): Promise<CommandResult> => {
    if (source.format !== "module") return estimateFile(source, options, target, onProgress);
    onProgress({ phase: "running the module" });
    const { value } = await readExport(source.name, options.export);
    onProgress({ phase: options.exact ? "taking a heap snapshot" : "measuring" });
    return { format: "module", ...(await target.estimateValue(value, false)) };
  });
  return { ...result, layout: target.name };
}

async function estimateFile(
  source: Source,
  options: CommandOptions,
  baseTarget: Target,
  onProgress: OnProgress,
): Promise<CommandResult> {
  const input = await openInput(source, {
    isFormatExplicit: options.format !== undefined,
    hasHeader: options.header,
    columns: options.columns,
    fields: baseTarget.fields,
    views: baseTarget.views ?? { json: true, spark: false },
    maxWholeLength: Math.min(MAX_WHOLE_LENGTH, getHeapLimit() / HEAP_BYTES_PER_CHARACTER),
    maySplit: (path) => baseTarget.maySplit(path),
  });
  const { format, reader, files } = input;
  const isDelimited = format === "csv" || format === "tsv";
  if (options.header !== undefined && !isDelimited)
    throw new Error(`--header and --no-header require CSV or TSV input; detected format: ${format}`);
  const isTable = !format.startsWith("json") || options.columns !== undefined;
  const needsColumns = isTable && (!isForJvm(options) || needsWholeValue(options));
  const target = needsColumns ? withColumns(baseTarget, options.columns) : baseTarget;
  if (!target.inference) files.singleContent?.disableBuffering();
  const mayBeSnapshot = options.format === undefined && (source.diskBytes === undefined || source.path === undefined);

  const result = await estimateChunks(input, target, ({ value, isWhole }, isFirstPass) => {
    // A piped snapshot is valid JSON, but the user wants the size of the heap that it describes.
    if (mayBeSnapshot && isSnapshot(value)) throw new Error("is a heap snapshot, which must be named as a file");
    const phase = isFirstPass ? "measuring" : "measuring again, with the final types";
    onProgress(isWhole ? { phase } : { phase, done: files.sourceBytes, total: source.diskBytes });
  });
  const hasSparkTypes = result.table?.asRowsBytes !== undefined && options.classes === undefined;
  const notes = [...(reader.notes ?? []), ...(hasSparkTypes ? [describeSparkReader(input)] : [])];
  return {
    format,
    textBytes: format === "parquet" ? undefined : files.contentBytes,
    notes: notes.length > 0 ? notes : undefined,
    ...result,
  };
}

function describeSparkReader({ format, reader: { sparkOptions = [] } }: Input): string {
  const method = { json: "json", jsonl: "json", csv: "csv", tsv: "csv", parquet: "parquet" }[format];
  return `The types are those of spark.read.${method}, with ${sparkOptions.join(", ") || "default options"}`;
}

function isSnapshot(value: unknown): boolean {
  return Object(value).snapshot?.meta?.node_fields !== undefined;
}
