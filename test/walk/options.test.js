import { classInfo, estimate, explain, knownSize } from "heapweight";
import { describe, expect, test } from "vitest";
import { createArray, createOrder, createPayload, MB } from "../support/values.js";

describe("exclude", () => {
  const owner = { data: createPayload() };
  const entry = { id: 1, owner };
  test.each([
    ["an array", [owner]],
    ["a Set", new Set([owner])],
    ["a WeakSet", new WeakSet([owner])],
    ["a predicate", (object) => object === owner],
  ])("cuts a back-reference, given %s", (_name, exclude) => {
    expect(estimate(entry, { exclude })).toBe(estimate({ id: 1, owner: null }));
    expect(explain([entry, owner], { exclude }).objects).toBe(2);
  });

  test("a predicate that throws leaves the next call intact", () => {
    const expected = estimate(entry);
    expect(() => estimate([entry, owner], { exclude: (object) => object === owner && object.no.such })).toThrow();
    expect(estimate(entry)).toBe(expected);
  });
});

describe("limit", () => {
  const rows = createArray(10_000, createOrder);
  test("stops soon after the total passes it", () => {
    const bytes = estimate(rows, { limit: 200_000 });
    expect(bytes).toBeGreaterThan(200_000);
    expect(bytes).toBeLessThan(201_000);
  });

  test("changes nothing for a value within it", () => {
    expect(estimate(rows, { limit: estimate(rows) })).toBe(estimate(rows));
  });
});

describe("knownSize", () => {
  class Blob {
    data = createPayload();
    [knownSize]() {
      return 1234;
    }
  }

  test("replaces the subtree, once for each object, in subclasses too", () => {
    const blob = new (class extends Blob {})();
    expect(knownSize).toBe(Symbol.for("heapweight.knownSize"));
    expect(estimate([blob, blob])).toBe(estimate([0, 0]) + 1234);
  });

  test("works as an object's own method, which may call estimate", () => {
    const outer = { kept: createPayload(), dropped: createPayload() };
    outer[knownSize] = () => estimate(outer.kept);
    expect(estimate([outer]) / MB).toBeCloseTo(1, 2);
  });

  test("is noticed when a class gets it after its first use", () => {
    class Late {}
    estimate(new Late());
    Late.prototype[knownSize] = () => 77;
    expect(estimate(new Late())).toBe(77);
  });

  test.each([-1, Number.NaN, Number.POSITIVE_INFINITY, "12", undefined, 5n])("may not return %s", (invalidSize) => {
    class Invalid {
      [knownSize]() {
        return invalidSize;
      }
    }
    expect(() => estimate({ odd: new Invalid() })).toThrow(/\[knownSize\]\(\) of Invalid must return/);
  });
});

test.each([
  [{ limit: -1 }, /limit must be a non-negative number/],
  [{ limit: "5" }, /limit must be a non-negative number/],
  [{ budgetMs: -1 }, /budgetMs must be a non-negative number/],
  [{ budgetMs: Number.NaN }, /budgetMs must be a non-negative number/],
  [{ layout: "jvm" }, /layout must be a layout/],
  [{ layout: null }, /layout must be a layout/],
  [{ exclude: {} }, /exclude must be/],
  [{ exclude: ["owner"] }, /exclude\[0\] must be an object/],
  [{ budget: 5 }, /Unknown option "budget"/],
  [5, /options must be an object/],
])("%j is a TypeError that names the option", (options, message) => {
  for (const measure of [estimate, explain]) {
    expect(() => measure({}, options)).toThrow(TypeError);
    expect(() => measure({}, options)).toThrow(message);
  }
});

describe("classInfo", () => {
  test("returns the shallow size and the pointer fields", () => {
    class Account {
      id = 1;
      name = "a name of some length";
      tags = [];
      #history = [];
      get history() {
        return this.#history;
      }
    }
    // V8 gives the first seven instances slack.
    createArray(10, () => new Account());
    expect(classInfo(new Account())).toEqual({
      shellSize: estimate({ a: 1, b: 1, c: 1, d: 1 }),
      pointerFields: ["name", "tags", "#history"],
    });
  });

  test("leaves out backing stores", () => {
    expect(classInfo([1, 2, {}])).toEqual({ shellSize: estimate([]), pointerFields: [] });
    expect(classInfo(1.5).shellSize).toBe(estimate(1.5));
  });
});
