import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { projectRoot, runInChild, SANDBOX_FLAGS } from "../support/child.js";
import { MB } from "../support/values.js";

const PROGRAM = `
  const { explain, estimate } = require("heapweight");
  class Box { #data = new Uint8Array(1e6); open = new Uint8Array(2e6); get data() { return this.#data; } }
  const rows = Array.from({ length: 20_000 }, (_, id) => ({ id }));
  const { bytes, method, high, unseen } = explain({ box: new Box() });
  const isExact = high === bytes && estimate(rows) === 48 + 40 * rows.length;
  console.log(JSON.stringify({ megabytes: Math.round(bytes / 1e6), method, isExact, unseen: unseen.map(({ what }) => what) }));`;
const BY_HEAP = { megabytes: 3, method: "heap", isExact: true, unseen: [] };
const BY_MODEL = {
  megabytes: 2,
  method: "model",
  isExact: false,
  unseen: ["private fields", "unused capacity and the parents of sliced strings"],
};

function run(flags, program = PROGRAM) {
  const { stdout, stderr } = spawnSync(process.execPath, [...flags, "--eval", program], {
    cwd: projectRoot,
    encoding: "utf8",
  });
  return { ...JSON.parse(stdout || "{}"), stderr };
}

const wrapInWorker = (program) =>
  `new (require("node:worker_threads").Worker)(${JSON.stringify(program)}, { eval: true })`;

test("on Linux it prints nothing, and loads neither node:ffi nor the inspector", () => {
  const program = `${PROGRAM}; if (process.moduleLoadList.some((name) => /^NativeModule (ffi|inspector)$/.test(name))) throw 1`;
  expect(run([], program)).toEqual({ ...BY_HEAP, stderr: "" });
});

test.each(["--inspect=127.0.0.1:0", "--disallow-code-generation-from-strings", "--jitless", "--frozen-intrinsics"])(
  "it reads the heap under %s",
  (flag) => expect(run([flag])).toMatchObject(BY_HEAP),
);

test("it reads the heap of a worker thread", () => {
  expect(run([], `require("heapweight").estimate([]); ${wrapInWorker(PROGRAM)}`)).toMatchObject(BY_HEAP);
});

test("where /proc/self/mem is denied, it reads through node:ffi, in workers too", () => {
  const flags = [...SANDBOX_FLAGS, "--allow-ffi", "--allow-worker"];
  expect(run(flags)).toMatchObject(BY_HEAP);
  expect(run(flags, wrapInWorker(PROGRAM))).toMatchObject(BY_HEAP);
});

test.runIf(process.getuid?.() === 0)("it reads through node:ffi after setuid, and leaves no pipe open", () => {
  const program = `
    const { estimate } = require("heapweight");
    process.setuid(65534);
    const openNext = () => require("node:fs").openSync("/dev/null");
    const first = openNext();
    const bytes = estimate([new (class { #data = new Uint8Array(1e6) })()]);
    console.log(JSON.stringify({ megabytes: Math.round(bytes / 1e6), gap: openNext() - first }));`;
  expect(run([], program)).toMatchObject({ megabytes: 1, gap: 1, stderr: expect.stringContaining("FFI") });
});

test("where both are denied, it falls back to the model silently and names what it could not read", () => {
  expect(run(SANDBOX_FLAGS)).toEqual({ ...BY_MODEL, stderr: "" });
});

test("it falls back to the model on an unknown V8", () => {
  const program = `Object.defineProperty(process.versions, "v8", { value: "14.7.0" }); ${PROGRAM}`;
  expect(run([], program)).toMatchObject(BY_MODEL);
});

test("a small value takes a few system calls once its strings and maps are cached, and none with plain", () => {
  const counts = runInChild(({ estimate, createArray, require }) => {
    const countReads = () => Number(/syscr: (\d+)/.exec(require("node:fs").readFileSync("/proc/self/io", "latin1"))[1]);
    // Each string is internalized in another block of the heap.
    const words = createArray(20, (id) => [
      createArray(200, (filler) => JSON.parse(`"f${id}-${filler}"`)),
      JSON.parse(`"word${id}"`),
    ]);
    const text = JSON.stringify({ tags: words.map(([, word]) => word) });
    return [{}, { plain: true }].map((options) => {
      const first = countReads();
      for (let call = 0; call < 1000; call++) estimate(JSON.parse(text), options);
      return (countReads() - first) / 1000;
    });
  }, []);
  expect(counts[0]).toBeLessThan(5);
  expect(counts[1]).toBeLessThan(0.05);
});

test("many calls leak nothing, and the memory of a large traversal is released", () => {
  const { growth, residentGrowth } = runInChild(
    async ({ estimate, measureUsedBytes, Box, createArray, createRandom }) => {
      const repeat = (callCount) => {
        for (let call = 0; call < callCount; call++) estimate(new Box([1]));
      };
      repeat(500);
      const before = await measureUsedBytes();
      repeat(process.env.HEAPWEIGHT_LARGE ? 50_000 : 3000);
      const growth = (await measureUsedBytes()) - before;
      // A list in random order makes the page cache grow to its size.
      const nodes = createArray(3000, (id) => ({ next: null, filler: new Array(1000).fill(id) }));
      const random = createRandom(1);
      const head = nodes.toSorted(() => random() - 0.5).reduce((next, node) => Object.assign(node, { next }), null);
      estimate(createArray(3000, () => [null]));
      await measureUsedBytes();
      const measureOffHeapBytes = ({ rss, heapTotal } = process.memoryUsage()) => rss - heapTotal;
      const residentBytes = measureOffHeapBytes();
      estimate(head);
      await measureUsedBytes();
      return { growth, residentGrowth: measureOffHeapBytes() - residentBytes, nodeCount: nodes.length };
    },
    // The compilers go on adding code for thousands of calls, which would hide a leak or resemble one.
    ["--expose-gc", "--no-opt", "--no-maglev", "--no-sparkplug", "--no-inline-new", "--single-threaded"],
  );
  expect(growth).toBeLessThan(0.3 * MB);
  expect(residentGrowth).toBeLessThan(2 * MB);
});
