import type { ListChoice, MapChoice } from "../layouts/jvm/containers.js";
import type { VmOptions } from "../layouts/jvm/vm.js";
import type { MemoryOptions } from "../layouts/spark/memory-settings.js";
import type { TableOptions } from "../tables/table.js";
import type { Format } from "./source.js";

export interface CommandOptions extends VmOptions, MemoryOptions {
  /** Oldest first; `-` is standard input. Empty with `pid`. */
  readonly files: readonly string[];
  readonly pid?: number;
  /** In seconds. */
  readonly interval?: number;
  readonly class?: string;
  readonly subclasses?: boolean;
  readonly json?: boolean;
  readonly html?: string;
  readonly depth?: number;
  readonly top?: number;
  readonly max?: number;
  readonly format?: Format;
  readonly header?: boolean;
  readonly export?: string;
  readonly layout?: "v8" | "jvm";
  readonly copies?: number;
  readonly budget?: number;
  readonly exact?: boolean;
  readonly classes?: string;
  readonly list?: ListChoice;
  readonly map?: MapChoice;
  readonly key?: string;
  readonly join?: string;
  readonly cache?: boolean;
  readonly columns?: string;
  readonly path?: string;
  readonly waste?: boolean;
}

type OptionNames = readonly (keyof CommandOptions)[];

const VM_OPTIONS: OptionNames = ["jdk", "compressedOops", "compressedClassPointers", "compactHeaders", "alignment"];
const MEMORY_OPTIONS: OptionNames = ["driverMemory", "driverCores", "executorMemory", "executorCores", "maxResultSize"];
const SPARK_OPTIONS: OptionNames = ["key", "join", "cache"];
const MAPPING_OPTIONS: OptionNames = ["classes", "list", "map", ...SPARK_OPTIONS, ...MEMORY_OPTIONS];
/** On a JVM, these need an array of records. */
const TABLE_OPTIONS: OptionNames = [...SPARK_OPTIONS, "columns", "waste", ...MEMORY_OPTIONS];
const WHOLE_VALUE_OPTIONS: OptionNames = ["budget", "exact", "path"];

function getSpecifiedOptions(options: CommandOptions, names: OptionNames): OptionNames {
  return names.filter((name) => options[name] !== undefined);
}

/** Returns the flag of the first of `names` that was specified. */
function findFlag(options: CommandOptions, names: OptionNames): string | undefined {
  const [name] = getSpecifiedOptions(options, names);
  return name && `--${options[name] === false ? "no-" : ""}${name.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
}

/** Throws if any of `names` was specified, because an ignored option would make the result misleading. */
export function rejectOptions(options: CommandOptions, names: OptionNames, reason: string): void {
  const flag = findFlag(options, names);
  if (flag) throw new Error(`${flag} ${reason}`);
}

function pickOptions(options: CommandOptions, names: OptionNames): object {
  return Object.fromEntries(getSpecifiedOptions(options, names).map((name) => [name, options[name]]));
}

export function getVmOptions(options: CommandOptions): VmOptions {
  return pickOptions(options, VM_OPTIONS);
}

export function getTableOptions(options: CommandOptions): TableOptions {
  return pickOptions(options, TABLE_OPTIONS);
}

/** Returns the flag of the first option that selects a JVM layout. */
export function findJvmOption(options: CommandOptions): string | undefined {
  return options.layout === "jvm" ? "--layout jvm" : findFlag(options, [...VM_OPTIONS, ...MAPPING_OPTIONS]);
}

export function isForJvm(options: CommandOptions): boolean {
  return findJvmOption(options) !== undefined;
}

/** Returns the flag of the first option that needs a table. */
export function findTableOption(options: CommandOptions): string | undefined {
  return findFlag(options, TABLE_OPTIONS);
}

/** Whether the input must be in memory as one value, and so cannot be streamed. */
export function needsWholeValue(options: CommandOptions): boolean {
  return getSpecifiedOptions(options, WHOLE_VALUE_OPTIONS).length > 0 || (options.waste === true && !isForJvm(options));
}

export function validateOptions(format: Format, options: CommandOptions): void {
  const { key, join, cache, classes } = options;
  const reject = rejectOptions.bind(undefined, options);
  const classAdvice = "To describe a JVM class, use --classes FILE";
  if (format !== "dump") reject(["class"], `requires a heap dump; detected format: ${format}. ${classAdvice}`);
  if (options.class === undefined) reject(["subclasses"], "requires --class");
  if (options.pid === undefined) reject(["interval"], "requires --pid");
  if (options.files.length > 1) reject(["copies", "budget"], "cannot be used with multiple files");
  if (options.path !== undefined) reject(["copies", "budget"], "cannot be used with --path");
  if (options.waste) reject(["budget"], "cannot be used with --waste");
  if (format !== "module") reject(["export"], `requires a JavaScript module; detected format: ${format}`);
  if (format === "module" || format === "dump")
    reject(["header"], `requires CSV or TSV input; detected format: ${format}`);
  if (format === "dump")
    reject(["layout", "copies", "budget", "exact", "columns", ...MAPPING_OPTIONS], "does not apply to a heap dump");
  if (options.layout === "v8")
    reject([...VM_OPTIONS, ...MAPPING_OPTIONS], "requires --layout jvm; received --layout v8");
  if (format === "module")
    reject(
      isForJvm(options) ? TABLE_OPTIONS : ["columns"],
      "requires a data file, not a module; a program can call weighTable",
    );
  if (format === "dump" || !isForJvm(options)) return;
  if (cache || (key ?? join ?? classes) === undefined)
    reject(MEMORY_OPTIONS, "requires --join, --key or --classes, without --cache");
  if (join !== undefined || cache) reject(["waste"], "cannot be used with --join or --cache");
  reject(["exact"], "measures Node's own heap, so it cannot be used with a JVM layout");
  const tableOption = findTableOption(options);
  if (tableOption) reject(WHOLE_VALUE_OPTIONS, `cannot be used with ${tableOption} on a JVM`);
}
