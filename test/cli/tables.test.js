import { copyFileSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseSource, weighTable } from "heapweight/jvm";
import { expect, test } from "vitest";
import { createCustomers } from "../jvm/spark/tables.js";
import { expectCliError, getJsonReport, runCli, SPAWNED, saveFile, workingDirectory } from "./command.js";

// Spark wrote these from `createCustomers(120)`.
const getParquetPath = (codec) => fileURLToPath(new URL(`fixtures/customers.${codec}.parquet`, import.meta.url));
const source = fileURLToPath(new URL("../jvm/spark/Customer.scala", import.meta.url));
const described = parseSource(readFileSync(source, "utf8"), "scala");
const toJsonLines = (rows) => rows.map((row) => JSON.stringify(row)).join("\n");
const sample = createCustomers(120);
const asJson = await getJsonReport([saveFile("sample.json", JSON.stringify(sample))]);

test.each(["none", "snappy", "gzip", "zstd", "lz4", "lz4_raw"])(
  "Parquet with %s has the size of the same JSON",
  async (codec) => {
    const { bytes, format } = await getJsonReport([getParquetPath(codec)]);
    expect(format).toBe("parquet");
    expect(bytes).toBe(asJson.bytes);
  },
);

test("Parquet's own types give the class that it was written from", async () => {
  const { table } = await getJsonReport([getParquetPath("snappy"), "--layout", "jvm"]);
  const { asClassBytes, asRowsBytes, columns } = weighTable(sample, described);
  expect(table).toMatchObject({ asRowsBytes, columns });
  // Only Option[Timestamp], Option[Address] and Array[Int] are not what the columns suggest.
  expect(table.asClassBytes / asClassBytes).toBeCloseTo(1, 1);
  expect((await getJsonReport([getParquetPath("snappy"), "--classes", source])).bytes).toBe(asClassBytes);
});

test("a directory of Parquet files is one table", async () => {
  mkdirSync(join(workingDirectory, "table"));
  for (const codec of ["snappy", "zstd"])
    copyFileSync(getParquetPath(codec), join(workingDirectory, "table", `${codec}.parquet`));
  saveFile("table/_SUCCESS", "");
  expect((await getJsonReport(["table", "--join", "id"], SPAWNED)).table.join).toMatchObject({
    rows: 240,
    distinctKeys: 120,
  });
});

test("damaged or piped Parquet is rejected", async () => {
  const bytes = readFileSync(getParquetPath("snappy"));
  expect(await expectCliError([saveFile("cut.parquet", bytes.subarray(0, 5000))])).toContain(
    "invalid or unsupported Parquet",
  );
  expect(await expectCliError([], { input: bytes })).toContain("must be named as a file");
});

const customers = createCustomers(1500);
const file = saveFile("customers.jsonl", toJsonLines(customers));

test.each([
  ["--key id", { key: "id" }],
  ["--key email --map scala.immutable.Map", { key: "email", map: "scala.immutable.Map" }],
  ["--cache --columns id,email,city,zip,tier,active,born,seen,scores,tags,totals,home,photo", { cache: true }],
  ["--key zip", { key: "zip" }],
  ["--join zip,tier", { join: ["zip", "tier"] }],
  [
    "--join email --driver-memory 4g --driver-cores 2 --executor-memory 512m --max-result-size 100k",
    { join: "email", driverMemory: 2 ** 32, driverCores: 2, executorMemory: 2 ** 29, maxResultSize: 102_400 },
  ],
])("%s streams to the same result as the library", async (args, options) => {
  const { report, ...table } = weighTable(customers, { ...described, ...options });
  // The library has no file, so that its planner size is that of a local relation.
  delete table.join?.plannerBytes;
  expect(await getJsonReport([file, "--classes", source, ...args.split(" ")])).toMatchObject({
    bytes: report.bytes,
    table,
  });
});

test("a null in the last row makes the whole column optional", async () => {
  const rows = Array.from({ length: 12_000 }, (_, id) => ({ id, stock: id === 11_999 ? null : 500 }));
  const { report, ...table } = weighTable(rows);
  expect(await getJsonReport([saveFile("stock.jsonl", toJsonLines(rows)), "--layout", "jvm"])).toMatchObject({
    bytes: report.bytes,
    table,
  });
});

