import { estimate, explain } from "heapweight";
import { expect, test } from "vitest";
import { LargeSet } from "../../src/collections/large-set.ts";
import { runInChild } from "../support/child.js";
import { createArray, createOrder, createPayload, MB } from "../support/values.js";

const SLOT = estimate([1, 1]) - estimate([1]);

test("one object in three maps counts once", () => {
  const shared = createPayload();
  expect(estimate([new Map([["a", shared]]), new Map([[1, shared]]), new Set([shared])]) / MB).toBeCloseTo(1, 2);
});

test("a cycle terminates", () => {
  const node = { self: null, data: createPayload() };
  const open = estimate(node);
  node.self = node;
  expect(estimate(node)).toBe(open);
});

test("depth does not overflow the stack", () => {
  const createNested = (depth) => createArray(depth, () => 0).reduce((inner) => [inner], []);
  expect(estimate(createNested(500_000)) - estimate([])).toBe(500_000 * (estimate(createNested(1)) - estimate([])));
});

test("2^50 paths are 50 objects", () => {
  const dag = createArray(50, () => 0).reduce((child) => [child, child], []);
  expect(explain(dag).objects).toBe(51);
});

test("views count their whole buffer, once", () => {
  const whole = createPayload();
  expect(estimate(whole.subarray(0, 1))).toBe(estimate(whole));
  expect(estimate([whole, new DataView(whole.buffer, 5, 1)]) / MB).toBeCloseTo(1, 2);
});

test.each([
  ["distinct rows", createOrder],
  ["rows with equal contents", () => ({ ok: true, count: 1 })],
  ["rows without primitives", () => ({ empty: [] })],
  ["wide rows", (id) => createArray(100, () => id)],
])("many %s count once each when they are reached twice", (_name, createValue) => {
  const rows = createArray(5000, createValue);
  const nulls = rows.map(() => null);
  expect(estimate([rows, rows.toReversed()])).toBe(estimate([rows, nulls]));
  expect(explain([rows, rows.toReversed()]).objects).toBe(explain([rows]).objects + 1);
});

test("one outlier among many small rows is not missed", () => {
  const rows = createArray(100_000, (id) => ({ id, body: null }));
  const before = estimate(rows);
  rows[61_803].body = createPayload();
  expect(estimate(rows) - before).toBe(estimate(createPayload()));
});

test("many objects count once each; with HEAPWEIGHT_LARGE, more than a Set holds", { timeout: 600_000 }, () => {
  const { bytes, count, each } = runInChild(
    ({ estimate }) => {
      class Leaf {}
      const count = process.env.HEAPWEIGHT_LARGE ? 2 ** 24 + 1000 : 50_000;
      const leaves = Array.from({ length: count }, () => new Leaf());
      return { bytes: estimate([leaves, leaves[0], leaves.at(-1)]), count, each: estimate(new Leaf()) };
    },
    ["--max-old-space-size=4096"],
  );
  expect(bytes).toBe(count * (each + SLOT) + estimate([[], 0, 0]) + 2 * SLOT);
});

test("the model walker's visited set starts a new Set before one is full, and still finds earlier items", () => {
  const visited = new LargeSet();
  const items = createArray(4, () => ({}));
  visited.size = 2 ** 24 - 2;
  expect(items.map((item) => visited.add(item))).toEqual([true, true, true, true]);
  expect(visited.newestSet.size).toBe(2);
  expect(items.filter((item) => visited.add(item) || !visited.has(item))).toEqual([]);
  expect([visited.has({}), visited.size]).toEqual([false, 2 ** 24 + 2]);
});
