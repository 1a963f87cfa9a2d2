// Rewrites fixtures/spark*.json and the command's Parquet fixtures. Needs JDK 17 in HEAPWEIGHT_JDKS, and SPARK_JARS.
import { copyFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { canRunSpark } from "./launch.js";
import { runSpark } from "./run.js";
import { ROW_COUNTS } from "./tables.js";

if (!canRunSpark)
  throw new Error("set HEAPWEIGHT_JDKS to the home of JDK 17, and SPARK_JARS to Spark's jars directory");

function copyParquetFiles(directory) {
  for (const codec of ["none", "snappy", "gzip", "zstd", "lz4", "lz4_raw"]) {
    const file = readdirSync(join(directory, codec)).find((name) => name.endsWith(".parquet"));
    copyFileSync(
      join(directory, codec, file),
      new URL(`../../cli/fixtures/customers.${codec}.parquet`, import.meta.url),
    );
  }
}

for (const fixture of Object.keys(ROW_COUNTS)) {
  const sizes = runSpark(fixture, copyParquetFiles);
  writeFileSync(new URL(`../fixtures/${fixture}`, import.meta.url), `${JSON.stringify(sizes, null, 2)}\n`);
}
