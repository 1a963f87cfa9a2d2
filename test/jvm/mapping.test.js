// Tests which JVM type a value maps to. live.test.js and measured.test.js compare the sizes with real JVMs.
import { runInNewContext } from "node:vm";
import { classInfo, estimate, explain } from "heapweight";
import { jvm, parseJson, typed } from "heapweight/jvm";
import { describe, expect, test } from "vitest";

const POINT = { name: "Point", fields: { x: "int", y: "int", note: "Object" } };
const createOptions = (options) => ({ layout: jvm({ classes: [POINT], ...options }) });
const estimateSize = (value) => estimate(value, createOptions());
const createPoint = () => ({ x: 1000, y: 2000 });
const createTypedPoint = () => typed("Point", createPoint());
const createWideObject = (length, createValue) =>
  Object.fromEntries(Array.from({ length }, (_, index) => [index, createValue(index)]));

describe("records", () => {
  test.each([
    ["members of an array", (createRecord) => [createRecord(), createRecord()]],
    ["members of nested arrays", (createRecord) => [[createRecord()], [createRecord()]]],
    ["members of a Set", (createRecord) => new Set([createRecord()])],
    ["values of a Map", (createRecord) => new Map([["a", createRecord()]])],
    ["a list in an envelope", (createRecord) => ({ meta: { page: 1 }, data: { rows: [createRecord()] } })],
    ["values of an object", (createRecord) => ({ a: createRecord(), b: createRecord() })],
    ["values of a very large object", (createRecord) => createWideObject(3000, createRecord)],
    ["the root", (createRecord) => createRecord()],
  ])("are found as %s", (_, createContainer) => {
    const bytes = estimate(createContainer(createPoint), createOptions({ records: "Point" }));
    expect(bytes).toBe(estimateSize(createContainer(createTypedPoint)));
    expect(bytes).toBeLessThan(estimateSize(createContainer(createPoint)));
  });

  test("are not detected inside a record", () => {
    const rows = [{ note: [createPoint()] }];
    expect(estimate(rows, createOptions({ records: "Point" }))).toBe(estimateSize(typed("List<Point>", rows)));
  });

  test("skip unknown properties with ignoreUnknown", () => {
    const layout = jvm({ classes: [{ ...POINT, ignoreUnknown: true }], records: "Point" });
    expect(estimate([{ ...createPoint(), extra: ["x".repeat(100), () => {}] }], { layout })).toBe(
      estimateSize([createTypedPoint()]),
    );
  });

  test("may have thousands of fields", () => {
    const layout = jvm({
      classes: [{ name: "Wide", fields: createWideObject(2000, () => "Double") }],
      records: "Wide",
    });
    const record = createWideObject(2000, () => 1);
    expect(estimate(record, { layout })).toBe(classInfo(record, { layout }).shellSize + 2000 * estimateSize(0.5));
  });
});

describe("bound classes", () => {
  class Shape {}
  class Circle {
    radius = 2;
  }
  const layout = jvm({
    classes: [
      { name: "Circle", extends: "Shape", fields: { radius: "double", label: "String" }, bind: Circle },
      { name: "Shape", fields: { id: "int" }, bind: Shape },
    ],
  });

  test("classInfo lists inherited and own fields by offset", () => {
    expect(classInfo(new Circle(), { layout })).toEqual({
      shellSize: 32,
      pointerFields: ["label"],
      fields: [
        { name: "id", type: "int", declaredIn: "Shape", offset: 12, bytes: 4 },
        { name: "radius", type: "double", declaredIn: "Circle", offset: 16, bytes: 8 },
        { name: "label", type: "String", declaredIn: "Circle", offset: 24, bytes: 4 },
      ],
    });
  });

  test("a subclass keeps its size where its superclass is declared, and a superclass instance is rejected for a subclass", () => {
    expect(estimate(typed("Shape", new Circle()), { layout })).toBe(estimate(new Circle(), { layout }));
    expect(() => estimate(typed("Circle", new Shape()), { layout })).toThrow(/Shape cannot be converted to Circle/);
  });

  test("an instance of another class is a map of its properties", () => {
    expect(estimateSize(new Circle())).toBe(estimateSize({ radius: 2 }));
  });
});

