import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { estimate } from "heapweight";
import { expect, test } from "vitest";
import { expectCliError, getJsonReport, saveFile, workingDirectory } from "./command.js";

const readFixture = (path) => readFileSync(join(import.meta.dirname, "fixtures", path));
const parquet = readFixture("customers.snappy.parquet");
let tableCount = 0;

/** Writes `files`, by relative path, into a new directory, and returns its name. */
function saveTable(files) {
  const name = `table-${tableCount++}`;
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(workingDirectory, name, path)), { recursive: true });
    saveFile(join(name, path), content);
  }
  return name;
}

const rows = [
  { id: 1, name: "a long enough name", city: "Zürich 100%" },
  { id: 2, name: "another long name", city: null },
];
const [first, second] = ["city=Zürich 100%25", "city=__HIVE_DEFAULT_PARTITION__"];
const [firstJson, secondJson] = rows.map(({ city, ...row }) => JSON.stringify(row));

test.each([
  [
    "CSV",
    {
      [`${first}/0`]: "",
      [`${first}/1`]: `id,name\n1,${rows[0].name}\n`,
      [`${second}/0`]: gzipSync(`name,id\n${rows[1].name},2`),
      [`${second}/1`]: "id,name\n",
    },
  ],
  [
    "JSON Lines",
    { [`${first}/0.json`]: `${firstJson}\n`, [`${second}/0.json.gz`]: gzipSync(secondJson), _SUCCESS: "" },
  ],
  [
    "JSON documents",
    { [`${first}/0.json`]: firstJson.replace(",", ",\n"), [`${second}/0.json`]: `[\n${secondJson}\n]` },
  ],
])("a partitioned directory of %s has the size of its rows", async (_, files) => {
  expect((await getJsonReport([saveTable(files)])).bytes).toBe(estimate(JSON.parse(JSON.stringify(rows))));
});

test("a column or a type that first appears in a later CSV file applies to all rows", async () => {
  const parts = saveTable({ "0.csv": "id\n1\n", "1.csv": "id,name\n3000000000,b\n" });
  const whole = saveFile("whole.csv", "id,name\n1,\n3000000000,b\n");
  for (const args of [[], ["--layout", "jvm"], ["--cache"]]) {
    const { bytes, table } = await getJsonReport([whole, ...args]);
    expect(await getJsonReport([parts, ...args])).toMatchObject({ bytes, table });
  }
});

test("a column without values in the first CSV file takes its type from a later one", async () => {
  const table = saveTable({ "0.csv": "id,code\n1,\n", "1.csv": "id,code\n2,7\n" });
  expect((await getJsonReport([table, "--join", "code"])).table.join).toMatchObject({
    relation: "LongHashedRelation",
    rows: 1,
  });
});

test("the partition columns of JSON have the types of directory names", async () => {
  const { columns } = (await getJsonReport([saveTable({ "year=2024/day=2024-05-06/0.json": firstJson }), "--cache"]))
    .table;
  expect(columns.map(({ type }) => type)).toEqual(["long", "string", "int", "date"]);
});

test("Parquet without extensions may follow an empty file", async () => {
  expect((await getJsonReport([saveTable({ "000000_0": "", "000001_0": parquet })])).table.rows).toBe(120);
});

test("Hive's text files have their own delimiter and null", async () => {
  const table = saveTable({ "000000_0": "1\x01a, b\n\\N\x01\\N\n", "000001_0": "3\x01c\n" });
  expect((await getJsonReport([table, "--no-header", "--cache"])).table).toMatchObject({
    rows: 3,
    columns: [
      { name: "_c0", type: "int", hasNulls: true },
      { name: "_c1", type: "string", hasNulls: true },
    ],
  });
});

test("--columns selects from JSON for V8 too", async () => {
  const table = saveTable({ "0.json": `${firstJson}\n${secondJson}\n` });
  expect((await getJsonReport([table, "--columns", "id"])).bytes).toBe(estimate(JSON.parse('[{"id":1},{"id":2}]')));
});

test.each([
  ["Delta Lake", { "_delta_log/0.json": "{}", "a=1/0.parquet": parquet }, ""],
  ["Delta Lake", { "_delta_log/0.json": "{}", "a=1/0.parquet": parquet }, "a=1"],
  ["Apache Iceberg", { "metadata/v1.metadata.json": "{}", "data/0.parquet": parquet }, ""],
  ["Apache Iceberg", { "metadata/v1.metadata.json": "{}", "data/a=1/0.parquet": parquet }, "data/a=1"],
  ["Apache Hudi", { ".hoodie/hoodie.properties": "", "2024/0.parquet": parquet }, ""],
  ["different partition columns", { "a=1/0.parquet": parquet, "b=1/0.parquet": parquet }, ""],
  ["1.csv: invalid or unsupported Parquet", { "0.parquet": parquet, "1.csv": "id,name\n1,a\n" }, ""],
  ["1.parquet: is Parquet", { "0.csv": "id,name\n1,a\n", "1.parquet": parquet }, ""],
  ["1.csv: line 3: has 3 cells", { "0.csv": "a,b\n1,2\n", "1.csv": "a,b\n1,2\n1,2,3\n" }, ""],
  ["1.json: invalid JSON at line 2", { "a=1/0.json": "{}\n{}", "a=1/1.json": "{}\n{oops}" }, ""],
  [
    "Snappy block format",
    { "0.csv.snappy": readFixture("written/tables/csv-snappy/part-4.csv.snappy").subarray(0, 99) },
    "",
  ],
])("a directory is rejected with the cause: %s (%#)", async (cause, files, subdirectory) => {
  expect(await expectCliError([join(saveTable(files), subdirectory)])).toContain(cause);
});
