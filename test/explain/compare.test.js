import * as fc from "fast-check";
import { compare, explain } from "heapweight";
import { describe, expect, test } from "vitest";
import { findBranch, isSumConsistent, listBranches } from "../dumps/support.js";
import { scaleRunCount } from "../support/scale.js";
import { createArray, createOrder, createPayload, MB, reparseJson } from "../support/values.js";

const getLargestChange = ({ tree }) => Math.max(...listBranches(tree).map(({ growth }) => Math.abs(growth)));

describe.each([
  ["fresh", (report) => report],
  ["stored", reparseJson],
])("two %s Reports", (_name, roundTrip) => {
  const compareValues = (before, after) => compare(roundTrip(explain(before)), roundTrip(explain(after)));

  test("branches are sorted by growth, and removed ones are listed", () => {
    const fixed = createPayload(10 * MB);
    const report = compareValues(
      { fixed, log: createArray(10, () => createPayload(1000)), old: [new Array(5000).fill(0)] },
      { fixed, log: createArray(500, () => createPayload(1000)) },
    );
    expect(report.growth).toBe(
      report.bytes -
        explain({ fixed, log: createArray(10, () => createPayload(1000)), old: [new Array(5000).fill(0)] }).bytes,
    );
    expect(report.tree.children[0].children[0]).toMatchObject({ path: "log[*]", count: 500, countGrowth: 490 });
    expect(report.tree.children.at(-1)).toMatchObject({ path: "old", bytes: 0 });
    expect(report.byType.at(-1).type).toBe("Array");
    expect(String(report)).toMatch(/^grew by \d+ KB to 10.6 MB on the heap.*\+490 {2}log\[\*\].* -40.\d KB .* old/s);
    expect(isSumConsistent(report)).toBe(true);
  });

  const orders = createArray(2000, createOrder);
  test.each([
    ["moves", { pending: orders }, { done: { today: orders } }],
    ["becomes shared", { orders }, { orders, undo: orders.slice() }],
    ["partly becomes shared", { orders }, { orders, recent: orders.slice(0, 700) }],
    ["partly moves", { pending: orders, done: [] }, { pending: orders.slice(500), done: orders.slice(0, 500) }],
    ["changes its collection", { orders }, { orders: new Set(orders) }],
  ])("a table that %s has not grown", (_how, before, after) => {
    expect(getLargestChange(compareValues(before, after))).toBeLessThan(0.08 * explain(before).bytes);
  });

  test("a table that moved and grew shows only what it gained", () => {
    const report = compareValues({ a: orders.slice(0, 1500) }, { b: orders.slice() });
    expect(findBranch(report, "b")).toMatchObject({ growth: report.growth, movedFrom: "a" });
  });

  test("an existing member that becomes an outlier has not grown, but a new outlier is named", () => {
    const [large, small] = [createPayload(MB), createArray(100, () => createPayload(1000))];
    const others = createArray(30, () => createPayload(MB));
    const fewer = compareValues({ list: [large, ...others, ...small] }, { list: [large, ...small] });
    expect(Math.max(...listBranches(fewer.tree).map(({ growth }) => growth))).toBe(0);
    const cache = new Map(small.entries());
    const report = compareValues({ cache }, { cache: new Map([...cache, ["outlier", large]]) });
    expect(report.tree.children[0].children[0].path).toBe('cache.get("outlier")');
  });

  test("any two values give growth that adds up, and equal ones none", async () => {
    const property = fc.property(fc.jsonValue(), fc.jsonValue(), (before, after) => {
      expect(isSumConsistent(compareValues(before, after))).toBe(true);
      expect(getLargestChange(compareValues(before, before))).toBe(0);
    });
    await fc.assert(property, { seed: 7, numRuns: scaleRunCount(100) });
  });
});

describe("a branch that trimming omits", () => {
  const createSection = (id, count) => ({ [`part${id % 60}`]: createArray(count, () => createPayload(100)) });
  const createState = (leaked) => ({
    ...Object.fromEntries(
      createArray(40, (id) => [`large${id}`, Object.assign({}, ...createArray(40, (each) => createSection(each, 12)))]),
    ),
    small: { leak: createArray(leaked, () => new Date()) },
  });
  const [before, after] = [1, 2].map((leaked) => explain(createState(leaked)));

  test("is still compared", () => {
    expect(findBranch(after, "small")).toBeUndefined();
    expect(findBranch(compare(before, after), "small.leak[*]")).toMatchObject({ countGrowth: 1 });
  });

  test("is not reported as new if the earlier Report was stored", () => {
    const report = compare(reparseJson(before), after);
    expect(getLargestChange(report)).toBe(report.growth);
  });
});

test("what either side could not read stays in unseen", () => {
  const unseen = [{ what: "module scopes", count: 1, paths: ["handler"] }];
  const [complete, incomplete] = [explain({}), { ...explain({}), unseen }];
  for (const pair of [
    [complete, incomplete],
    [incomplete, complete],
    [incomplete, incomplete],
  ]) {
    expect(compare(...pair).unseen).toEqual(unseen);
    expect(String(compare(...pair))).toContain("findLeaks");
  }
});

const moduleLog = [];

test("a comparison says when a function's module scope was not counted", () => {
  const app = { handleRequest: () => moduleLog.push(createPayload(MB)) };
  const before = explain(app);
  app.handleRequest();
  const report = compare(before, explain(app));
  expect(report.unseen).toMatchObject([{ what: "module scopes" }]);
  expect(String(report)).toContain("findLeaks");
});

test("a branch keeps the nativeBytes of the later side", () => {
  const [before, after] = [1000, 3000].map((nativeBytes) => {
    const report = reparseJson(explain({ buffers: createPayload(nativeBytes) }));
    for (const branch of [report.tree, findBranch(report, "buffers")]) branch.nativeBytes = nativeBytes;
    return report;
  });
  expect(findBranch(compare(before, after), "buffers").nativeBytes).toBe(3000);
});

test("invalid, unbounded or mismatched Reports are rejected", () => {
  expect(() => compare({}, explain(1))).toThrow(
    new TypeError("before must be a Report, such as explain returns; received an object"),
  );
  expect(() => compare(explain(1), { ...explain(1), bytes: null })).toThrow(
    /^after.bytes must be finite; received null/,
  );
  expect(() => compare(explain({ a: [] }, { path: "a" }), explain(1))).toThrow(
    'before.path and after.path must be equal; received "a" and undefined',
  );
});
