import { expect, test } from "vitest";
import { runInChild } from "../support/child.js";

const STRESS_FLAGS = [
  ["--stress-compaction", "--gc-interval=300", "--max-semi-space-size=1"],
  ["--gc-interval=100"],
  ["--stress-scavenge=50", "--stress-incremental-marking", "--max-semi-space-size=1"],
  ["--minor-ms", "--max-semi-space-size=1"],
];

/** Returns how often each size was given for equal values that are newly allocated, and so are young. */
async function measureRepeatedly({ estimate, estimateAsync, explain, createArray, copyString }) {
  const build = () =>
    createArray(process.env.HEAPWEIGHT_LARGE ? 1500 : 400, (id) => ({
      id,
      name: copyString(`customer number ${id}`),
      tags: [id + 0.5],
    }));
  const counts = {};
  for (let run = 0; run < (process.env.HEAPWEIGHT_LARGE ? 40 : 5); run++) {
    const value = build();
    const bytes =
      run % 10 === 0 ? explain(value).tree.bytes : run % 10 === 1 ? await estimateAsync(value) : estimate(value);
    counts[bytes] = (counts[bytes] ?? 0) + 1;
  }
  return counts;
}

// Without these, the engine itself gives equal values different sizes as the code that builds them is optimized.
const STABLE_FLAGS = ["--no-opt", "--no-maglev", "--no-allocation-site-pretenuring"];
const [expectedBytes] = Object.keys(runInChild(measureRepeatedly, STABLE_FLAGS));

test.each(STRESS_FLAGS.map((flags) => [flags.join(" "), flags]))("no size is wrong under %s", (_name, flags) => {
  expect(Object.keys(runInChild(measureRepeatedly, [...STABLE_FLAGS, ...flags]))).toEqual([expectedBytes]);
});

test("estimateAsync is exact although scavenges and full collections run between its slices", () => {
  const { expected, sizes, sliceCount } = runInChild(
    async ({ estimate, estimateAsync, createArray, copyString }) => {
      const createRow = (id) => ({ id, name: copyString(`customer number ${id}`) });
      const rows = createArray(30_000, createRow);
      const notes = new WeakMap(rows.slice(0, 100).map((row) => [row, createRow(row.id)]));
      const sizes = new Set();
      let clockMs = 0;
      let sliceCount = 0;
      process.uptime = () => ++clockMs / 1000;
      for (const fullCollectionSlice of [-1, 5]) {
        globalThis.gc();
        const firstSlice = sliceCount;
        // Old rows refer to young objects, and a young object to the old array.
        for (const row of rows) if (row.id % 3 === 0) row.name = copyString(`customer number ${row.id}`);
        const onProgress = () =>
          globalThis.gc({ type: sliceCount++ - firstSlice === fullCollectionSlice ? "major" : "minor" });
        sizes.add(await estimateAsync([rows, notes], { onProgress }));
      }
      return { expected: estimate([rows, notes]), sizes: [...sizes], sliceCount };
    },
    ["--expose-gc"],
  );
  expect(sizes).toEqual([expected]);
  expect(sliceCount).toBeGreaterThan(10);
});

test("what is cached by address does not outlive a collection", () => {
  const mismatches = runInChild(
    ({ estimate, createArray }) =>
      createArray(40, (round) => {
        // Strings and maps of other sizes take the addresses of the last round's.
        const keys = createArray(1 + (round % 7), (index) => `k${round}_${index}`);
        const value = JSON.parse(
          JSON.stringify(Object.fromEntries(keys.map((key) => [key, `${key}0123`.slice(0, 5 + 4 * (round % 2))]))),
        );
        const expected = 24 + keys.length * (8 + (round % 2 ? 24 + 8 * (Object.values(value)[0].length > 8) : 24));
        const isExact = estimate(value) === expected && estimate(value) === expected;
        globalThis.gc();
        return isExact ? [] : [round, estimate(value), expected];
      }).flat(),
    ["--expose-gc", "--stress-compaction"],
  );
  expect(mismatches).toEqual([]);
});
