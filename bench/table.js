// The time and the extra memory of each interface on a 1 GB table, each in a fresh process.
import { monitorEventLoopDelay } from "node:perf_hooks";
import { serialize } from "node:v8";
import { estimate, estimateAsync, explain } from "heapweight";
import { jvm } from "heapweight/jvm";
import { runScript } from "../test/support/child.js";
import { createTable } from "./inputs.js";
import { formatDuration, printTable } from "./results.js";

const ROW_COUNT = 2_600_000;
const FLAGS = ["--expose-gc", "--max-old-space-size=4096"];
const sizers = {
  estimate,
  estimateAsync,
  "budgetMs: 100": (value) => estimate(value, { budgetMs: 100 }),
  explain,
  "layout: jvm()": (value) => estimate(value, { layout: jvm() }),
  "v8.serialize": serialize,
};

async function measureCall(computeSize) {
  const table = createTable(ROW_COUNT);
  gc();
  const previousPeakKib = process.resourceUsage().maxRSS;
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  const startMs = performance.now();
  await computeSize(table);
  return {
    elapsedMs: performance.now() - startMs,
    extraBytes: 1024 * (process.resourceUsage().maxRSS - previousPeakKib),
    delayMs: delays.percentile(99) / 1e6,
  };
}

function measureInChild(name) {
  const { elapsedMs, extraBytes, delayMs } = runScript(new URL(import.meta.url), { flags: FLAGS, args: [name] });
  const pauseMs = name === "estimateAsync" ? delayMs : elapsedMs;
  return [`\`${name}\``, formatDuration(elapsedMs), formatDuration(pauseMs), `${Math.round(extraBytes / 1e6)} MB`];
}

const [sizerName] = process.argv.slice(2);
if (sizerName) console.log(JSON.stringify(await measureCall(sizers[sizerName])));
else printTable(["Call", "Time", "Event loop delay", "Extra memory"], Object.keys(sizers).map(measureInChild));
