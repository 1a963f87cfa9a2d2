import { estimate } from "heapweight";
import { jvm, parseClasses, typed } from "heapweight/jvm";
import { expect, test } from "vitest";

function expectTypeError(action, ...substrings) {
  expect(action).toThrow(TypeError);
  for (const part of substrings) expect(action).toThrow(part);
}

test.each([
  [null, "must be an object"],
  [{ jdk: 7 }, "jdk must be one of 17, 8, 11, 21, 25; received 7"],
  [{ jdk: 11, compressedOops: false, compressedClassPointers: true }, "requires compressedOops on jdk 11"],
  [{ jdk: "17" }, 'received "17"'],
  [{ compressedOops: "no" }, "compressedOops must be"],
  [{ compresedOops: false }, 'unknown option "compresedOops"'],
  [{ compactHeaders: true }, "compactHeaders requires jdk 25; received jdk 17"],
  [{ jdk: 25, compactHeaders: true, compressedClassPointers: false }, "requires compressedClassPointers"],
  [{ alignment: 12 }, "alignment must be"],
  [{ list: "Vector" }, "list must be one of ArrayList"],
  [{ map: "Hashtable" }, "map must be one of HashMap"],
  [{ classes: {} }, "classes must be an array"],
  [{ records: "Row" }, 'records must be undefined when classes is empty; received "Row"'],
  [{ classes: [{ name: "A", fields: {} }], records: "B" }, 'records must be one of A; received "B"'],
  [{ classes: ["A", "B"].map((name) => ({ name, fields: {}, bind: URL })) }, "A and B are bound to the same"],
])("jvm(%j) is rejected", (options, message) => {
  expectTypeError(() => jvm(options), message);
});

const describeClassWithField = (type) => ({ name: "A", fields: { x: type } });
const describeSubclass = (name, parent) => ({ name, extends: parent, fields: {} });

test.each([
  [[], "empty"],
  ["A", "classes[0] must be an object"],
  [{ fields: {} }, "classes[0].name"],
  [{ name: "int", fields: {} }, "classes[0].name"],
  [{ name: "A" }, "class A: fields must be an object"],
  [{ name: "A", fields: {}, extend: "B" }, 'class A: unknown key "extend"'],
  [{ name: "A", fields: {}, bind: "A" }, "class A: bind must be"],
  [{ name: "A", fields: {}, language: "kotlin" }, "class A: language must be"],
  [describeClassWithField(4), 'class A: the type of field "x"'],
  [describeClassWithField("string"), 'field A.x: unknown type "string"; did you mean String?'],
  [describeClassWithField("List<Adress>"), 'field A.x: unknown type "Adress"'],
  [describeClassWithField("constructor"), 'unknown type "constructor"'],
  [describeClassWithField("TreeMap[String, Int]"), "did you mean java.util.TreeMap?"],
  [describeClassWithField("Map<String>"), "field A.x: Map takes 2 type arguments; received 1"],
  [describeClassWithField("List<String"), "field A.x: malformed type"],
  [describeClassWithField("int x"), "field A.x: malformed type"],
  [describeClassWithField(""), "field A.x: malformed type"],
  [[describeClassWithField("int"), describeClassWithField("int")], "class A occurs more than once in classes"],
  [describeSubclass("A", "B"), 'class A extends "B", which is not in classes'],
  [describeSubclass("A", "A"), "inheritance cycle: A extends A"],
  [
    [describeSubclass("C", "A"), describeSubclass("A", "B"), describeSubclass("B", "A")],
    "inheritance cycle: A extends B extends A",
  ],
])("the description %j is rejected", (json, message) => {
  expectTypeError(() => parseClasses(json), message);
});

test("the first class of a file is the record class", () => {
  const classes = [describeClassWithField("B"), describeSubclass("B", "Object")];
  expect(parseClasses(classes)).toEqual({ classes, records: "A" });
});

const getter = Object.defineProperty({}, "x", { get: () => expect.unreachable(), enumerable: true });
const trapped = new Proxy({}, { ownKeys: () => expect.unreachable() });

test.each(
  [
    [() => {}, "a function has no JVM representation"],
    [Symbol("s"), "a symbol has no JVM representation"],
    [/x/, "a RegExp has no JVM representation"],
    [new Error("x"), "an Error has no JVM representation"],
    [Promise.resolve(), "a Promise has no JVM representation"],
    [new WeakMap(), "a WeakMap has no JVM representation"],
    [trapped, "a Proxy has no JVM representation"],
    [getter, "a getter"],
    [new Date(Number.NaN), "an invalid Date"],
    [Object.assign([], { [2 ** 31]: 1 }), "an array of length 2147483649"],
    [typed("Strin", "x"), 'unknown type "Strin"'],
    [typed("Short", 40000), "40000 cannot be converted to java.lang.Short"],
    [typed("List<String>", {}), "an object cannot be converted to java.util.ArrayList"],
    [typed("Map<Integer, String>", { one: "x" }), "the key cannot be converted to java.lang.Integer"],
  ].map(([value, message]) => ({ value, message })),
)("$message, with the path", ({ value, message }) => {
  expectTypeError(() => estimate({ jobs: [1, { step: value }] }, { layout: jvm() }), message, "jobs[1].step");
});

test.each([
  [{ id: 1.5 }, "1.5 cannot be converted to int", "[1].id"],
  [{ id: 2 ** 31 }, "2147483648 cannot be converted to int", "[1].id"],
  [{ id: "7" }, "a string cannot be converted to int", "[1].id"],
  [{ id: {} }, "an object cannot be converted to int", "[1].id"],
  [{ ids: [1, "x"] }, "a string cannot be converted to long", "[1].ids[1]"],
  [{ ID: 1 }, 'class Row has no field "ID"', "[1].ID"],
])("the record %j is rejected, and the layout still works", (record, message, path) => {
  const layout = jvm({ classes: [{ name: "Row", fields: { id: "int", ids: "long[]" } }], records: "Row" });
  const validRecord = { id: 1, ids: [1] };
  const before = estimate(validRecord.ids, { layout });
  expectTypeError(() => estimate([validRecord, record], { layout }), message, path);
  expect(estimate(validRecord.ids, { layout })).toBe(before);
});
