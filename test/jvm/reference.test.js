import { estimate, knownSize } from "heapweight";
import { jvm } from "heapweight/jvm";
import { expect, test } from "vitest";
import { buildValue, reference, referenceClasses } from "./cases/reference.js";

const layouts = reference.vms.map((vm) => jvm({ ...vm, classes: referenceClasses }));

test.each(reference.cases)("$name has the size measured on each JVM of the reference table", (row) => {
  const value = buildValue(row.value);
  expect(layouts.map((layout) => estimate(value, { layout }))).toEqual(row.true);
});

test("knownSize replaces an object's subtree, as KnownSizeEstimation does in Spark", () => {
  const row = reference.cases.find(({ name }) => name === "class/known-size");
  const value = Object.assign(buildValue(row.value), { [knownSize]: () => 1234 });
  expect(estimate(value, { layout: layouts[0] })).toBe(row.spark);
});
