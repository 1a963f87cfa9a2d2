import { expect, test } from "vitest";
import { mergeTypes } from "../../src/cli/data/input/parquet/merge-types.ts";
import { decodeDecimal, formatTimestamp } from "../../src/cli/data/input/parquet/values.ts";

test.each([-62_198_755_200_001, -1, 0, 951_782_400_000, 253_402_300_800_000, 8.64e15])(
  "%i ms is formatted as Date does",
  (millis) => {
    expect(formatTimestamp(BigInt(millis), 1_000_000n)).toBe(new Date(millis).toISOString());
  },
);

test("a timestamp keeps its microseconds and nanoseconds", () => {
  expect(formatTimestamp(-1n, 1000n)).toBe("1969-12-31T23:59:59.999999Z");
  expect(formatTimestamp(1n, 1n)).toBe("1970-01-01T00:00:00.000000001Z");
});

test.each([
  [-1250, 2, -12.5],
  [15n * 10n ** 17n, 18, 1.5],
  [10n ** 20n, 18, 100],
  [-(10n ** 20n) - 1n, 18, "-100.000000000000000001"],
  [Uint8Array.of(0xff, 0, 0, 0, 0, 0, 0, 0, 1), 0, -(2n ** 64n) + 1n],
])("a decimal is decoded exactly (%#)", (raw, scale, expected) => {
  expect(decodeDecimal(raw, scale)).toBe(expected);
});

test("merging widens a number, and rejects an incompatible type", () => {
  const createStruct = (type) => ({ kind: "struct", fields: new Map([["a", type]]) });
  const merged = createStruct({ kind: "int" });
  mergeTypes(merged, createStruct({ kind: "long" }));
  expect(merged).toEqual(createStruct({ kind: "long" }));
  expect(() => mergeTypes(merged, createStruct({ kind: "string" }))).toThrow("the column a is string, but long");
});
