import { syncBuiltinESMExports } from "node:module";
import v8 from "node:v8";
import { broadcastSize, estimate, explain } from "heapweight";
import { jvm, parseClasses } from "heapweight/jvm";
import { expect, test, vi } from "vitest";
import { createRandom } from "../support/values.js";
import { expectCliError, getJsonReport, saveFile } from "./command.js";

// With this heap limit, a 1 MB document is streamed.
vi.spyOn(v8, "getHeapStatistics").mockReturnValue({ ...v8.getHeapStatistics(), heap_size_limit: 2 ** 26 });
syncBuiltinESMExports();

const createArray = (length, create) => Array.from({ length }, (_, index) => create(index));
const createOrder = (id) => ({
  id,
  status: `s${id % 300}`,
  note: `"],{\\ note ${id}`,
  items: [{ price: id / 8 + 0.01 }],
});
const orders = createArray(10_000, createOrder);
const indexOrders = (getKey) => Object.fromEntries(orders.map((each) => [getKey(each.id), each]));
const listBranches = (branch) => [branch, ...branch.children.flatMap(listBranches)];
const sumBytes = (rows) => rows.reduce((sum, { bytes }) => sum + bytes, 0);

const DOCUMENTS = {
  "an array": [orders, "[*].items"],
  "an array in an envelope": [{ count: 1, data: { rows: orders }, more: [1, 2] }, "data.rows[*].items"],
  "an object by name": [indexOrders((id) => `order-number-${id}`), "[*].items"],
  "an object by number": [indexOrders((id) => 40 * id), "[*].items"],
  "large arrays in an array": [createArray(3, () => orders.slice(0, 4000)), "[*][*].items"],
  "doubles, and a late null": [[...createArray(100_000, (index) => index + 0.125), null], ""],
};

test.each(Object.entries(DOCUMENTS))("%s has the same size streamed as whole", async (name, [value, path]) => {
  const text = JSON.stringify(value, null, name.includes("envelope") ? 1 : 0);
  const file = saveFile("document.json", text);
  const whole = explain(JSON.parse(text));
  const report = await getJsonReport([file]);
  expect(report.bytes / whole.bytes).toBeCloseTo(1, 2);
  expect(report.objects).toBe(whole.objects);
  expect([report.tree.bytes, sumBytes(report.byType)]).toEqual([report.bytes, report.bytes]);
  for (const { bytes, children } of listBranches(report.tree))
    if (children.length > 0) expect(sumBytes(children)).toBe(bytes);
  const findBranch = ({ tree }) => listBranches(tree).find((branch) => branch.path === path);
  expect(findBranch(report).count).toBe(findBranch(whole).count);
  expect(findBranch(report).bytes / findBranch(whole).bytes).toBeCloseTo(1, 2);
  expect((await getJsonReport([file, "--layout", "jvm"])).bytes).toBe(estimate(JSON.parse(text), { layout: jvm() }));
});

test("a trie's shape follows from the keys of all chunks", async () => {
  const value = indexOrders((id) => `key ${id}`);
  const { bytes } = await getJsonReport([saveFile("trie.json", JSON.stringify(value)), "--map", "scala.immutable.Map"]);
  expect(Math.abs(bytes - estimate(value, { layout: jvm({ map: "scala.immutable.Map" }) }))).toBeLessThanOrEqual(16);
});

test.each([
  ["the rows", [{ name: "Order", fields: { id: "long" }, ignoreUnknown: true }]],
  [
    "the envelope",
    [
      { name: "Page", fields: { data: "Order[]" } },
      { name: "Order", fields: { id: "int" }, ignoreUnknown: true },
    ],
  ],
])("a class for %s applies to every chunk", async (_, classes) => {
  const args = [
    saveFile("page.json", JSON.stringify({ data: orders })),
    "--classes",
    saveFile("c.json", JSON.stringify(classes)),
  ];
  expect((await getJsonReport(args)).bytes).toBe(estimate({ data: orders }, { layout: jvm(parseClasses(classes)) }));
});

