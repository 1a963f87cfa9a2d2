import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { findLeaks } from "heapweight/heap";
import { beforeAll, describe, expect, test } from "vitest";
import { isLarge } from "../support/scale.js";
import { createScratchDirectory, expectNear, findBranch, isSumConsistent, run, sum } from "./support.js";

const LEAK_BYTES = 8000;
const MAX_NOISE_BYTES = 0.05 * LEAK_BYTES;
const scratch = createScratchDirectory();

async function runScenarios(iterations, names) {
  const TMPDIR = scratch.path("tmp");
  mkdirSync(TMPDIR, { recursive: true });
  const script = join(import.meta.dirname, "scripts/leak-scenarios.js");
  const { stdout, stderr } = await run(process.execPath, [script, iterations, ...names], {
    env: { ...process.env, TMPDIR },
  });
  expect([stderr, readdirSync(TMPDIR)]).toEqual(["", []]);
  return JSON.parse(stdout);
}

/** Each scenario leaks about `LEAK_BYTES` per call, at a path that contains this text. */
const LEAK_PATHS = {
  array: "leak-scenarios.js.auditLog[*]",
  map: "sessions[*].user",
  dictionary: "byId[*]",
  listeners: "emitter._events.reload[*].(closure).payload",
  timers: "_onTimeout.(closure).payload",
  linkedList: "head.(linked by next).payload",
  closureChain: "lastClosure.(closure).previous",
  concatenation: "transcript",
  twoRetainers: "[*].page",
  globals: "globalThis",
  lateRetainer: "lateLog[*]",
  moved: "batches.archived[*]",
  block: "block.(closure).(total or rows)[*]",
  changingBlock: "changingBlock.(closure)",
  besideDrainingQueue: "drained.log[*]",
  fromDrainingQueue: "transferred.log[*]",
  besideFlushedBatch: "flushed.log[*]",
  sharedWithCache: "cached.history.log[*]",
  sharedWithBatch: "leak-scenarios.js.buffered",
};
const NON_LEAKS = ["boundedCache", "garbage", "compiledCode", "weakReferences", "changingRetainers", "requests"];

const isLeaking = ({ growth }) => growth > 0.85 * LEAK_BYTES;

/** Returns each leak with its deepest path, and the growth of the outermost branch that contains no other leak. */
function listLeaks(branch) {
  const leaks = branch.children.filter(isLeaking).flatMap(listLeaks);
  if (leaks.length > 1) return leaks;
  return [{ path: leaks[0]?.path ?? branch.path, growth: branch.growth }];
}

describe.for(isLarge ? [50, 100, 250] : [50])("all scenarios in one search with %i iterations", (iterations) => {
  let report;
  let leaks;
  beforeAll(async () => {
    report = await runScenarios(iterations, [...Object.keys(LEAK_PATHS), "integers", ...NON_LEAKS]);
    leaks = listLeaks(report.tree);
  });

  test("the Report is consistent, and counts the calls", () => {
    expect(report).toMatchObject({
      callCount: 8 * iterations,
      steady: { intervalCount: 2, callCount: 7 * iterations },
    });
    expect(isSumConsistent(report)).toBe(true);
  });

  test.for(Object.entries(LEAK_PATHS))("the leak of scenario %s is at %s", ([, expectedPath]) => {
    const matches = leaks.filter(({ path }) => path.includes(expectedPath));
    expect(matches).toHaveLength(1);
    expectNear(matches[0].growth, LEAK_BYTES, 0.15);
  });

  test("an array of integers is a leak, though it grows only when it is reallocated", () => {
    expectNear(findBranch(report, "leak-scenarios.js.callIds").growth, 8, 0.7);
  });

  test("a larger bounded cache, garbage, compiled code, weak references, new retainers and requests are not leaks", () => {
    expect(leaks).toHaveLength(Object.keys(LEAK_PATHS).length);
    expect(report.growth - sum(leaks.map(({ growth }) => growth))).toBeLessThan(MAX_NOISE_BYTES);
  });
});

test.for([
  [["garbage", "compiledCode", "weakReferences"], 50, 50],
  ...(isLarge ? [[["boundedCache", "requests"], 250, MAX_NOISE_BYTES]] : []),
])("%j alone, with %i iterations, leak less than %i bytes per call", async ([names, iterations, maxBytes]) => {
  expect((await runScenarios(iterations, names)).growth).toBeLessThan(maxBytes);
});

test("invalid arguments, an error of work, too little memory and an abort reject", async () => {
  const controller = new AbortController();
  const abort = () => controller.abort(new Error("aborted"));
  await expect(findLeaks(Promise.resolve())).rejects.toThrow(/^work must be a function/);
  await expect(findLeaks(abort, { iterations: 0.5 })).rejects.toThrow(/^iterations must be a positive integer.* 0\.5/);
  await expect(findLeaks(() => Promise.reject(new Error("failed")))).rejects.toThrow("failed");
  await expect(findLeaks(abort, { availableBytes: 1 })).rejects.toThrow(/heap may need/);
  await expect(findLeaks(abort, { signal: controller.signal })).rejects.toThrow("aborted");
});
