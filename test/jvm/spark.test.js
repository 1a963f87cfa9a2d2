import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { isLarge } from "../support/scale.js";
import { computeSize, measureTable } from "./spark/estimates.js";
import { canRunSpark } from "./spark/launch.js";
import { runSpark } from "./spark/run.js";
import { ROW_COUNTS } from "./spark/tables.js";

/** Only the large tables fill more than one page of a relation. Their other cases repeat those of the small tables. */
const MULTI_PAGE_CASES = ["items join id", "customers join email"];
/** The map and its rows may both count Scala's one empty array of hashes. */
const SHARED_ARRAY_BYTES = 16;
/** Scala's one `None` object is unreachable once no field is an Option. */
const NONE_BYTES = 16;

describe.each(Object.keys(ROW_COUNTS))("%s", (fixture) => {
  const recorded = JSON.parse(readFileSync(new URL(`fixtures/${fixture}`, import.meta.url), "utf8"));
  const cases = Object.entries(recorded).filter(
    ([name]) => isLarge || fixture === "spark-small.json" || MULTI_PAGE_CASES.includes(name),
  );
  const { exact = [], ranged = [] } = Object.groupBy(cases, ([name]) => (name === "invoices" ? "ranged" : "exact"));

  test.each(exact)("%s equals Spark's size", (name, bytes) => {
    const excess =
      fixture === "spark.json" && name.startsWith("customers trie")
        ? SHARED_ARRAY_BYTES
        : name === "items waste stock"
          ? NONE_BYTES
          : 0;
    expect(computeSize(fixture, name) - excess).toBe(bytes);
  });

  test.each(ranged)("the range of %s covers decimals as Spark's encoders widen them", (name, bytes) => {
    const { low, high } = measureTable(fixture, name).report;
    expect(bytes).toBeGreaterThan(low);
    expect(bytes).toBeLessThanOrEqual(high);
    expect(high / bytes).toBeLessThan(1.1);
  });

  test.skipIf(!canRunSpark)("a running Spark returns the recorded sizes", { timeout: 600_000 }, () => {
    expect(runSpark(fixture)).toEqual(recorded);
  });
});
