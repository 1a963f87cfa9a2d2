// Runs Grid.scala, with the driver and the executor in separate JVMs.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compileScala, runScala } from "../launch.js";

/** In client mode the driver sizes its pages by the number of processors. */
export const DRIVER_CORES = 2;
const OUT_OF_MEMORY_EXIT_CODE = 3;
const EXECUTOR_LOST_EXIT_CODE = 4;

export function compileGrid(directory) {
  const services = join(directory, "META-INF", "services");
  mkdirSync(services, { recursive: true });
  writeFileSync(
    join(services, "org.apache.spark.scheduler.ExternalClusterManager"),
    "org.apache.spark.SeparateExecutorManager\n",
  );
  compileScala(directory, [join(import.meta.dirname, "Grid.scala")]);
}

function getFailedLimit({ status, stdout, stderr }, isBroadcast) {
  if (/Can't acquire|no enough memory/.test(stdout)) return isBroadcast ? "executorMemory" : "driverMemory";
  if (stdout.includes("maxResultSize")) return "maxResultSize";
  if (stdout.includes("OutOfMemoryError") && status === OUT_OF_MEMORY_EXIT_CODE) return "driverMemory";
  if (stdout.includes("OutOfMemoryError") && status === EXECUTOR_LOST_EXIT_CODE) return "executorMemory";
  throw new Error(`Grid exited with status ${status}: ${stdout.slice(-1000)}\n${stderr.slice(-3000)}`);
}

/** Returns one record per row count, up to and including the first that fails. Sizes in `settings` are in MiB. */
export function runSeries(directory, settings, rowCounts) {
  const { shape, mode, driverMemory, executorMemory, maxResultSize } = settings;
  // Spark retries a failed page allocation until the broadcast times out, so the first OutOfMemoryError ends the run.
  const result = runScala(
    directory,
    [
      `-Xmx${driverMemory}m`,
      "-XX:+ExitOnOutOfMemoryError",
      `-XX:ActiveProcessorCount=${DRIVER_CORES}`,
      "org.apache.spark.Grid",
      ...[shape, mode, `${executorMemory}m`, `${maxResultSize}m`, ...rowCounts.map(String)],
    ],
    settings.jdk,
  );
  const runs = [];
  for (const [, name, value] of result.stdout.matchAll(/^# (\w+) (\d+)/gm)) {
    if (name === "rowCount") runs.push({ ...settings });
    runs.at(-1)[name] = Number(value);
  }
  if (runs.length === 0) getFailedLimit(result);
  return runs.map(({ succeeded, ...run }) => ({
    ...run,
    failedLimit: succeeded ? null : getFailedLimit(result, "serializedBytes" in run),
  }));
}
