import { estimate, explain } from "heapweight";
import { jvm } from "heapweight/jvm";
import { LRUCache } from "lru-cache";
import { beforeEach, describe, expect, test } from "vitest";
import { mockClock } from "../support/clock.js";
import { createArray, createOrder, createParsedString, createRandom } from "../support/values.js";
import { shapes } from "./shapes.js";

const RUNS = process.env.HEAPWEIGHT_LARGE ? 15 : 5;
const ROWS = 60_000;
const BUDGET_MS = 10;

// The clock moves a fixed step each time that it is read, so the outcome does not depend on the machine.
let stepMs = 0;
let readingsUntilStall = 0;
beforeEach(() => {
  stepMs = 0.02;
  return mockClock(() => (--readingsUntilStall === 0 ? 0.6 * BUDGET_MS : stepMs));
});

/** The thread stalls soon after the call starts, which ends the exact counting and leaves time for about 200 draws. */
function explainFromDraws(value) {
  [stepMs, readingsUntilStall] = [0.005, 5];
  return explain(value, { budgetMs: BUDGET_MS });
}

function getUsedBytes() {
  const { heapUsed, external, arrayBuffers } = process.memoryUsage();
  return heapUsed + Math.max(external, arrayBuffers);
}

const computeMedian = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

// A sample depends on addresses, which no seed fixes, so a statistical assertion can fail by chance.
describe("budgetMs", { retry: 2, timeout: 600_000 }, () => {
  test("with a small budget, the estimate is close, and the range contains the exact size in 95% of the runs", () => {
    const misses = [];
    let exactCount = 0;
    for (const [name, { build, maxError }] of Object.entries(shapes)) {
      const value = build(createRandom(1), ROWS);
      const full = estimate(value);
      const errors = createArray(RUNS, () => {
        const { bytes, low, high, tree } = explainFromDraws(value);
        expect(low <= bytes && bytes <= high && Number.isFinite(high), name).toBe(true);
        expect(Math.abs(tree.bytes - bytes), name).toBeLessThanOrEqual(1);
        if (low === high) exactCount++;
        if (!(low <= full && full <= high)) misses.push(name);
        return Math.abs(bytes / full - 1);
      });
      expect.soft(computeMedian(errors), name).toBeLessThan(maxError);
    }
    expect(exactCount).toBeLessThan(0.2 * RUNS * Object.keys(shapes).length);
    expect(misses.length, misses.join()).toBeLessThanOrEqual(0.05 * RUNS * Object.keys(shapes).length);
  });

  test("more time narrows the range, and the call ends within it", () => {
    const random = createRandom(1);
    const value = createArray(200_000, (id) => new Array(random() < 0.1 ? 100 : 2).fill(id));
    const [smallest, larger] = [0, BUDGET_MS].map((budgetMs) => explain(value, { budgetMs }));
    expect(larger.elapsedMs).toBeLessThanOrEqual(BUDGET_MS);
    expect(larger.high - larger.low).toBeLessThan(0.7 * (smallest.high - smallest.low));
  });

  test("a cache gets a finite estimate when the thread is stalled at every step", () => {
    const cache = new LRUCache({ max: 30_000 });
    for (let id = 0; id < 30_000; id++) cache.set(id, createOrder(id));
    stepMs = 1000;
    expect(estimate(cache, { budgetMs: 20 }) / estimate(cache)).toBeCloseTo(1, 1);
  });

  test("one small field that holds most of the value is not skipped", () => {
    const value = {
      notes: createArray(5000, (id) => ({ id })),
      program: { body: { rows: createArray(20_000, createOrder) } },
    };
    expect(estimate(value, { budgetMs: 0 }) / estimate(value)).toBeCloseTo(1, 1);
  });

  const pool = createArray(1000, createOrder);
  const random = createRandom(1);
  test.each([
    ["rows with several lists", (id) => ({ tags: [id, id], pair: [id, 0], more: [id, 1] })],
    ["references into a pool", () => pool[Math.floor(random() * pool.length)]],
  ])("the range for %s is narrow", (_name, createRow) => {
    const value = createArray(100_000, createRow);
    const full = estimate(value);
    const { low, high } = explainFromDraws(value);
    expect([low <= full, full <= high]).toEqual([true, true]);
    expect((high - low) / full).toBeLessThan(0.2);
  });

  test("the range covers the pools of small Buffers, which few chunks are the first to reach", () => {
    const buffers = createArray(100_000, (id) => Buffer.from(`message ${id} `.repeat(1 + (id % 9))));
    const full = estimate(buffers);
    const upperBounds = createArray(4 * RUNS, () => explain(buffers, { budgetMs: 0 }).high);
    expect(upperBounds.filter((high) => high < full).length).toBeLessThanOrEqual(0.1 * upperBounds.length);
  });

  test("a large object that some rows share counts once", () => {
    const largeObject = { data: new Uint8Array(5e6) };
    const rows = createArray(30_000, (id) => ({ owner: id % 8 === 0 ? largeObject : { data: null } }));
    expect(computeMedian(createArray(RUNS, () => estimate(rows, { budgetMs: 0 }))) / estimate(rows)).toBeCloseTo(1, 1);
  });

  test("a narrow path among many leaves is not lost", () => {
    const path = (depth) =>
      Object.fromEntries([
        ...createArray(8, (index) => [`leaf${index}`, { index }]),
        ["below", depth === 0 ? new Uint8Array(50_000) : path(depth - 1)],
      ]);
    const value = createArray(1500, () => path(20));
    expect(computeMedian(createArray(RUNS, () => estimate(value, { budgetMs: 0 }))) / estimate(value)).toBeCloseTo(
      1,
      1,
    );
  });

  test("many cursors into one list give an estimate of at most the order of the heap size", () => {
    const nodes = createArray(200_000, (id) => ({ id, before: null, after: null }));
    for (const [index, node] of nodes.entries())
      Object.assign(node, { before: nodes[index - 1], after: nodes[index + 1] });
    const cursors = nodes.filter((_, index) => index % 2 === 0).map((node) => ({ position: { node } }));
    const medianBytes = computeMedian(createArray(RUNS, () => estimate(cursors, { budgetMs: 0 })));
    expect(medianBytes).toBeLessThan(3 * process.memoryUsage().heapUsed);
  });

  test("a sample counts unused capacity, dictionary mode and two-byte text as the full walk does", () => {
    const shared = createParsedString("数据".repeat(500));
    const rows = createArray(20_000, (id) => {
      const row = { id, secret: id, shared, own: createParsedString(`${id} ${"数据".repeat(50)}`), tags: [] };
      row.tags.push(id);
      delete row.secret;
      return row;
    });
    expect(estimate(rows, { budgetMs: 0 }) / estimate(rows)).toBeCloseTo(1, 1);
  });

  test("the range covers a WeakMap's values whether or not the value holds their keys", () => {
    const [held, externalKeys] = [createArray(1000, createOrder), createArray(1000, createOrder)];
    for (const keys of [held, externalKeys]) {
      const value = {
        notes: new WeakMap(keys.map((key) => [key, new Uint8Array(10_000)])),
        held,
        rows: createArray(5000, createOrder),
      };
      const { low, high } = explain(value, { budgetMs: 0 });
      expect(low).toBeLessThanOrEqual(estimate(value));
      expect(high).toBeGreaterThanOrEqual(estimate(value));
    }
  });

  test("what fits in the budget is walked in full", () => {
    for (const value of [createArray(20, createOrder), createArray(1000, createOrder), "text", null]) {
      expect(explain(value, { budgetMs: 50 })).toMatchObject({ bytes: estimate(value), sampled: false });
      expect(estimate(value, { budgetMs: 50 })).toBe(estimate(value));
    }
  });

  test("a small value or a short chain is walked in full with a budget of 0", () => {
    const chain = createArray(5000, Number).reduce((next, id) => ({ id, next }), null);
    for (const value of [createArray(20, createOrder), chain])
      expect(estimate(value, { budgetMs: 0 })).toBe(estimate(value));
  });

  test("a long Map of integers is scanned in full, which is faster than a sample of it", () => {
    const map = new Map(createArray(100_000, (id) => [id, id === 77_777 ? new Uint8Array(1e7) : id]));
    stepMs = 0.002;
    expect(estimate(map, { budgetMs: BUDGET_MS })).toBe(estimate(map));
  });

  test("an object used as a table is sampled", () => {
    const table = Object.fromEntries(createArray(20_000, (id) => [`order-number-${id}`, createOrder(id)]));
    expect(estimate(table, { budgetMs: BUDGET_MS }) / estimate(table)).toBeCloseTo(1, 1);
  });

  test("a sample respects exclude and the layout", () => {
    const owner = new Uint8Array(1e8);
    const rows = createArray(20_000, (id) => ({ ...createOrder(id), owner }));
    for (const options of [{ exclude: [owner] }, { exclude: [owner], layout: jvm() }]) {
      expect(estimate(rows, { ...options, budgetMs: BUDGET_MS }) / estimate(rows, options)).toBeCloseTo(1, 1);
    }
  });

  test("a sample sizes rows as the class that was declared for them, and counts interned keys once", () => {
    const layout = jvm({
      classes: [{ name: "Point", fields: { x: "int", y: "double", note: "Object" } }],
      records: "Point",
    });
    const rows = createArray(50_000, (x) => ({ x, y: x / 3, note: { city: `c${x}` } }));
    expect(estimate(rows, { layout, budgetMs: BUDGET_MS }) / estimate(rows, { layout })).toBeCloseTo(1, 2);
  });

  test("a sampled Report still has a breakdown", () => {
    const { tree } = explain(
      { few: createArray(10_000, createOrder), many: createArray(40_000, createOrder) },
      { budgetMs: BUDGET_MS },
    );
    expect(tree.children.map(({ path }) => path).slice(0, 2)).toEqual(["many", "few"]);
    expect(tree.children[0].children[0]).toMatchObject({ path: "many[*]" });
    expect(tree.children[0].children[0].count / 40_000).toBeCloseTo(1, 0.5);
  });

  test("a sampled Report attributes what it has not reached to the branches at which it ends", () => {
    const createTree = (depth) =>
      depth === 0 ? { depth } : { left: createTree(depth - 1), right: createTree(depth - 1) };
    const value = { ids: createArray(2000, (id) => ({ id })), tree: createTree(17) };
    const { bytes, sampled, tree } = explain(value, { budgetMs: 0 });
    expect(sampled).toBe(true);
    expect(tree.children.find(({ name }) => name === "ids").bytes).toBeLessThan(0.1 * bytes);
  });

  test("very wide rows get a finite estimate with a budget of 0", () => {
    const columns = createArray(900, (column) => [`c${column}`, `cell of column ${column}`]);
    const row = JSON.stringify(Object.fromEntries(columns));
    const rows = createArray(400, () => JSON.parse(row));
    expect(estimate(rows, { budgetMs: 0 }) / estimate(rows)).toBeCloseTo(1, 0.7);
  });

  test("a long chain gets a lower bound, and the memory in use as its estimate", () => {
    const list = createArray(600_000, Number).reduce((next, id) => ({ id, next }), null);
    // A collection can run at any time, so the memory in use is read both before and after.
    const startBytes = getUsedBytes();
    const { bytes, low, high, sampled } = explain(list, { budgetMs: 1 });
    const usedBytes = Math.max(startBytes, getUsedBytes());
    expect([sampled, bytes]).toEqual([true, high]);
    expect(low).toBeGreaterThan(0);
    expect(low).toBeLessThan(estimate(list));
    expect(high).toBeGreaterThan(estimate(list));
    expect(high).toBeLessThan(1.5 * usedBytes);
    expect(estimate(list, { budgetMs: 1, layout: jvm() })).toBe(Number.POSITIVE_INFINITY);
  });

  test("a Map whose later entries are larger is sampled along its whole length", () => {
    const map = new Map(createArray(300_000, (id) => [id, id < 180_000 ? id : { id, parts: [id, id, id, id] }]));
    const full = estimate(map);
    const { low, high } = explain(map, { budgetMs: BUDGET_MS });
    expect([low <= full, full <= high]).toEqual([true, true]);
    expect(high - low).toBeLessThan(0.3 * full);
  });

  test("the model walker extrapolates a long Map from its first entries, and then has no upper bound", () => {
    const map = new Map(createArray(300_000, (id) => [id, id + 0.5]));
    const { bytes, high } = explain(map, { budgetMs: 0, layout: jvm() });
    expect(bytes / estimate(map, { layout: jvm() })).toBeCloseTo(1, 1);
    expect(high).toBe(Number.POSITIVE_INFINITY);
  });

  test("listeners that share a large state count it once", () => {
    const state = createArray(40_000, createOrder);
    const listeners = createArray(
      50_000,
      (id, request = { id, state }) =>
        () =>
          request.id,
    );
    const ratios = createArray(RUNS, () => estimate(listeners, { budgetMs: BUDGET_MS }) / estimate(listeners));
    expect(computeMedian(ratios)).toBeCloseTo(1, 0.5);
  });

  test("rows that a few owners list too count once", () => {
    const owners = createArray(8, () => ({ jobs: [] }));
    const callbacks = createArray(6000, (id) => {
      const job = {
        owner: owners[id % 8],
        lines: createArray(20, (line) => createParsedString(`line ${line} of job ${id}`)),
      };
      job.owner.jobs.push(job);
      return () => job;
    });
    const full = estimate(callbacks);
    const errors = createArray(3 * RUNS, () => Math.abs(estimate(callbacks, { budgetMs: 0 }) / full - 1));
    expect(errors.filter((error) => error > 0.25).length).toBeLessThanOrEqual(0.2 * errors.length);
  });

  test("groups of rows all count, beside a large buffer too", () => {
    const value = { buffer: new Uint8Array(2e7), groups: createArray(40, () => createArray(1000, createOrder)) };
    const full = estimate(value);
    expect(computeMedian(createArray(RUNS, () => explainFromDraws(value).bytes)) / full).toBeCloseTo(1, 1);
  });

  test("siblings that refer to each other count once", () => {
    const documents = createArray(500, () => {
      // With buffers, the heap's pages do not cap the estimate.
      const children = createArray(100, () => ({ data: new ArrayBuffer(500), next: null }));
      for (const [index, child] of children.entries()) child.next = children[index + 1];
      return { body: { children } };
    });
    expect(computeMedian(createArray(RUNS, () => explainFromDraws(documents).bytes)) / estimate(documents)).toBeCloseTo(
      1,
      0.5,
    );
  });

  test("a traversal that will meet its deadline is not interrupted by a sample", () => {
    const rows = createArray(20_000, (id) => ({ id, tags: [id] }));
    // It needs about 70% of the clock's readings, at one for each 32 KB.
    const budgetMs = (stepMs * estimate(rows)) / 2 ** 15 / 0.7;
    expect(estimate(rows, { budgetMs })).toBe(estimate(rows));
  });
});
