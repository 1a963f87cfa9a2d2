// The median time of a call of each interface and each peer, in one process that has run all of them on all inputs.
import { execFileSync } from "node:child_process";
import { serialize } from "node:v8";
import { entrySize, estimate, explain, SizeTracker } from "heapweight";
import { jvm } from "heapweight/jvm";
import sizeof from "object-sizeof";
import { Bench } from "tinybench";
import { projectRoot } from "../test/support/child.js";
import { createArray } from "../test/support/values.js";
import { inputs } from "./inputs.js";
import { computeMedian, formatDuration, printTable } from "./results.js";

const UPDATE_COUNT = 200_000;
const PROCESS_COUNT = 15;
const PLAIN_OPTIONS = { plain: true };
const JVM_OPTIONS = { layout: jvm() };
const FIRST_CALL_PROGRAM = `
  const startMs = performance.now();
  (await import("heapweight")).estimate(new Int32Array(10001));
  console.log(String(performance.now() - startMs));`;

const sizers = {
  "`estimate`": (value) => estimate(value),
  "`plain: true`": (value) => estimate(value, PLAIN_OPTIONS),
  "`entrySize`": (value) => entrySize(value, "/a/cache/key"),
  "`explain`": (value) => explain(value),
  "`layout: jvm()`": (value) => estimate(value, JVM_OPTIONS),
  "`object-sizeof`": (value) => sizeof(value),
  "`v8.serialize`": (value) => serialize(value),
  "`JSON.stringify`": (value) => JSON.stringify(value),
};

function measureCallMs(computeSize, values) {
  const bench = new Bench({ time: 400, iterations: 7, warmupTime: 200, warmupIterations: 3, throws: true });
  const sizeAll = () => {
    for (const value of values) computeSize(value);
  };
  return bench.add("", sizeAll, { async: false }).runSync()[0].result.latency.p50 / values.length;
}

function measureUpdateMs(entries) {
  const startMs = performance.now();
  const table = new Map();
  const tracker = new SizeTracker(table);
  for (let id = 0; id < UPDATE_COUNT && tracker.bytes < 1e9; id++) {
    table.set(id, { ...entries[id % entries.length], extensions: undefined });
    tracker.afterUpdate();
  }
  return (performance.now() - startMs) / UPDATE_COUNT;
}

function measureFirstCallMs() {
  const args = ["--input-type=module", "--eval", FIRST_CALL_PROGRAM];
  return Number(execFileSync(process.execPath, args, { cwd: projectRoot }));
}

const valueLists = Object.values(inputs).map((loadValues) => loadValues());
for (const [value] of valueLists) for (const computeSize of Object.values(sizers)) computeSize(value);
printTable(
  ["Call", ...Object.keys(inputs)],
  Object.entries(sizers).map(([name, computeSize]) => [
    name,
    ...valueLists.map((values) => formatDuration(measureCallMs(computeSize, values))),
  ]),
);
printTable(
  ["Operation", "Time"],
  [
    ["Import and first call", formatDuration(computeMedian(createArray(PROCESS_COUNT, measureFirstCallMs)))],
    ["An insertion with a `SizeTracker`", formatDuration(measureUpdateMs(valueLists[0]))],
  ],
);
