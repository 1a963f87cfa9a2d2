import { expect, test } from "vitest";
import { runScript } from "../support/child.js";

test("on random graphs of every type, estimate and explain equal a heap snapshot of the same process to the byte", () => {
  const graphCount = process.env.HEAPWEIGHT_LARGE ? 1000 : 60;
  const results = runScript(new URL("compare-with-snapshot.js", import.meta.url), { flags: [], args: [graphCount] });
  expect(results.length).toBeGreaterThan(graphCount);
  expect(results.filter((result) => result.estimatedBytes !== result.snapshotBytes)).toEqual([]);
  expect(results.filter((result) => result.treeBytes !== result.snapshotBytes)).toEqual([]);
});