test("keys that a double cannot tell apart stay apart", async () => {
  const ids = saveFile("ids.csv", "id\n9223372036854775806\n9223372036854775807\n");
  expect((await getJsonReport([ids, "--key", "id"])).table).toMatchObject({
    columns: [{ type: "long" }],
    key: { repeats: 0 },
  });
});

test("a decimal field keeps every digit of a JSON number", async () => {
  const classes = saveFile("Price.scala", "case class Price(amount: BigDecimal, rate: Double)");
  const input = [1, 2].map((digit) => `{"amount":1234567890.12345678${digit},"rate":0.12345678901234567}`).join("\n");
  expect(
    (await getJsonReport([saveFile("prices.jsonl", input), "--classes", classes, "--key", "amount"])).table.key.repeats,
  ).toBe(0);
});

test("a fraction literal makes a column a double, at any depth", async () => {
  const input = '{"a":1,"b":{"c":[[1],[null,2.0]]},"größe":1,"d":1}\n{"a":1e2,"b":null,"größe":2.0,"d":2}';
  for (const [text, expected] of [
    [input, ["double", "struct", "double", "long"]],
    ['{"d":1,"c":[[1],[null, 2.0]]}\n{"d":2}', ["long", "array<array<double>>"]],
  ])
    expect(
      (await getJsonReport([saveFile("fractions.jsonl", text), "--cache"])).table.columns.map(({ type }) => type),
    ).toEqual(expected);
});

test("a column may first appear in the last record", async () => {
  const input = `${'{"padding":"of some length"}\n'.repeat(20_000)}{"id":1}\n`;
  expect((await getJsonReport([saveFile("late.jsonl", input), "--join", "id"])).table).toMatchObject({
    rows: 20_001,
    join: { rows: 1 },
  });
});

test("a verdict names the limit that decides, and a setting that fits", async () => {
  const { stdout } = await runCli([getParquetPath("none"), "--join", "id", "--max-result-size", "1k"]);
  expect(stdout).toContain("Will the broadcast fit? no, because of --max-result-size");
  expect(stdout).toMatch(/the collected rows: .* of 1\.02 KB, no; it fits with --max-result-size 256m/);
});

test("the representations are listed side by side, with the language of the class", async () => {
  expect((await runCli([getParquetPath("none"), "--layout", "jvm"])).stdout).toMatch(
    /as maps\n.*as a case class: [\d.]+× smaller \(with Scala's types\)\n.*as Spark's binary rows: [\d.]+× smaller/,
  );
});

test("a join is compared with the threshold", async () => {
  const rows = Array.from({ length: 110 }, (_, id) => `${id},${"x".repeat(100_000)}\n`);
  expect((await runCli([saveFile("wide.csv", `id,text\n${rows.join("")}`), "--join", "id"])).stdout).toMatch(
    /LongHashedRelation on id: 110 keys\n.*10\.5 MB.*\n.*the file: 11\.0 MB, over it\n.*the rows: 11\.0 MB, over it/,
  );
});

test.each([
  [[file, "--key", "nope"], "key must be one of the columns id, email"],
  [[saveFile("object.json", '{"a":1}'), "--join", "a"], "is not a table"],
  [[file, "--executor-cores", "2"], "--executor-cores requires --join"],
  [[file, "--join", "id", "--executor-memory", "100m"], "at least 450 MiB"],
  [[file, "--key", "id", "--layout", "v8"], "--key requires --layout jvm"],
  [[file, "--join", "id", "--waste"], "--waste cannot be used with --join"],
  [[file, "--cache", "--driver-memory", "2g"], "--driver-memory requires --join"],
  [[file, "--columns", "id,nope"], 'received "nope"'],
  [[file, "--no-header"], "require CSV or TSV input; detected format: "],
  [
    [file, "--classes", saveFile("Typo.scala", "case class Typo(id: Long, emial: String)")],
    "no column fills its field emial",
  ],
])("%j is rejected", async (args, cause) => {
  expect(await expectCliError(args)).toContain(cause);
});
