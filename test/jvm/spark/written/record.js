// Rewrites test/cli/fixtures/written: tables that Spark wrote, and its sizes. Needs JDK 17 in HEAPWEIGHT_JDKS, and SPARK_JARS.
// Usage: node record.js [OUTPUT_DIRECTORY [ROW_COUNT]]
import { mkdirSync, mkdtempDisposableSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { compileScala, runScala } from "../launch.js";

const [outputDirectory = join(import.meta.dirname, "../../../cli/fixtures/written"), rowCount = "1000"] =
  process.argv.slice(2);
const tables = resolve(outputDirectory, "tables");
using classes = mkdtempDisposableSync(join(tmpdir(), "heapweight-spark-"));

rmSync(tables, { recursive: true, force: true });
mkdirSync(tables, { recursive: true });
compileScala(classes.path, [join(import.meta.dirname, "Written.scala")]);
const flags = ["-Xmx1g", "-Dfile.encoding=UTF-8"];
const { status, stdout, stderr } = runScala(classes.path, [...flags, "Written", tables, rowCount]);
writeFileSync(join(outputDirectory, "sizes.jsonl"), stdout);
if (status !== 0)
  throw new Error(
    `Written exited with status ${status}: ${stderr.slice(stderr.indexOf("Exception in")).slice(0, 3000)}`,
  );
