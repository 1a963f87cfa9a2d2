import { inspect, stripVTControlCharacters } from "node:util";
import { explain, formatReport } from "heapweight";
import { expect, test } from "vitest";
import { createNativeReport, createReportWithText, createStateReport } from "./reports.js";

const report = createStateReport();
const splitBlocks = (text) => text.split("\n\n").map((block) => block.split("\n"));

test("gives the total, the largest branch first, the retainers of shared branches, and the types", () => {
  const [[total], tree, types] = splitBlocks(formatReport(report));
  expect(total).toMatch(/^\d+ KB on the heap · 626 objects visited in /);
  expect(tree[1]).toMatch(/KB +\d+% █+.* 21 {2}index {2}Map$/);
  expect(tree.join("\n")).toMatch(/orders\[\*\] {2}Object × 200\n +shared by orders\[\*\], undo\[\*\]\[\*\]\n/);
  expect(types[1]).toMatch(/ 20 {2}Set$/);
});

test("console.log prints the text form, and colour changes nothing else", () => {
  expect(inspect(report)).toBe(formatReport(report));
  const colored = formatReport(report, { color: true });
  expect(colored).toContain("\x1b[");
  expect(stripVTControlCharacters(colored)).toBe(formatReport(report));
});

test("the rows that depth and top omit are summed", () => {
  const buffers = Object.fromEntries([..."abcde"].map((key, rank) => [key, new ArrayBuffer(1e6 * (5 - rank))]));
  const [, tree, types] = splitBlocks(formatReport(explain(buffers), { depth: 1, top: 1 }));
  expect(tree.slice(1)).toEqual([
    expect.stringMatching(/^ 5.00 MB.* a /),
    expect.stringMatching(/^ 10.0 MB.*\(other\)$/),
  ]);
  expect(types.at(-1)).toContain("(1 other type)");
});

test("small nested branches show once top is raised", () => {
  const nested = explain({ outer: { large: new ArrayBuffer(1e6), tiny: [1] } });
  expect([formatReport(nested).includes("tiny"), formatReport(nested, { top: 9 }).includes("tiny")]).toEqual([
    false,
    true,
  ]);
});

test("rows are truncated to the width", () => {
  const [, tree, types] = splitBlocks(formatReport(createReportWithText("k".repeat(30)), { width: 55 }));
  expect([tree[1], tree[2], types[1]].map((row) => [row.length, row.at(-1)])).toEqual(Array(3).fill([55, "…"]));
});

test.each([
  [999, "999 B"],
  [1000, "1.00 KB"],
  [999_499, "999 KB"],
  [999_500, "1.00 MB"],
  [2_600_000_000, "2.60 GB"],
])("%d bytes are formatted as %s", (bytes, text) => {
  expect(formatReport({ ...report, bytes }).split(" on the heap")[0]).toBe(text);
});

test.each([
  [{ sampled: true, low: 1000, high: 3000 }, "Sampled: a full walk would give 1.00 KB to 3.00 KB"],
  [{ sampled: true, bytes: Infinity, low: 1000, high: Infinity }, "at least 1.00 KB on the heap"],
  [{ sampled: true, bytes: null, low: 1000, high: null }, "only a lower bound"],
  [{ sampled: true, low: 1000, high: 3000 }, "A sample can miss an outlier."],
  [{ sampled: true, low: 1000, high: null }, "Sampled: a full walk would give at least 1.00 KB."],
  [{ low: 1000, high: Infinity }, "Range: at least 1.00 KB, since what was not seen has no upper bound."],
  [{ low: 1000, high: null }, "Range: at least 1.00 KB, since what was not seen has no upper bound."],
  [{ method: "model" }, " · sized by a model"],
  [{ retainedBytes: 0 }, "dropping it would free 0 B."],
  [{ retainedBytes: 8530, nativeBytes: 2 ** 26 }, "dropping it would free 8.53 KB, and 67.1 MB off-heap."],
  [{ nativeBytes: 2 ** 26 }, "Not in the total: 67.1 MB off-heap."],
  [{ growth: 8020, steady: { intervalCount: 2, totalGrowth: 2e7, callCount: 1750 } }, "leaks 8.02 KB per call · "],
  [{ growth: 0, steady: { intervalCount: 2, totalGrowth: 9, callCount: 1750 } }, "no leak found · "],
  [{ growth: 0, steady: { intervalCount: 2, totalGrowth: 9, callCount: 1750 } }, "each of 2 rounds, over 1,750 calls."],
  [{ growth: 5, steady: { intervalCount: 3, totalGrowth: 12e6 } }, "3 intervals. In all, the heap grew by 12.0 MB."],
  [{ growth: 0, unseen: [{ what: "module scopes", count: 1, paths: [] }] }, "Module scopes are not counted"],
  [
    { retainedBytes: 9, instances: 3, keptBy: [{ path: "a[*]", count: 2 }] },
    "3 instances would free 9 B.\nKept alive by a[*] × 2",
  ],
  [{ unseen: [{ what: "private fields", count: 1200, paths: ["a", ""] }] }, "private fields × 1,200 at a, (root)"],
])("%j is described", (fields, text) => {
  expect(formatReport({ ...report, ...fields })).toContain(text);
});

test("a Report read from the heap, with no off-heap memory, has no note on either", () => {
  expect(formatReport({ ...report, method: "heap", nativeBytes: 0 })).not.toMatch(/model|off-heap|outlier/);
});

test("a small nested branch is listed if it owns much off-heap memory", () => {
  const [, tree] = splitBlocks(formatReport(createNativeReport()));
  expect(tree.find((row) => row.includes("direct"))).toMatch(
    /^ +\d+ B +<1% .*direct {2}\+ 67\.1 MB off-heap {2}Object$/,
  );
  expect(tree[1]).toMatch(/^ 1\.00 MB +100% .*pool {2}\+ 67\.1 MB off-heap/);
});

test("a Not seen line stays short, however long its paths are", () => {
  const paths = [..."abcde"].map((name) => `${"deeply.nested.".repeat(20)}${name}`);
  const line = formatReport({ ...report, unseen: [{ what: "private fields", count: 5, paths }] })
    .split("\n")
    .at(-1);
  expect(line).toMatch(/^Not seen: private fields × 5 at ….*nested\.a, ….*nested\.b, …$/);
  expect(line.length).toBeLessThanOrEqual(120);
});

test("the first four retainers are printed, and the rest are counted", () => {
  const { tree, ...fields } = createReportWithText("rows");
  const children = [{ ...tree.children[0], heldBy: [..."abcdef"], moreHolders: 3 }];
  expect(formatReport({ ...fields, tree: { ...tree, children } })).toContain("shared by a, b, c, d and 5 more\n");
});

test("an argument that is not a Report is a TypeError that names it", () => {
  expect(() => formatReport("{}")).toThrow('report must be a Report, as explain() returns it; received "{}"');
});

test("a primitive has one row", () => {
  expect(splitBlocks(formatReport(explain(1)))[1][1]).toMatch(/^ +0 B +0% .*\(root\)/);
});

test("control characters in untrusted text are escaped", () => {
  const text = formatReport(createReportWithText("\x1b]0;x\x07\u009b\r\u202e"));
  expect(text).toContain("\\u001b]0;x\\u0007\\u009b\\u000d\\u202e");
  expect(text.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cf}]/u);
});
