import { compare, explain } from "heapweight";
import { expect, test } from "vitest";
import { createArray } from "../support/values.js";

const getTypePaths = (report, name) => report.byType.find(({ type }) => type === name).paths;

test("a type's paths are ranked by its bytes there, also where rows alternate", () => {
  const rows = createArray(4096, () => ({ small: new Date(0), large: [new Date(0), new Date(0), new Date(0)] }));
  expect(getTypePaths(explain({ rows, one: new Date(0) }), "Date")).toEqual(["rows[*].large[*]", "rows[*].small"]);
});

test("a comparison keeps the paths of added and of removed values", () => {
  const report = compare(explain({ gone: new Set([1]) }), explain({ added: new Map([[1, 2]]) }));
  expect([getTypePaths(report, "Set"), getTypePaths(report, "Map")]).toEqual([["gone"], ["added"]]);
});
