import { expect, test } from "vitest";
import { GC_FLAGS, runInChild, runScript, SANDBOX_FLAGS } from "../support/child.js";
import { visibleRules } from "./rules.js";

/** The freed bytes vary by about 1%. One extra slot is an error of 3% or more in most rules. */
const TOLERANCE = 0.02;
/** The model cannot see the order in which hidden classes were made. */
const MODEL_TOLERANCES = { "irregular records": 0.1 };

// Sparkplug's code arrives in batches, which would hide what a value frees.
const results = runScript(new URL("measure-rules.js", import.meta.url), {
  flags: [...GC_FLAGS, "--no-sparkplug", "--no-opt"],
});
const copyCounts = Object.keys(visibleRules).map((name) => results[name].copies);
const modelSizes = runScript(new URL("estimate-rules.js", import.meta.url), { flags: SANDBOX_FLAGS, args: copyCounts });

function expectFreedBytes(name, measured, tolerance = TOLERANCE) {
  const { freed, copies } = results[name];
  expect(Math.abs(measured / freed - 1), `estimated ${measured / copies}, freed ${freed / copies}`).toBeLessThan(
    tolerance,
  );
}

test.each(Object.keys(results))("the heap reader gives what the engine frees: %s", (name) => {
  expectFreedBytes(name, results[name].measured);
});

test.each(Object.keys(visibleRules))("the model gives what the engine frees: %s", (name) => {
  expectFreedBytes(name, modelSizes[name], MODEL_TOLERANCES[name]);
});

test("the model's range holds the heap reader's size, however the value was built", () => {
  const getReports = async ({ explain, createArray }) => {
    const { builtRules } = await new Function("url", "return import(url)")(`${process.cwd()}/test/v8/built-rules.js`);
    return Object.entries(builtRules).map(([name, createValue]) => {
      const { method, bytes, low, high } = explain(
        createArray(/000|before a two-byte|preallocated/.test(name) ? 2 : 100, createValue),
      );
      return { name, method, bytes, low, high: Math.min(high, Number.MAX_VALUE) };
    });
  };
  const exact = runInChild(getReports, []);
  const ranges = runInChild(getReports, SANDBOX_FLAGS);
  expect([exact[0].method, ranges[0].method]).toEqual(["heap", "model"]);
  expect(ranges.filter(({ low, high }, index) => !(low <= exact[index].bytes && exact[index].bytes <= high))).toEqual(
    [],
  );
});
