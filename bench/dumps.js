// Times the heap dump readers, each run in a process of its own.
//   node bench/dumps.js snapshot DIRECTORY   a 200 MB snapshot, beside @memlab/core, which is installed into DIRECTORY
//   node bench/dumps.js table DIRECTORY      the dump of a 2.6 GB table; needs a JDK on the PATH and 4 GB of disk
//   node bench/dumps.js growth BEFORE AFTER   two dumps of yours: each alone, and their comparison
// The dumps are made in DIRECTORY, and kept for the next run.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { writeHeapSnapshot } from "node:v8";

const ORDER_COUNT = 260_000;
const TABLE_ROW_COUNT = 5_200_000;
const ROUND_COUNT = 3;
const script = fileURLToPath(import.meta.url);

function buildState() {
  const createItem = (id, line) => ({ sku: `stock-unit-${id}-${line}`, count: line, price: id / 7 });
  const createOrder = (id) => ({
    id,
    customer: `customer number ${id}`,
    items: [createItem(id, 1), createItem(id, 2)],
  });
  const orders = JSON.parse(JSON.stringify(Array.from({ length: ORDER_COUNT }, (_, id) => createOrder(id))));
  return { orders, byCustomer: new Map(orders.map((row) => [row.customer, row])) };
}

/** The functions that run in child processes. */
const jobs = {
  async writeSnapshot(file) {
    globalThis.state = buildState();
    // Until the next turn, the stack still references the temporaries of `buildState`.
    await nextTurn();
    writeHeapSnapshot(file);
  },

  async heapweight(file, className) {
    const { readHeap } = await import("heapweight/heap");
    return (await readHeap(file, { className })).bytes;
  },

  async growth(file, since) {
    const { readHeap } = await import("heapweight/heap");
    return (await readHeap(file, { since })).growth;
  },

  async memlab(file, directory) {
    const { config, TraceFinder, utils } = createRequire(join(directory, "index.js"))("@memlab/core");
    config.muteConsole = true;
    const snapshot = await utils.getSnapshotFromFile(file, { buildNodeIdIndex: true });
    const finder = new TraceFinder();
    finder.annotateShortestPaths(snapshot);
    finder.calculateAllNodesRetainedSizes(snapshot);
    return snapshot.nodes.get(0).retainedSize;
  },
};

function runInChild(job, ...args) {
  const start = performance.now();
  const output = execFileSync(process.execPath, ["--max-old-space-size=8192", script, "job", job, ...args], {
    encoding: "utf8",
  });
  return { seconds: (performance.now() - start) / 1000, ...JSON.parse(output.trim().split("\n").at(-1)) };
}

/** Runs the candidates in alternation, and prints the median run of each. */
function compareJobs(file, candidates) {
  const runs = Object.keys(candidates).map(() => []);
  for (let round = 0; round < ROUND_COUNT; round++) {
    Object.values(candidates).forEach((args, index) => void runs[index].push(runInChild(...args)));
  }
  console.log(`${file}: ${Math.round(statSync(file).size / 1e6)} MB, Node ${process.version}`);
  const rows = runs.map((all) => all.toSorted((a, b) => a.seconds - b.seconds)[ROUND_COUNT >> 1]);
  console.table(
    Object.fromEntries(
      Object.keys(candidates).map((name, index) => [
        name,
        { ...rows[index], seconds: Number(rows[index].seconds.toFixed(1)) },
      ]),
    ),
  );
}

const commands = {
  snapshot(directory) {
    const file = join(directory, "orders.heapsnapshot");
    if (!existsSync(file)) runInChild("writeSnapshot", file);
    if (!existsSync(join(directory, "node_modules/@memlab/core"))) {
      execFileSync("npm", ["install", "--silent", "--ignore-scripts", "--prefix", directory, "@memlab/core"], {
        stdio: "inherit",
      });
    }
    compareJobs(file, { heapweight: ["heapweight", file], "@memlab/core": ["memlab", file, directory] });
  },

  growth(before, after) {
    compareJobs(after, {
      before: ["heapweight", before],
      after: ["heapweight", after],
      both: ["growth", after, before],
    });
  },

  table(directory) {
    const file = join(directory, "table.hprof");
    const source = fileURLToPath(new URL("HeapTable.java", import.meta.url));
    if (!existsSync(file))
      execFileSync("java", ["-Xmx10g", "-XX:+UseParallelGC", source, String(TABLE_ROW_COUNT), file]);
    compareJobs(file, { "the table": ["heapweight", file, "HeapTable"], "the whole heap": ["heapweight", file] });
  },
};

const [command, first, ...rest] = process.argv.slice(2);
if (command === "job") {
  const bytes = await jobs[first](...rest);
  const { maxRSS, userCPUTime } = process.resourceUsage();
  console.log(
    JSON.stringify({ userSeconds: Math.round(userCPUTime / 1e5) / 10, peakMb: Math.round(maxRSS * 1.024e-3), bytes }),
  );
} else if (Object.hasOwn(commands, command ?? "") && first) {
  if (rest.length === 0) mkdirSync(first, { recursive: true });
  commands[command](resolve(first), ...rest);
} else {
  console.error("usage: node bench/dumps.js snapshot DIRECTORY | table DIRECTORY | growth BEFORE AFTER");
  process.exitCode = 2;
}
