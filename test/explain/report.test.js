import { inspect } from "node:util";
import { estimate, explain } from "heapweight";
import { describe, expect, test } from "vitest";
import { createArray, createOrder, createParsedString, createPayload, MB } from "../support/values.js";

const listBranches = (branch) => [branch, ...branch.children.flatMap(listBranches)];
const findBranch = ({ tree }, path) =>
  listBranches(tree).find((branch) => branch.path === path && branch.kind !== "self");

describe("a state with an undo history", () => {
  const orders = createArray(3000, createOrder);
  const state = {
    undo: createArray(20, () => ({ rows: orders.slice() })),
    orders,
    sessions: new Map(createArray(2000, (id) => [id, new Set(createArray(100, (page) => page))])),
  };
  const report = explain(state);

  test("ranks the Map first", () => {
    expect(report.bytes).toBe(estimate(state));
    expect(report.tree.children[0]).toMatchObject({ path: "sessions", type: "Map", bytes: estimate(state.sessions) });
  });

  test("shows the orders once, as shared, under the table's name", () => {
    const shared = report.tree.children.filter(({ kind }) => kind === "shared");
    expect(shared).toMatchObject([{ path: "orders[*]", count: 3000, heldBy: ["orders[*]", "undo[*].rows[*]"] }]);
    expect(findBranch(report, "orders[*].items[*].sku")).toMatchObject({ count: 9000, type: "string" });
  });

  test("gives each branch what dropping it would free", () => {
    expect(findBranch(report, "undo").bytes).toBe(estimate(state) - estimate({ ...state, undo: null }));
  });

  test("counts objects and types", () => {
    expect(report.objects).toBe(1 + 41 + 1 + 3000 * 5 + 2001);
    expect(findBranch(report, "sessions").objects).toBe(2001);
    expect(report.byType[0]).toMatchObject({ type: "Set", count: 2000 });
    expect(report).toMatchObject({ method: "heap", sampled: false, low: report.bytes, high: report.bytes, unseen: [] });
  });

  test("is plain data with a text form", () => {
    expect(JSON.parse(JSON.stringify(report))).toEqual(report);
    expect(structuredClone(report)).toEqual(report);
    expect(inspect(report)).toBe(String(report));
    expect(String(report)).toContain("sessions");
  });
});

test("a parent pointer does not make anything shared", () => {
  const tree = { children: [] };
  tree.children.push(...createArray(100, () => ({ parent: tree, data: createPayload(1000) })));
  expect(listBranches(explain({ tree }).tree).filter(({ kind }) => kind === "shared")).toEqual([]);
});

test("two fields for one object share it", () => {
  const data = createPayload();
  expect(explain({ a: data, b: data }).tree.children[0]).toMatchObject({ kind: "shared", heldBy: ["a", "b"] });
});

test.each([
  ["rows[7]", (rows) => rows],
  ['rows.get("key 7")', (rows) => new Map(rows.map((row, id) => [`key ${id}`, row]))],
  ['rows["key 7"]', (rows) => Object.fromEntries(rows.map((row, id) => [`key ${id}`, row]))],
  ["rows.values()[7]", (rows) => new Set(rows)],
])("an outlier has its own row: %s", (path, collect) => {
  const report = explain({ rows: collect(createArray(2000, (id) => ({ body: createPayload(id === 7 ? MB : 100) }))) });
  expect(findBranch(report, path).bytes / MB).toBeCloseTo(1, 2);
  expect(findBranch(report, "rows[*]").count).toBe(1999);
});

test.each([
  ["a long list", () => createArray(100_000, Number).reduce((next, value) => ({ value, next }), null)],
  ["deep nesting", () => createArray(20_000, Number).reduce((inner, id) => ({ [`k${id}`]: inner }), null)],
  ["many names", () => createArray(150, (a) => Object.fromEntries(createArray(150, (b) => [`k${a}_${b}`, { b }])))],
  [
    "many classes",
    () => createArray(3000, (id) => new (Object.defineProperty(class {}, "name", { value: `C${id}` }))()),
  ],
  ["a huge key", () => ({ ["k".repeat(MB)]: createPayload() })],
])("a Report stays small for %s", (_name, build) => {
  const value = build();
  const report = explain(value);
  expect(report.tree.bytes).toBe(estimate(value));
  expect(JSON.stringify(report).length).toBeLessThan(400_000);
});

test("a Report shows keys, but no string contents", () => {
  const secret = createParsedString("hunter2 ".repeat(10_000));
  const text = JSON.stringify(
    explain({ token: secret, list: [secret, "a", "b"], set: new Set([secret, 1, 2]), box: Object(secret) }),
  );
  expect(text).toContain("token");
  expect(text).not.toContain("hunter2");
});

test("unseen names what was not read, with its paths", () => {
  const { unseen } = explain({ failures: createArray(9, () => Object.create({ rows: [] })), file: new Blob(["text"]) });
  expect(unseen.find(({ what }) => what === "data on a prototype")).toMatchObject({
    count: 9,
    paths: createArray(5, (id) => `failures[${id}]`),
  });
  expect(unseen.find(({ what }) => what === "native state").paths[0]).toMatch(/^file/);
});

test.each([1, 1.5, "some text of length", null, undefined])("a root with nothing below it has a Report", (value) => {
  expect(explain(value)).toMatchObject({ bytes: estimate(value), tree: { bytes: estimate(value), children: [] } });
});
