import * as fc from "fast-check";
import { estimate, explain } from "heapweight";
import { expect, test } from "vitest";
import { expectNear, isSumConsistent, listBranches } from "../dumps/support.js";
import { createArray, createPayload, MB } from "../support/values.js";

const logo = createPayload();
const tenants = new Map(
  createArray(40, (id) => [`acme.${id}[x]`, { logo, data: createPayload(id === 7 ? 2 * MB : 1000 + id) }]),
);
const state = { tenants, brand: { logo } };

test("one value has its reachable size, retained size, retainer and children", () => {
  const path = 'tenants.get("acme.7[x]")';
  const report = explain(state, { path });
  expect(report).toMatchObject({ path, bytes: estimate(tenants.get("acme.7[x]")), keptBy: [{ path, count: 1 }] });
  expect(report.bytes - report.retainedBytes).toBe(estimate(logo));
  expect(report.tree.children[0].path).toBe(`${path}.data`);
  expect(isSumConsistent(report)).toBe(true);
});

test("a shared value lists each retainer", () => {
  const { keptBy } = explain(state, { path: "brand.logo" });
  expect(keptBy).toEqual([
    { path: "tenants[*].logo", count: 40 },
    { path: "brand.logo", count: 1 },
  ]);
});

test("many values are counted, and the largest listed", () => {
  const report = explain(state, { path: "tenants[*].data" });
  expect(report.tree.count).toBe(40);
  expect(report.largest.slice(0, 2).map(({ path }) => path)).toEqual([
    'tenants.get("acme.7[x]").data',
    'tenants.get("acme.39[x]").data',
  ]);
  expectNear(report.largest[0].bytes, 2 * MB, 0.01);
  expect(String(report)).toMatch(/on the heap at tenants\[\*\]\.data.*dropping the 40 values.*Largest/s);
});

test("the values in a linked list have one retaining path, and a recursive row gives all its levels", () => {
  const list = createArray(50, Number).reduce((next) => ({ next, data: createPayload(100) }), null);
  const path = "list.(linked by next).data";
  expect(explain({ list }, { path }).keptBy).toEqual([{ path, count: 50 }]);

  const createDirectory = (depth) => ({
    file: createPayload(100),
    directories: createArray(depth > 0 ? 2 : 0, () => createDirectory(depth - 1)),
  });
  const root = createDirectory(6);
  const row = listBranches(explain(root).tree).find((branch) => branch.path === "directories[*]….directories[*].file");
  expect(explain(root, { path: row.path })).toMatchObject({ bytes: row.bytes, tree: { count: row.count } });
});

test("a path that matches nothing gets a suggestion", () => {
  expect(() => explain(state, { path: "brand.log" })).toThrow(
    /^path brand.log matches no value that takes memory; did you mean brand.logo\?$/,
  );
});

test("every path that a report prints is accepted, and has at least the row's bytes", () => {
  const SIZE = 40;
  const node = fc.nat(SIZE - 1);
  const edges = fc.array(fc.tuple(node, fc.constantFrom("next", "a.b", "", "*", "x"), node), {
    minLength: 30,
    maxLength: 90,
  });
  const build = (pairs, hasChain) => {
    const nodes = createArray(SIZE, (id) => [{}, {}, [], new Map(), new Set()][hasChain && id < 30 ? 0 : id % 5]);
    for (let id = 0; hasChain && id < 30; id++) nodes[id].next = nodes[id + 1];
    for (const [from, key, to] of pairs) {
      const owner = nodes[from];
      if (Array.isArray(owner)) owner.push(nodes[to]);
      else if (owner instanceof Map) owner.set(key, nodes[to]);
      else if (owner instanceof Set) owner.add(nodes[to]);
      else owner[key] ??= nodes[to];
    }
    return { start: nodes[0], others: nodes.slice(-3) };
  };
  const property = fc.property(edges, fc.boolean(), (pairs, hasChain) => {
    const value = build(pairs, hasChain);
    for (const { path, bytes, heldBy = [] } of listBranches(explain(value).tree).filter(
      (branch) => branch.path !== "",
    )) {
      expect(explain(value, { path }).bytes, path).toBeGreaterThanOrEqual(bytes);
      for (const retainer of heldBy) expect(explain(value, { path: retainer }).bytes).toBeGreaterThan(0);
    }
  });
  return fc.assert(property, { seed: 7, numRuns: process.env.HEAPWEIGHT_LARGE ? 25 : 6 });
});

test.for([150, 4096, 100_000])("keys of %i characters that differ only at the end have distinct paths", (length) => {
  const keys = ["a", "b"].map((suffix) => suffix.padStart(length, "k"));
  const entries = keys.map((key, index) => [key, createPayload((index + 1) * MB)]);
  const smallEntries = createArray(30, (id) => [id, createPayload(10)]);
  for (const value of [Object.fromEntries(entries), new Map([...entries, ...smallEntries])]) {
    const [second, first] = explain(value).tree.children.filter(({ bytes, kind }) => kind === "path" && bytes >= MB);
    expect(first.path.includes(keys[0])).toBe(length <= 4096);
    expect(first.path.length).toBeLessThan(4200);
    expectNear(explain(value, { path: first.path }).bytes, MB, 0.01);
    expectNear(explain(value, { path: second.path }).bytes, 2 * MB, 0.01);
  }
});

test.for(["\u202e", "\u2028", "\x7f", "\n", "\ud800", "\\u202e"])(
  "a path with %j is accepted as it is printed",
  (text) => {
    const value = { [`a${text}`]: { [Symbol(text)]: new ArrayBuffer(MB) }, "a\u202d": createPayload(10) };
    const { path } = listBranches(explain(value).tree).find((branch) => branch.path.includes("Symbol"));
    const printed = /^.* (\["a.*\]) /m.exec(String(explain(value)))[1];
    for (const item of [path, printed]) expectNear(explain(value, { path: item }).bytes, MB, 0.01);
  },
);

test("a shared branch lists up to 50 retainers, and counts the rest", () => {
  const findShared = (count) =>
    explain(Object.fromEntries(createArray(count, (id) => [`owner${id}`, { logo }]))).tree.children.find(
      ({ heldBy }) => heldBy,
    );
  expect(findShared(12).heldBy.toSorted()).toEqual(createArray(12, (id) => `owner${id}.logo`).sort());
  const { heldBy, moreHolders } = findShared(60);
  expect([heldBy.length, moreHolders]).toEqual([50, 10]);
});
