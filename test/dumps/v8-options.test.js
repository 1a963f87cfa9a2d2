import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { readHeap } from "heapweight/heap";
import { beforeAll, describe, expect, test } from "vitest";
import { runScript } from "../support/child.js";
import { MB } from "../support/values.js";
import { createScratchDirectory, expectNear, findBranch, isSumConsistent, listBranches, run } from "./support.js";

const scratch = createScratchDirectory();

describe("a leaking server", () => {
  const [before, after] = ["before", "after"].map(scratch.path);
  const findTimers = ({ tree }) => listBranches(tree).filter(({ type, kind }) => type === "Timeout" && kind !== "self");
  let grown;

  beforeAll(async () => {
    await run(process.execPath, [fileURLToPath(new URL("scripts/server.js", import.meta.url)), before, after]);
    grown = await readHeap(after, { since: before });
  });

  test("listeners and timers are one row each, with the function's name and source location", () => {
    const listeners = findBranch(grown, "server.js.server.events._events.reload[*]");
    expect(listeners).toMatchObject({ type: "Function", countGrowth: 1000 });
    expect(listeners.detail).toMatch(/^onReload \(server\.js:\d+:\d+\)$/);
    expectNear(listeners.growth, 2.3 * MB, 0.1);
    expect(findTimers(grown)).toMatchObject([{ countGrowth: 1000, detail: expect.stringMatching(/^checkHealth /) }]);
    expect(String(grown)).toMatch(/^grew by .*onReload.*checkHealth/s);
    expect(isSumConsistent(grown)).toBe(true);
  });

  test("the handlers of a promise that never settles are named", () => {
    expect(findBranch(grown, "server.js.server.closed.(handler)")).toMatchObject({
      countGrowth: 1000,
      detail: expect.stringMatching(/^cleanUp /),
    });
  });

  test("what moved, or gained a second retainer, has not grown", () => {
    expect(findBranch(grown, "server.js.server.done")).toMatchObject({
      growth: 0,
      movedFrom: "server.js.server.pending",
    });
    const users = listBranches(grown.tree).filter(({ path }) => /\.(users|byId)/.test(path));
    expect(Math.max(...users.map(({ growth }) => Math.abs(growth)))).toBeLessThan(0.15 * MB);
  });

  test("a sandbox is listed under its retainer, and not a part of the real global object", () => {
    const large = listBranches(grown.tree).filter(
      ({ type, bytes }) => type === "Uint8Array" && bytes > 1.9 * MB && bytes < 2.1 * MB,
    );
    expect(large.map(({ path }) => path)).toEqual([expect.stringMatching(/^server\.js\.server\.sandbox/)]);
    expect(findBranch(grown, "globalThis")?.count ?? 1).toBe(1);
  });

  test("a list's path gives all its nodes, and one path retains all timers", async () => {
    const [{ path, bytes }] = findTimers(grown);
    const report = await readHeap(after, { path });
    expect(report).toMatchObject({ path, tree: { path, count: 1000 } });
    expectNear(report.retainedBytes, bytes, 0.05);
    expect((await readHeap(after, { className: "Timeout" })).keptBy).toEqual([{ path, count: 1000 }]);
  });

  test("a path reports every retainer and the children", async () => {
    const report = await readHeap(after, { path: "server.js.server.users[5]" });
    expect(report.keptBy.map(({ path }) => path).sort()).toEqual([
      "server.js.server.byId[*]",
      "server.js.server.users[5]",
    ]);
    expect(report.tree.children[0].path).toBe("server.js.server.users[5].name");
    await expect(readHeap(after, { path: "server.js.server.user" })).rejects.toThrow(
      /did you mean server\.js\.server\.users\?$/,
    );
    await expect(readHeap(after, { path: "server.users" })).rejects.toThrow(/did you mean server\.js\.server\?$/);
  });

  test("a key from 2^31 is read", async () => {
    expectNear((await readHeap(after, { path: "server.js.server.byAddress[3232235777]" })).bytes, MB, 0.01);
  });

  test("a class may include its subclasses, and may be new since the earlier dump", async () => {
    const report = await readHeap(after, { className: "Shape", subclasses: true, since: before });
    expect(report).toMatchObject({ instances: 20_100, growth: report.bytes });
    expect(report.largest[0]).toMatchObject({ path: "server.js.server.shapes[20007]", type: "Picture" });
  });

  test("a snapshot that is truncated in its string table has all its bytes", async () => {
    const content = readFileSync(after);
    const truncated = await readHeap(scratch.save("cut", content.subarray(0, -1000)));
    expect(truncated).toMatchObject({ partial: true, bytes: grown.bytes });
  });
});

test("each remedy saves what the report says", () => {
  const results = runScript(new URL("scripts/remedies.js", import.meta.url));
  expect(new Set(results.map(({ what }) => what)).size).toBe(7);
  for (const { what, name, row, saved, left } of results) {
    expect.soft(row, name).toMatchObject({ what });
    expectNear(row.bytes, saved, 0.15);
    expect.soft(left, name).toBeLessThan(0.05 * saved);
  }
});
