import { classInfo, estimate } from "heapweight";
import { jvm, typed } from "heapweight/jvm";
import { expect } from "vitest";

/** Asserts that every size and offset of a suite equals the one measured on a real JVM. */
export function expectMatchesJvm({ classes, values, layouts: layoutCases }, vm, { sizes, offsets }) {
  const layouts = new Map();
  const getLayout = (options) =>
    layouts.getOrInsertComputed(JSON.stringify(options), () => jvm({ ...vm, ...options, classes }));
  const estimateCase = ({ value, options }) => estimate(value, { layout: getLayout(options) });
  const formatOffsets = ({ java }) =>
    classInfo(typed(java, null), { layout: getLayout() })
      .fields.map(({ name, offset }) => `${name}@${offset}`)
      .join(" ");
  expect(values.map((testCase) => `${testCase.name}: ${estimateCase(testCase)}`)).toEqual(
    sizes.map((bytes, index) => `${values[index]?.name}: ${bytes}`),
  );
  expect(layoutCases.map(formatOffsets)).toEqual(offsets);
}