test("Long is a primitive in a Scala class and a box in a Java class", () => {
  const getPointerFields = (description) =>
    classInfo(typed("A", {}), { layout: jvm({ classes: [{ name: "A", ...description }] }) }).pointerFields;
  expect(getPointerFields({ fields: { id: "Long" } })).toEqual(["id"]);
  expect(getPointerFields({ fields: { id: "Long" }, language: "scala" })).toEqual([]);
  expect(getPointerFields({ fields: { id: "Long", age: "Int", boxed: "java.lang.Long" } })).toEqual(["boxed"]);
});

test("a class may refer to itself, to any depth and in a cycle", () => {
  const layout = jvm({ classes: [{ name: "Node", fields: { next: "Node" } }] });
  const last = {};
  let first = last;
  for (let count = 1; count < 200_000; count++) first = { next: first };
  last.next = first;
  expect(estimate(typed("Node", first), { layout })).toBe(200_000 * estimate(typed("Node", {}), { layout }));
});

test("a very large object is the same map as a Map of its entries", () => {
  const object = createWideObject(3000, (index) => `v${index}`);
  const entries = Object.entries(object);
  expect(estimateSize(object)).toBe(estimateSize(typed("LinkedHashMap", new Map(entries))));
  expect(estimateSize(typed("HashMap<Integer, String>", object))).toBe(
    estimateSize(new Map(entries.map(([key, v]) => [+key, v]))),
  );
});

test("symbol keys and the named properties of built-ins are skipped", () => {
  const extra = "x".repeat(100);
  expect(estimateSize({ a: 1, [Symbol("tag")]: extra })).toBe(estimateSize({ a: 1 }));
  expect(estimateSize(Object.assign([1], { columns: [extra] }))).toBe(estimateSize([1]));
});

test("values from another realm have the same size", () => {
  const source = '[{ x: 1, y: 2 }, new Map([[1, "a"]]), new Date(5), new Uint16Array(9)]';
  const options = createOptions({ records: "Point" });
  expect(estimate(runInNewContext(source), options)).toBe(estimate(new Function(`return ${source}`)(), options));
});

test("overridden methods do not run", () => {
  const trap = () => expect.unreachable();
  class DateSubclass extends Date {}
  Object.assign(DateSubclass.prototype, { getTime: trap, valueOf: trap, toString: trap });
  expect(estimateSize(typed("Instant", new DateSubclass(5)))).toBe(estimateSize(typed("Instant", 5)));
});

test("explain agrees with estimate on described classes", () => {
  const value = { rows: [createPoint()], ids: new Int32Array(4), name: "abc" };
  const options = createOptions({ records: "Point" });
  const report = explain(value, options);
  expect(report.bytes).toBe(estimate(value, options));
  expect(report.byType.map(({ type }) => type)).toEqual(
    expect.arrayContaining(["Point", "int[]", "java.lang.String", "java.util.ArrayList", "java.util.LinkedHashMap"]),
  );
});

describe("parseJson", () => {
  test("wraps only the numbers whose class JSON.parse loses", () => {
    expect(parseJson('{"__proto__": [1, 1.5, "1.0"], "b": 1.0}')).toEqual({
      ...JSON.parse('{"__proto__": [1, 1.5, "1.0"]}'),
      b: typed("java.lang.Double", 1),
    });
  });

  test("accepts deep nesting and long strings", () => {
    const createJson = (number) => `${"[".repeat(50_000)}"${"\\n".repeat(1e6)}",${number}${"]".repeat(50_000)}`;
    expect(estimateSize(parseJson(createJson("1.0")))).toBe(estimateSize(JSON.parse(createJson("1.5"))));
  });

  test("rejects malformed text", () => {
    expect(() => parseJson('[1.0, "open')).toThrow(SyntaxError);
  });
});
