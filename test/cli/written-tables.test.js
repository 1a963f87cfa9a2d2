// Compares the command with Spark on the tables that test/jvm/spark/written/record.js made Spark write.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectCliError, getJsonReport } from "./command.js";

const directory = join(import.meta.dirname, "fixtures/written");
const getTablePath = (name) => join(directory, "tables", name);
const lines = readFileSync(join(directory, "sizes.jsonl"), "utf8").trim();
const recorded = lines.split("\n").map((line) => JSON.parse(line));
const getKind = (type) => type.replace(/[<(].*/, "").replace("integer", "int");

test.each(recorded.filter(({ table }) => table !== "csv-bzip2"))("$table on $key, columns $columns", async (spark) => {
  const args = [getTablePath(spark.table), ...(spark.columns ? ["--columns", spark.columns] : [])];
  const { relation, distinctKeys, plannerBytes } = spark;
  const joined = await getJsonReport([...args, "--join", spark.key]);
  expect(joined).toMatchObject({
    bytes: spark.relationBytes,
    table: { join: { relation, distinctKeys, plannerBytes } },
  });
  const { bytes, table } = await getJsonReport([...args, "--cache"]);
  expect(table).toMatchObject({ rows: spark.rowCount, asRowsBytes: spark.rowBytes });
  expect(Math.abs(bytes / spark.cachedBytes - 1)).toBeLessThan(0.1);
  const kinds = Object.entries(spark.types).map(([name, type]) => [name, getKind(type)]);
  expect(new Map(table.columns.map(({ name, type }) => [name, getKind(type)]))).toEqual(new Map(kinds));
});

test.each(["account", "balance", "created", "distant"])("--key %s keeps every distinct key", async (key) => {
  expect((await getJsonReport([getTablePath("exact"), "--key", key])).table).toMatchObject({
    rows: 1000,
    key: { repeats: 0 },
  });
});

test.each(["variant", "legacy", "evolved", "empty", "annotated.parquet", "inferred.csv", "inferred.jsonl"])(
  "%s is also read as maps and as a class",
  async (name) => {
    const { rowCount, rowBytes } = recorded.find(({ table }) => table === name);
    expect((await getJsonReport([getTablePath(name), "--layout", "jvm"])).table).toMatchObject({
      rows: rowCount,
      asRowsBytes: rowBytes,
    });
  },
);

test("a map without a value field has null values", async () => {
  const { table } = await getJsonReport([getTablePath("keys-only.parquet"), "--layout", "jvm"]);
  expect(table).toMatchObject({ rows: 20, columns: [{ name: "id" }, { type: "map<int, string>" }] });
});

test("--columns does not read the other columns of Parquet", async () => {
  const path = getTablePath("encrypted-column.parquet");
  expect(await expectCliError([path])).toContain("has the encrypted column secret");
  expect((await getJsonReport([path, "--columns", "id"])).table).toEqual({
    rows: 20,
    columns: [{ name: "id", type: "long", hasNulls: false }],
  });
});

test.each([
  ["encrypted.parquet", "is an encrypted Parquet file"],
  ["csv-bzip2", "is compressed with bzip2"],
])("%s is rejected by name", async (name, cause) => {
  expect(await expectCliError([getTablePath(name)])).toContain(cause);
});
