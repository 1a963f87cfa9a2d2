import { readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { measure } from "heapweight/heap";
import { beforeAll, describe, expect, test } from "vitest";
import { runInChild, runScript } from "../support/child.js";
import { MB } from "../support/values.js";
import { findBranch, isSumConsistent } from "./support.js";

describe("compared with the garbage collector", () => {
  let results;
  beforeAll(() => {
    results = runScript(new URL("scripts/freed-bytes.js", import.meta.url));
  });

  test("retainedBytes is what dropping the value frees", () => {
    expect(Object.keys(results).length).toBeGreaterThan(10);
    for (const [name, { freed, retainedBytes }] of Object.entries(results)) {
      expect.soft(freed, name).toBeGreaterThan(0.2 * MB);
      expect.soft(Math.abs(retainedBytes - freed), name).toBeLessThan(0.01 * freed + 5000);
    }
  });

  test("bytes equals retainedBytes, unless the value reaches shared objects or retains unreachable ones", () => {
    const extraMb = { sharesRows: 1, viewOfHeldBuffer: 1, keyOfOuterWeakMap: -1, ownPrototype: -1 };
    for (const [name, { bytes, retainedBytes }] of Object.entries(results)) {
      expect.soft((bytes - retainedBytes) / MB, name).toBeCloseTo(extraMb[name] ?? 0, 1);
    }
  });
});

describe("in a separate process", () => {
  const listSnapshotFiles = () =>
    readdirSync(".")
      .concat(readdirSync(tmpdir()))
      .filter((name) => name.endsWith(".heapsnapshot"));
  let filesBefore;
  let results;
  beforeAll(() => {
    filesBefore = listSnapshotFiles();
    results = runScript(new URL("scripts/edge-cases.js", import.meta.url), {
      flags: ["--expose-gc", "--allow-natives-syntax"],
    });
  });

  test("primitives have their sizes", () => {
    expect(results.primitives).toEqual({
      integer: 0,
      null: 0,
      undefined: 0,
      true: 0,
      double: 16,
      string: 1016,
      wide: 2016,
      bigint: 32,
    });
  });

  test("calls that share a snapshot do not retain each other's values", () => {
    const [whole, part] = results.nested;
    expect(whole.retainedBytes).toBeGreaterThan(MB);
    expect(part.retainedBytes).toBeGreaterThan(MB);
    expect(part.bytes).toBeLessThan(whole.bytes);
  });

  test("a call made while a snapshot is being read gets the next one", () => {
    expect(results.late).toBeGreaterThan(2 * MB);
  });

  test("the caller's variable does not reduce retainedBytes, and is listed in keptBy", () => {
    expect(results.referenced.retainedBytes).toBeGreaterThan(MB);
    expect(results.referenced.keptBy).toEqual([{ path: "edge-cases.js.roots.boxes[2]", count: 1 }]);
  });

  test("neither the last RegExp match nor a concurrent compilation reduces retainedBytes", () => {
    expect(results.matched).toBeGreaterThan(MB);
    expect(results.compiling).toBeGreaterThan(MB);
  });

  test("Node's list of its native objects does not retain them", () => {
    expect(results.response).toBeGreaterThan(MB);
  });

  test("classes, modules and globals are excluded", () => {
    const paths = results.program.tree.children.map(({ path }) => path);
    expect(paths.sort()).toEqual(["", "error", "read", "service"]);
    expect(results.program.bytes).toBeLessThan(5000);
  });

  test("it runs no getter or proxy trap, and retains nothing", () => {
    expect(results).toMatchObject({ trapCallCount: 0, isCollected: true });
  });

  test("insufficient memory rejects, and a later call succeeds", () => {
    expect(results.memoryError).toMatch(
      /^RangeError: a snapshot of this [\d.]+ MB heap may need .* and 1.00 MB is available/,
    );
    expect(results.afterMemoryError).toBeGreaterThan(MB);
  });

  test("characters outside the heap are counted or named as unseen", () => {
    const { bytes, unseen } = results.external;
    const expected = bytes > 2 * MB ? [] : [{ what: "characters of external strings", count: 1, paths: ["text"] }];
    expect(unseen).toEqual(expected);
  });

  test("paths match those of explain, with keys but without the contents of strings", () => {
    const report = results.shop;
    expect(isSumConsistent(report)).toBe(true);
    expect(findBranch(report, "orders[*].sku")).toMatchObject({ type: "string", count: 200 });
    expect(findBranch(report, "orders[*].#notes")).toMatchObject({ type: "Float64Array", count: 200 });
    expect(findBranch(report, 'tenants.get("tenant 7")').bytes).toBeGreaterThan(MB);
    expect(findBranch(report, "tags[*]").count).toBe(400);
    expect(report.tree.children.find(({ kind }) => kind === "shared").heldBy).toEqual(["pool[*]", "history[*][*]"]);
    expect(JSON.stringify(report)).not.toContain("SECRET");
    expect(report.inspected).toContain("on the heap");
    expect(listSnapshotFiles()).toEqual(filesBefore);
  });

  test("a WebAssembly.Memory has its size, though its buffer was never read", () => {
    const { bytes, unseen } = results.wasm;
    expect([Math.floor(bytes / 2 ** 16), unseen]).toEqual([1600, []]);
  });

  test("on macOS, a shortage of free pages alone does not reject", () => {
    expect(results.fewFreePages).toEqual(["RangeError", "measured"]);
  });
});

test("--track-heap-objects keeps tracking", () => {
  const tracedFunctions = runInChild(
    async ({ require }) => {
      await require("heapweight/heap").measure({});
      const header = require("node:v8").getHeapSnapshot().read().toString();
      return Number(/"trace_function_count":(\d+)/.exec(header)[1]);
    },
    ["--track-heap-objects"],
  );
  expect(tracedFunctions).toBeGreaterThan(0);
});

test("invalid options and an aborted signal reject", async () => {
  await expect(measure({}, { onProgress: 1 })).rejects.toThrow(/^onProgress must be a function/);
  await expect(measure({}, { waste: 1 })).rejects.toThrow(/^waste must be true or false/);
  await expect(measure({}, { availableBytes: -1 })).rejects.toThrow(/^availableBytes must be/);
  await expect(measure({}, { signal: AbortSignal.abort(new Error("stop")) })).rejects.toThrow("stop");
});
