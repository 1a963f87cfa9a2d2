// The command line. It is separate from options.ts, so that the child process need not load the parser.
import { Command, CommanderError, Option } from "commander";
import { LIST_CHOICES, MAP_CHOICES } from "../layouts/jvm/containers.js";
import { parsePositiveInteger, parseSeconds, parseSize, parseSparkSize } from "./option-values.js";
import type { CommandOptions } from "./options.js";
import { FORMATS } from "./source.js";

declare const PACKAGE_VERSION: string;

const DESCRIPTION = `Reports how many bytes data occupies on the heap, by path and by type.

Reads JSON, JSON Lines, CSV and TSV (compressed too), Parquet, directories of
these, heap dumps (.heapsnapshot, .hprof) and JavaScript modules.
A module is RUN to get its export, so specify only code that you trust.

Given two files, it reports what grew from the first to the second. Given three
or more dumps, it reports what grew in every interval.`;

const EXAMPLES = `
Examples:
  heapweight data.json                       the total, top branches and types
  heapweight data.json --html data.html      and a zoomable treemap
  heapweight events.jsonl.gz --max 50MB      fail a CI job above 50 MB
  cat data.json | heapweight --json          the Report, for scripts
  heapweight state.js --export cache         run a module, measure one export
  heapweight table.json --copies 8           a copy for each of 8 workers
  heapweight table.csv --layout jvm          as maps, a case class, Spark's rows
  heapweight table.csv --classes Row.scala   as your own class
  heapweight table.csv --key id              in a map, as a broadcast variable
  heapweight table.parquet --join id         in Spark's broadcast hash join
  heapweight table/ --cache --columns id,day the size of df.cache() for them
  heapweight app.hprof --class Session       the deep size of its instances
  heapweight before.hprof after.hprof        growth between two dumps
  heapweight 1.hprof 2.hprof 3.hprof         steady growth
  heapweight --pid 4242 --interval 60        growth in a running process
  heapweight app.hprof --path Shop.carts     one value's size and retainers
  heapweight app.heapsnapshot --waste        avoidable memory, with remedies

Exit codes: 0 success, 1 over --max, 2 error.`;

function createCommand(): Command {
  return new Command("heapweight")
    .description(DESCRIPTION)
    .argument("[files...]", "the input, or its states from oldest to newest; - or none for standard input")
    .optionsGroup("Input:")
    .addOption(new Option("--format <format>", "override the detected format").choices(FORMATS))
    .option("--export <name>", "the module's export (default: its default export, or else all of them)")
    .addOption(
      new Option("--pid <pid>", "dump a running Node process or JVM, which pauses it (Linux)")
        .argParser(parsePositiveInteger)
        .conflicts("format"),
    )
    .option("--interval <seconds>", "with --pid, compare two dumps taken this far apart", parseSeconds)
    .option("--header", "a CSV file's first row names its columns (default)")
    .option("--no-header", "a CSV file's first row is data")
    .option("--columns <names>", "only these columns of a table, such as id,name")
    .optionsGroup("Queries:")
    .option("--path <path>", "only the values at a path, as a report prints it")
    .option("--class <name>", "only the instances of one class in a heap dump")
    .option("--subclasses", "with --class, include its subclasses")
    .option("--waste", "also list avoidable memory, with remedies")
    .optionsGroup("Output:")
    .option("--json", "print the complete Report as JSON")
    .option("--html <file>", "also write a treemap page that works offline")
    .option("--depth <levels>", "levels of the tree to print (default: 4)", parsePositiveInteger)
    .option("--top <count>", "children per branch, and types, to print (default: 8)", parsePositiveInteger)
    .option("--max <size>", "exit with 1 above this size or growth, such as 50MB", parseSize)
    .optionsGroup("Measuring:")
    .addOption(new Option("--layout <heap>", "the running V8 (default), or a JVM").choices(["v8", "jvm"]))
    .option("--copies <count>", "the total for this many workers or executors", parsePositiveInteger)
    .addOption(
      new Option("--budget <ms>", "sample if the traversal takes longer")
        .argParser(parsePositiveInteger)
        .conflicts("copies"),
    )
    .addOption(new Option("--exact", "take a heap snapshot: exact, but slow").conflicts("budget"))
    .optionsGroup("JVM (each implies --layout jvm, or overrides the value in an .hprof):")
    .option("--jdk <version>", "8, 11, 17 (default), 21 or 25", parsePositiveInteger)
    .option("--compressed-oops", "4-byte references (default)")
    .option("--no-compressed-oops", "8-byte references, as on heaps from 32 GB")
    .option("--compressed-class-pointers", "12-byte headers (default)")
    .option("--no-compressed-class-pointers", "16-byte headers")
    .option("--compact-headers", "8-byte headers, on JDK 25")
    .option("--no-compact-headers", "ordinary headers (default)")
    .option("--alignment <bytes>", "object alignment (default: 8)", parsePositiveInteger)
    .option("--classes <file>", "the records' class: .scala, .java or .json")
    .addOption(new Option("--list <class>", "the JVM class for arrays").choices(LIST_CHOICES))
    .addOption(new Option("--map <class>", "the JVM class for objects and Maps").choices(MAP_CHOICES))
    .optionsGroup("Tables on Spark (each implies --layout jvm):")
    .option("--key <column>", "store the records in a map by this column")
    .addOption(
      new Option("--join <columns>", "the relation of a broadcast hash join").conflicts(["key", "list", "map"]),
    )
    .addOption(new Option("--cache", "the column batches of df.cache()").conflicts(["key", "join", "list", "map"]))
    .optionsGroup("Whether a broadcast fits (with --join, --key or --classes):")
    .option("--driver-memory <size>", "spark.driver.memory (default: 1g)", parseSparkSize)
    .option("--driver-cores <count>", "the driver's cores, for its page size (default: 1)", parsePositiveInteger)
    .option("--executor-memory <size>", "spark.executor.memory (default: 1g)", parseSparkSize)
    .option("--executor-cores <count>", "spark.executor.cores (default: 1)", parsePositiveInteger)
    .option("--max-result-size <size>", "spark.driver.maxResultSize; 0 is unlimited (default: 1g)", parseSparkSize)
    .optionsGroup("Other:")
    .version(PACKAGE_VERSION, "-v, --version", "print the version")
    .helpOption("-h, --help", "print this help")
    .addHelpText("after", EXAMPLES)
    .configureOutput({ outputError() {} })
    .exitOverride();
}

/** Returns undefined after printing the help or the version. */
export function parseArguments(argv: readonly string[]): CommandOptions | undefined {
  const command = createCommand();
  try {
    const files = command.parse(argv).args;
    const options = command.opts();
    if (options.pid !== undefined) {
      if (files.length > 0) throw new Error(`--pid cannot be used with a file; received ${files[0]}`);
      return { ...options, files };
    }
    if (files.length === 0 && process.stdin.isTTY) {
      if (argv.length === 2) command.help();
      throw new Error("specify a file or --pid, or pipe data to standard input");
    }
    if (files.slice(0, -1).includes("-")) throw new Error("only the last input can be standard input (-)");
    return { ...options, files: files.length > 0 ? files : ["-"] };
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return undefined;
    throw new Error(error.message.replace(/^error: /, ""));
  }
}
