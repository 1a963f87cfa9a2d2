// Appends runs of real Spark to fixtures/spark-grid.jsonl. Needs JDK 17 in HEAPWEIGHT_JDKS, and SPARK_JARS.
// Usage: node record.js < series.txt
// Each line: SHAPE MODE DRIVER_MIB EXECUTOR_MIB MAX_RESULT_MIB FIRST_THOUSANDS_OF_ROWS MAX_RUN_COUNT GROWTH_FACTOR [JDK]
import { appendFileSync, mkdtempDisposableSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { compileGrid, runSeries } from "./run.js";

const fixture = join(import.meta.dirname, "../../fixtures/spark-grid.jsonl");
using classes = mkdtempDisposableSync(join(tmpdir(), "heapweight-spark-"));

compileGrid(classes.path);
for (const line of readFileSync(0, "utf8").trim().split("\n")) {
  const [shape, mode, ...numbers] = line.split(" ");
  const [driverMemory, executorMemory, maxResultSize, thousands, length, factor, jdk] = numbers.map(Number);
  const rowCounts = Array.from({ length }, (_, index) => 1000 * Math.round(thousands * factor ** index));
  const runs = runSeries(classes.path, { shape, mode, driverMemory, executorMemory, maxResultSize, jdk }, rowCounts);
  appendFileSync(fixture, runs.map((run) => `${JSON.stringify(run)}\n`).join(""));
}
