import * as fc from "fast-check";
import { estimate, explain } from "heapweight";
import { jvm, parseJson } from "heapweight/jvm";
import { expect, test } from "vitest";
import { scaleRunCount } from "../support/scale.js";
import { ALL_VMS } from "./cases/vms.js";

const layouts = fc.constantFrom(...ALL_VMS).map((vm) => jvm({ ...vm, list: "Object[]" }));
const documents = fc.json({ stringUnit: "grapheme" });
const checkProperty = (predicate) =>
  fc.assert(
    fc.property(documents, layouts, (text, layout) => predicate(text, (value) => estimate(value, { layout }), layout)),
    { seed: 17, numRuns: scaleRunCount(200) },
  );

test("a second reference to an object costs no more than a null", () => {
  checkProperty((text, estimateSize) => {
    const shared = [JSON.parse(text)];
    expect(estimateSize([shared, shared])).toBe(estimateSize([shared, null]));
  });
});

test("a copy costs at most what the original does, since they share keys and cached boxes", () => {
  checkProperty((text, estimateSize) => {
    const [original, copy] = [JSON.parse(text), JSON.parse(text)];
    expect(estimateSize([original, copy]) - estimateSize([original, null])).toBeLessThanOrEqual(estimateSize(original));
  });
});

test("explain and estimate return the same size", () => {
  checkProperty((text, estimateSize, layout) => {
    expect(explain(JSON.parse(text), { layout }).bytes).toBe(estimateSize(JSON.parse(text)));
  });
});

test("parseJson and JSON.parse give the same size for the output of JSON.stringify", () => {
  checkProperty((text, estimateSize) => {
    expect(estimateSize(parseJson(text))).toBe(estimateSize(JSON.parse(text)));
  });
});
