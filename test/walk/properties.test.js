import * as fc from "fast-check";
import { estimate, explain } from "heapweight";
import { expect, test } from "vitest";

const SLOT = estimate([1, 1]) - estimate([1]);
const data = fc.anything({
  withBigInt: true,
  withBoxedValues: true,
  withDate: true,
  withMap: true,
  withSet: true,
  withNullPrototype: true,
  withSparseArray: true,
  withTypedArray: true,
  withUnicodeString: true,
  maxDepth: 3,
});
class Item {}
class Order {}
const instance = fc
  .tuple(fc.constantFrom(Item, Order), fc.dictionary(fc.string({ maxLength: 2 }), data, { maxKeys: 5 }))
  .map(([Class, fields]) => Object.assign(new Class(), fields));
const anyValue = fc.oneof(data, instance, fc.array(instance, { maxLength: 4 }));
const anyObject = anyValue.filter((value) => typeof value === "object" && value !== null);
const assertProperty = (...parts) => fc.assert(fc.property(...parts), { seed: 2, numRuns: 150 });

test("the size is a non-negative integer, and deterministic", () => {
  return assertProperty(anyValue, (value) => {
    const bytes = estimate(value);
    expect(Number.isSafeInteger(bytes) && bytes >= 0).toBe(true);
    expect(estimate(value)).toBe(bytes);
  });
});

test("a second reference to an object adds only its slot", () => {
  return assertProperty(anyObject, anyValue, (object, other) => {
    expect(estimate([object, other, object]) - estimate([object, other])).toBe(SLOT);
  });
});

test("an object or array is larger than an object inside it", () => {
  return assertProperty(anyObject, anyValue, (inner, other) => {
    expect(estimate([other, inner])).toBeGreaterThan(estimate(inner));
    expect(estimate({ inner, other })).toBeGreaterThan(estimate(inner));
  });
});

test("a Report has the same bytes, and its branches add up", () => {
  const sum = (rows) => rows.reduce((total, { bytes }) => total + bytes, 0);
  const isSumConsistent = ({ bytes, children }) =>
    children.length === 0 || (sum(children) === bytes && children.every(isSumConsistent));
  return assertProperty(
    fc.array(anyValue, { minLength: 1 }),
    fc.array(fc.tuple(fc.nat(), fc.nat())),
    (values, links) => {
      const nodes = values.map((value) => ({ value, links: [] }));
      for (const [from, to] of links) nodes[from % nodes.length].links.push(nodes[to % nodes.length]);
      const { bytes, tree, byType } = explain(nodes[0]);
      expect([bytes, tree.bytes, sum(byType)]).toEqual([estimate(nodes[0]), bytes, bytes]);
      expect(isSumConsistent(tree)).toBe(true);
    },
  );
});
