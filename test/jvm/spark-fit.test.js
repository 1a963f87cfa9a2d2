import { readFileSync } from "node:fs";
import { weighTable } from "heapweight/jvm";
import { expect, test } from "vitest";
import { assessRun, createRows, getMemoryOptions, getModeOptions } from "./spark/grid/shapes.js";

const lines = readFileSync(new URL("fixtures/spark-grid.jsonl", import.meta.url), "utf8").trim();
const runs = lines.split("\n").map((line) => JSON.parse(line));
const modes = ["join-id", "join-name", "classes", "key"];
const shapes = ["repetitive", "random", "mixed", "narrow"];

test("no limit is 'no' in a run that succeeded", () => {
  const successes = runs.filter(({ failedLimit }) => !failedLimit);
  expect(successes.filter((run) => Object.values(assessRun(run).fit).includes("no"))).toEqual([]);
  expect(successes.length).toBeGreaterThan(50);
});

test("the limit that made a run fail is not 'yes'", () => {
  const failures = runs.filter(({ failedLimit }) => failedLimit);
  expect(failures.filter((run) => assessRun(run).limits[run.failedLimit].verdict === "yes")).toEqual([]);
  expect(new Set(failures.map(({ failedLimit }) => failedLimit)).size).toBe(3);
});

test("the collected rows are within 10% of Spark's size, and the serialized pieces within 30%", () => {
  for (const run of runs.filter(({ resultBytes }) => resultBytes)) {
    const { limits, serializedBytes } = assessRun(run);
    expect(Math.abs(limits.maxResultSize.requiredBytes / run.resultBytes - 1)).toBeLessThan(0.1);
    expect(Math.abs(serializedBytes / run.serializedBytes - 1)).toBeLessThan(0.3);
  }
});

/** Returns the smallest row count for which `predicate` holds, within 0.1%. */
function findRowCount(predicate) {
  let [low, high] = [1000, 1e10];
  while (high / low > 1.001) {
    const middle = Math.round(Math.sqrt(low * high));
    if (predicate(middle)) high = middle;
    else low = middle;
  }
  return high;
}

// Other heap sizes, and JDK 21, can give a wider span, as docs/spark.md explains.
test.each(["driver", "executor"])("'borderline' on the %s spans at most a factor of 1.5 in size", (process) => {
  for (const memory of [1024, 2048, 4096, 8192, 16384]) {
    for (const [shape, mode] of shapes.flatMap((shape) => modes.map((mode) => [shape, mode]))) {
      const run = { shape, mode, driverMemory: memory, executorMemory: memory, maxResultSize: 0 };
      const getVerdict = (rowCount) => assessRun({ ...run, rowCount }).fit[process];
      const span =
        findRowCount((count) => getVerdict(count) === "no") / findRowCount((count) => getVerdict(count) !== "yes");
      expect(span, JSON.stringify(run)).toBeLessThanOrEqual(1.5);
    }
  }
});

test("a suggested setting fits", () => {
  for (const run of runs.filter(({ failedLimit }) => failedLimit)) {
    const { suggestedBytes } = assessRun(run).limits[run.failedLimit];
    const adjusted = { ...run, [run.failedLimit]: suggestedBytes / 2 ** 20 };
    expect(assessRun(adjusted).limits[run.failedLimit].verdict).toBe("yes");
  }
});

test.each(modes)("with %s, weighTable agrees with the scaled sample that the runs are compared with", (mode) => {
  const rowCount = process.env.HEAPWEIGHT_LARGE ? 1_000_000 : 8192;
  const run = { shape: "mixed", mode, rowCount, driverMemory: 512, executorMemory: 768, maxResultSize: 32 };
  const actual = weighTable(createRows("mixed", rowCount, 500_000), {
    ...getModeOptions(mode),
    ...getMemoryOptions(run),
  });
  const expected = assessRun(run);
  expect(actual.fit).toEqual(expected.fit);
  for (const [name, { requiredBytes }] of Object.entries(expected.limits))
    expect(Math.abs(actual.limits[name].requiredBytes / requiredBytes - 1), name).toBeLessThan(0.02);
});
