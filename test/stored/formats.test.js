import { compare, estimate, explain, formatReport } from "heapweight";
import { jvm, parseClasses } from "heapweight/jvm";
import { expect, test } from "vitest";
import { listBranches } from "../text/reports.js";
import { MISSING_VALUE, readFixture, STORED_REPORTS } from "./fixtures.js";

const listPaths = ({ tree }) => Array.from(listBranches(tree), ({ branch }) => branch.path);

test.each(STORED_REPORTS)("the text form of %s has its types, retainers, waste and unseen entries", (name) => {
  const report = readFixture(name);
  const text = formatReport(report, { depth: 100, top: 10_000, width: 500 });
  expect(text).not.toMatch(MISSING_VALUE);
  for (const { type, growth } of report.byType) if (growth !== 0) expect(text).toContain(type);
  for (const { what } of report.unseen) expect(text).toContain(what);
  for (const { path } of report.keptBy ?? []) expect(text).toContain(path);
  for (const { what, path } of report.waste ?? [])
    expect(text.replace(/ +/g, " ")).toContain(`${what} ${path || "(root)"}\n`);
});

test("the text form of a comparison from 0.2.1 has its growth and savings", () => {
  const text = formatReport(readFixture("0.2.1/comparison.json"));
  expect(text).toMatch(/^grew by 732 KB to 1\.26 MB on the heap/);
  expect(text).toMatch(/\+700 KB +840 KB .*\+2,500 {2}byId\[\*\] {2}Session × 3,000\n/);
  expect(text).toMatch(/-200 KB +100 KB +cache/);
  expect(text).toMatch(/384 KB +3,000 {2}spare room/);
});

test.each(["0.1.0/report.json", "0.1.0/dump-report.json"])("%s can be compared", (name) => {
  const report = readFixture(name);
  expect(compare(report, report).tree).toMatchObject({ bytes: report.bytes, growth: 0, children: [] });
  const comparison = compare(explain(undefined), report);
  expect(comparison.growth).toBe(report.bytes);
  expect(listPaths(comparison)).toEqual(expect.arrayContaining(listPaths(report)));
  expect(formatReport(comparison)).not.toMatch(MISSING_VALUE);
});

test("a class description from 0.1.0 gives the same size", () => {
  const layout = jvm(parseClasses(readFixture("0.1.0/classes.json")));
  expect(estimate(readFixture("0.1.0/orders.json"), { layout })).toBe(1272);
});
