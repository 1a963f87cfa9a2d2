import * as fc from "fast-check";
import { estimate } from "heapweight";
import { jvm, parseSource, typed, weighTable } from "heapweight/jvm";
import { expect, test } from "vitest";

const inferType = (...values) => weighTable(values.map((value) => ({ value }))).columns[0].type;

test.each([
  [[1, 2], "long"],
  [[1n, 10n ** 20n], "decimal"],
  [[1n, 0.5], "double"],
  [["2024-05-06", null], "string"],
  [[1, { a: 1 }], "string"],
  [[null], "string"],
  [[[], [1.5]], "array<double>"],
  [[{ a: 1 }, { b: 2 }], "struct"],
  [Array.from({ length: 20_001 }, (_, id) => ({ [`k${id}`]: id })), "map<string, long>"],
  [[new Map([["a", 1]])], "map<string, long>"],
  [[new Date(0)], "timestamp"],
  [[new Uint8Array(3)], "binary"],
])("a column has the type that Spark infers from JSON (%#)", (values, type) => {
  expect(inferType(...values)).toBe(type);
});

const rows = [
  { id: 1000, name: "a" },
  { id: 1001, stock: 500 },
  { id: 1000, name: "b" },
];

test("without a class, a case class is derived from the columns", () => {
  const written = parseSource("case class Row(id: Long, name: String, stock: Option[Long])", "scala");
  expect(weighTable(rows)).toMatchObject({
    report: { bytes: estimate(rows, { layout: jvm() }) },
    asClassBytes: estimate(rows, { layout: jvm(written) }),
    language: "scala",
  });
});

test("key omits the rows with a duplicate key, and stores Java records in a java.util.HashMap", () => {
  const described = parseSource("record Row(int id, String name, Integer stock) {}", "java");
  const map = new Map(rows.slice(0, 2).map((row) => [row.id, row]));
  expect(weighTable(rows, { ...described, key: "id" })).toMatchObject({
    report: { bytes: estimate(map, { layout: jvm(described) }), tree: { type: "java.util.HashMap" } },
    key: { repeats: 1 },
  });
});

test("the class that follows from any JSON records fits them", () => {
  const cell = fc.oneof(fc.jsonValue({ maxDepth: 3 }), fc.constantFrom("2024-02-31", "0000-01-01 00:00+0100", 2 ** 63));
  const record = fc.dictionary(fc.constantFrom("a", "b", "", "0", "__proto__", "toString"), cell, { minKeys: 1 });
  const checkSizes = (records) => {
    const table = JSON.parse(JSON.stringify(records));
    const { asMapsBytes, asClassBytes, asRowsBytes } = weighTable(table);
    expect(asMapsBytes).toBe(estimate(table, { layout: jvm() }));
    expect([asClassBytes % 8, asRowsBytes % 8]).toEqual([0, 0]);
  };
  fc.assert(fc.property(fc.array(record, { minLength: 1, maxLength: 4 }), checkSizes), {
    seed: 15,
    numRuns: process.env.HEAPWEIGHT_LARGE ? 150 : 50,
  });
});

test("columns gives the sizes of a table that has only those columns", () => {
  const narrow = rows.map(({ name, ...rest }) => rest);
  for (const options of [{}, { key: "id" }, { join: "id" }, { cache: true }]) {
    const { report, ...expected } = weighTable(narrow, options);
    const actual = weighTable(rows, { ...options, columns: ["stock", "id"] });
    expect(actual).toMatchObject({ ...expected, report: { bytes: report.bytes } });
  }
});

test("keys are equal if their values are, however they are written", () => {
  const described = parseSource("case class Row(time: java.sql.Timestamp, amount: BigDecimal)", "scala");
  const table = [
    { time: "2024-05-06T07:08:09.000001Z", amount: "12345678901234567890.10" },
    { time: "2024-05-06 09:08:09.000001+02:00", amount: "12345678901234567890.1" },
    { time: "2024-05-06T07:08:09.000002Z", amount: "12345678901234567890.11" },
  ];
  for (const column of ["time", "amount"]) {
    expect(weighTable(table, { ...described, key: column }).key.repeats).toBe(1);
    expect(weighTable(table, { ...described, join: column }).join.distinctKeys).toBe(2);
  }
});

test("the waste of a nested column is what sharing its strings saves", () => {
  const createRows = (text) => Array.from({ length: 5 }, () => ({ tags: [text], size: { width: 0.5 } }));
  const { bytes, waste } = weighTable(createRows("a tag"), { waste: true }).report;
  const sharedBytes = estimate(createRows(typed("String", "a tag")), { layout: jvm() });
  expect(waste).toMatchObject([
    { what: "duplicate strings", path: "[*].tags[*]", count: 4, bytes: bytes - sharedBytes },
    { what: "boxed numbers", path: "[*].size.width", count: 5 },
  ]);
});

test("a join whose keys are all null builds nothing", () => {
  expect(weighTable([{ id: null }], { join: "id" })).toMatchObject({ report: { bytes: 0 }, join: { rows: 0 } });
});

test.each([
  [[], {}, "one or more records"],
  [[{ a: 1 }, 2], {}, "one or more records"],
  [rows, { key: "id", join: "id" }, "cannot be used together"],
  [rows, { jion: "id" }, 'unknown option "jion"'],
  [rows, { join: [] }, "join must be a column name"],
  [rows, { join: "id", cache: true }, "join and cache cannot be used together"],
  [rows, { cache: true, waste: true }, "waste and cache cannot be used together"],
  [rows, { columns: ["id"], key: "name" }, 'key must be one of the columns id; received "name"'],
  [rows, { join: "id", driverMemory: "1g" }, /driverMemory must be at least 450 MiB.*received "1g"/],
  [rows, { join: "id", driverCores: 1.5 }, "driverCores must be a positive integer; received 1.5"],
])("bad input is rejected (%#)", (value, options, cause) => {
  expect(() => weighTable(value, options)).toThrow(cause);
});