const toJsonLines = (rows) => rows.map((row) => JSON.stringify(row)).join("\n");

test("an outlier among the records keeps its index", async () => {
  const { tree } = await getJsonReport([
    saveFile("outlier.jsonl", toJsonLines(orders.with(7777, { note: "x".repeat(200_000) }))),
  ]);
  expect(tree.children.map(({ name }) => name)).toEqual(expect.arrayContaining(["[*]", "[7777]"]));
});

test("a long file's total is counted in full, and its breakdown is scaled from a sample", async () => {
  const row = (id) => ({
    id,
    name: `${"n".repeat(400)}${id}`,
    tags: [id + 0.5],
    blob: id === 18_000 ? "x".repeat(300_000) : null,
  });
  const rows = createArray(20_000, row);
  const whole = explain(JSON.parse(JSON.stringify(rows)));
  const report = await getJsonReport([saveFile("long.jsonl", toJsonLines(rows))]);
  expect(report.detailShare).toBeLessThan(0.7);
  expect(Math.abs(report.bytes - whole.bytes)).toBeLessThan(1000);
  expect([report.objects, report.tree.bytes, sumBytes(report.byType)]).toEqual([
    whole.objects,
    report.bytes,
    report.bytes,
  ]);
  expect((report.high - report.low) / report.bytes).toBeLessThan(0.02);
  for (const path of ["[*]", "[*].name", "[*].tags", "[18000]"]) {
    const [streamed, traversed] = [report, whole].map(({ tree }) =>
      listBranches(tree).find((branch) => branch.path === path),
    );
    expect(streamed.bytes / traversed.bytes).toBeCloseTo(1, 2);
  }
});

test("copies are streamed too", async () => {
  const { broadcast } = await getJsonReport([saveFile("orders.jsonl", toJsonLines(orders)), "--copies", "3"]);
  expect(broadcast.totalBytes / broadcastSize(orders, { copies: 3 }).totalBytes).toBeCloseTo(1, 2);
});

test("a value that its class rejects is named by its path in the whole document", async () => {
  const classes = saveFile("order.json", JSON.stringify({ name: "Order", fields: { id: "int" } }));
  const file = saveFile("bad.jsonl", toJsonLines(orders.with(9000, { id: 0.5 })));
  expect(await expectCliError([file, "--classes", classes])).toContain("(at value[9000].id)");
});

const body = `[\n${orders.map((row) => JSON.stringify(row)).join(",\n")}`;

test.each([
  ["a bad token", `${body},\n  oops]`, "line 10002, column 3"],
  ["a trailing comma", `${body},\n]`, /line 10002, column 1.*trailing commas/],
  ["a truncation", body, /line 10001, .*truncated/],
  ["a wrong bracket", `${body}\n}`, "line 10002, column 1"],
  ["text after the end", `${body}]\n\n x`, "line 10003, column 2"],
  ["no comma after a large member", `{"a":${body}]\n"b":1}`, "line 10002, column 1: Expected ','"],
  ["a trailing comma after a large member", `[${body}],]`, "trailing commas"],
])("%s is found in a streamed document", async (_, text, cause) => {
  expect(await expectCliError([saveFile("invalid.json", text)])).toMatch(cause);
});

test("the range covers records of many shapes, whether they are parsed together or in turn", async () => {
  const random = createRandom(1);
  const lines = createArray(30_000, (id) =>
    JSON.stringify(
      Object.fromEntries([..."abcdefghijkl"].filter(() => random() < 0.5).map((key) => [`${key}_field`, id])),
    ),
  );
  const { low, high } = await getJsonReport([saveFile("shapes.jsonl", lines.join("\n"))]);
  for (const value of [lines.map((line) => JSON.parse(line)), JSON.parse(`[${lines}]`)]) {
    expect(estimate(value)).toBeGreaterThan(low);
    expect(estimate(value)).toBeLessThan(high);
  }
});
