// Estimates the size of JSON files on JDK 17, and times the estimate: node bench/jvm.js FILE...
// With HEAPWEIGHT_JDKS and SPARK_JARS set, also prints the size measured on the JVM, and Spark's size and time.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { estimate } from "heapweight";
import { jvm, parseJson } from "heapweight/jvm";
import { ALL_VMS } from "../test/jvm/cases/vms.js";
import { jars, jdks, measureOnJvms } from "../test/jvm/oracle/run.js";

const WARMUP_RUN_COUNT = 3;
const RUN_COUNT = 7;
const layout = jvm();

const formatJacksonRead = (file) =>
  `new com.fasterxml.jackson.databind.ObjectMapper().readValue(new java.io.File(${JSON.stringify(resolve(file))}), Object.class)`;
const computeMedianMs = (times) =>
  Number(
    times
      .slice(WARMUP_RUN_COUNT)
      .sort((a, b) => a - b)
      [RUN_COUNT >> 1].toFixed(1),
  );
const formatRelativeError = (bytes, jvmBytes) => `${((bytes / jvmBytes - 1) * 100).toFixed(2)}%`;

function runHeapweight(value) {
  const times = Array.from({ length: WARMUP_RUN_COUNT + RUN_COUNT }, () => {
    const start = performance.now();
    estimate(value, { layout });
    return performance.now() - start;
  });
  return { bytes: estimate(value, { layout }), ms: computeMedianMs(times) };
}

function runSpark(file) {
  const directory = mkdtempSync(join(tmpdir(), "heapweight-spark-"));
  const source = join(directory, "Timing.java");
  writeFileSync(
    source,
    `class Timing { public static void main(String[] arguments) throws Exception {
      Object value = ${formatJacksonRead(file)};
      for (int run = 0; run < ${WARMUP_RUN_COUNT + RUN_COUNT}; run++) {
        long start = System.nanoTime(), bytes = org.apache.spark.util.SizeEstimator.estimate(value);
        System.out.println(bytes + " " + (System.nanoTime() - start) / 1e6);
      }
    } }`,
  );
  try {
    const opens = ["lang", "util"].map((name) => `--add-opens=java.base/java.${name}=ALL-UNNAMED`);
    const args = [...opens, "-cp", join(process.env.SPARK_JARS, "*"), source];
    // Without these, loading the estimator looks up the local host's name.
    const env = { ...process.env, SPARK_LOCAL_IP: "127.0.0.1", SPARK_LOCAL_HOSTNAME: "localhost" };
    const output = execFileSync(join(jdks.get(17), "bin", "java"), args, { env, encoding: "utf8", stdio: "pipe" });
    const runs = output
      .trim()
      .split("\n")
      .map((line) => line.split(" ").map(Number));
    return { bytes: runs[0][0], ms: computeMedianMs(runs.map(([, ms]) => ms)) };
  } finally {
    rmSync(directory, { recursive: true });
  }
}

function compareEstimators(file) {
  const text = readFileSync(file, "utf8");
  const { bytes, ms } = runHeapweight(JSON.parse(text));
  const parseJsonBytes = estimate(parseJson(text), { layout });
  if (!jdks.has(17) || jars.length === 0) return { "JSON.parse": bytes, parseJson: parseJsonBytes, ms };
  const suite = { declarations: [], values: [{ java: formatJacksonRead(file) }], layouts: [] };
  const [jvmBytes] = measureOnJvms(suite, [ALL_VMS[0]])[0].sizes;
  const spark = runSpark(file);
  return {
    JVM: jvmBytes,
    "JSON.parse": formatRelativeError(bytes, jvmBytes),
    "parseJson error (bytes)": parseJsonBytes - jvmBytes,
    Spark: formatRelativeError(spark.bytes, jvmBytes),
    ms,
    "Spark ms": spark.ms,
  };
}

const files = process.argv.slice(2);
if (files.length === 0) {
  console.error("usage: node bench/jvm.js FILE.json...");
  process.exitCode = 2;
} else console.table(Object.fromEntries(files.map((file) => [basename(file), compareEstimators(file)])));
