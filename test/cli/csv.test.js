import { gzipSync, zstdCompressSync } from "node:zlib";
import { estimate } from "heapweight";
import { parseSource, weighTable } from "heapweight/jvm";
import { expect, test } from "vitest";
import { expectCliError, getJsonReport, saveFile, spawnCli } from "./command.js";

const rows = [
  { id: 1, name: 'A "fine", long\nname', zip: "01234", price: 1234.5, sold: "2024-05-26", ok: true },
  { id: 2, name: "Crème brûlée; two", zip: "75001", price: null, sold: "2024-05-07", ok: false },
  { id: 3, name: null, zip: "10115", price: 0.25, sold: null, ok: true },
];
const csv = `id,name,zip,price,sold,ok
1,"A ""fine"", long
name",01234,1234.5,2024-05-26,true
2,Crème brûlée; two,75001,,2024-05-07,false
3,,10115,0.25,,true
`;
const german = `id;name;zip;price;sold;ok
1;"A ""fine"", long
name";01234;1.234,50;26.05.2024;TRUE
2;"Crème brûlée; two";75001;;7.5.2024;FALSE
3;;10115;0,25;;TRUE
`;
const formatColumns = ({ table }) =>
  table.columns.map(({ name, type, hasNulls }) => `${name} ${type}${hasNulls ? "?" : ""}`);
const estimateParsed = (value) => estimate(JSON.parse(JSON.stringify(value)));

test.each([
  ["clean.csv", csv],
  ["excel.CSV", `\ufeffsep=,\r\n${csv.replaceAll("\n", "\r\n")},,,,,\r\n`],
  ["old-mac.csv.gz", gzipSync(csv.replaceAll("\n", "\r").trimEnd())],
  ["unicode.txt", Buffer.from(`\ufeff${csv.replace(/,(?! )/g, "\t")}`, "utf16le")],
  ["german.csv", german],
  ["titled.csv", `Sales, May 2024,,,,\n\nExported:,2024-06-01\n${csv}\n\n`],
  ["spark.csv", csv.replaceAll('""fine""', '\\"fine\\"')],
  [
    "missing.csv",
    csv.replace("75001,,", "75001,NA,").replace("0.25,,", " 0.25 ,NULL,").replace("1234.5", '"1,234.50"'),
  ],
  ["zstd.csv.zst", zstdCompressSync(csv)],
  ["joined-with-bom.csv", csv.replace("\n3,", "\n\ufeffid,name,zip,price,sold,ok\n3,")],
  ["joined.csv", csv.replace("\n3,", "\nid,name,zip,price,sold,ok\n3,")],
])("%s has the size of the same table in JSON", async (name, content) => {
  const report = await getJsonReport([saveFile(name, content)]);
  expect(report).toMatchObject({ bytes: estimateParsed(rows), table: { rows: 3 } });
  expect(formatColumns(report)).toEqual([
    "id int",
    "name string?",
    "zip string",
    "price double?",
    "sold date?",
    "ok boolean",
  ]);
});

test("the types and what was skipped are printed, as text", () => {
  const { stdout } = spawnCli([], { input: "Title\na\x1b[2J,b\n1,x\n2,\n3,y\n" });
  expect(stdout).toContain("3 rows of a\\u001b[2J: int, b: string?\nSkipped 1 row above the table");
});

test("a header without rows is an empty table", async () => {
  const report = await getJsonReport([saveFile("header.csv", "id,name\n")]);
  expect(report).toMatchObject({ bytes: estimateParsed([]), table: { rows: 0 } });
  expect(formatColumns(report)).toEqual(["id string", "name string"]);
});

test.each([
  ["Spark's escapes", String.raw`"C:\\a, \"b\"\\"`],
  ["doubled quotes", String.raw`"C:\a, ""b""\"`],
])("a backslash before the closing quote is data, with %s", async (_, cell) => {
  const input = `path,id\n${cell},1\n${cell},2\n`;
  const text = 'C:\\a, "b"\\';
  const { bytes, table } = await getJsonReport([saveFile("paths.csv", input), "--cache"]);
  const expected = weighTable(
    [1, 2].map((id) => ({ path: text, id })),
    { cache: true, ...parseSource("case class Row(path: String, id: Int)", "scala") },
  );
  expect([table.rows, bytes]).toEqual([2, expected.report.bytes]);
});

test("quoted line breaks may straddle the chunks that a file is read in", async () => {
  const notes = Array.from({ length: 3000 }, (_, id) => ({ id, note: `"${id}"\n${"line\n".repeat(40)}\\` }));
  const escapeCell = (note) => `"${note.replace(/["\\]/g, "\\$&")}"`;
  const report = await getJsonReport([
    saveFile("notes.csv", `id,note\n${notes.map(({ id, note }) => `${id},${escapeCell(note)}\n`).join("")}`),
  ]);
  expect(report.table.rows).toBe(3000);
  expect(report.bytes / estimateParsed(notes)).toBeCloseTo(1, 3);
});

test("Spark's sizes name the reader options that they assume", async () => {
  expect((await getJsonReport([saveFile("options.csv", german), "--join", "id"])).notes).toEqual([
    `The types are those of spark.read.csv, with header=true, inferSchema=true, sep=";", escape='"', multiLine=true`,
  ]);
});

test("1.200 is a thousand where other numbers have a decimal comma", async () => {
  expect(formatColumns(await getJsonReport([saveFile("de.tsv", "stock\tprice\n1.200\t2,5\n")]))).toEqual([
    "stock int",
    "price double",
  ]);
  expect(formatColumns(await getJsonReport([saveFile("en.csv", "stock;price\n1.201;2.5\n")]))).toEqual([
    "stock double",
    "price double",
  ]);
});

test("a file without a header takes its names from the class", async () => {
  const classes = saveFile("Pair.scala", "case class Pair(id: Long, name: String)");
  const args = [saveFile("bare.csv", "1,one\n2,two\n"), "--classes", classes];
  expect(await expectCliError(args)).toMatch(/line 1: "1" looks like data.*--no-header/);
  expect(formatColumns(await getJsonReport([...args, "--no-header"]))).toEqual(["id long", "name string"]);
});

test("a class overrides the inferred types, and need not use every column", async () => {
  const classes = saveFile("Place.java", "record Place(int zipCode, String count, boolean open) {}");
  const report = await getJsonReport([
    saveFile("places.csv", "Zip Code,count,open,note\n007,12,yes,x\n"),
    "--classes",
    classes,
  ]);
  expect(formatColumns(report)).toEqual(["Zip Code int", "count string", "open boolean"]);
  expect(report).toMatchObject({ table: { unusedColumns: ["note"] }, records: { language: "java" } });
  expect(
    await expectCliError([saveFile("bad.csv", "zipCode,count,open\n1,2,no\nx,2,no\n"), "--classes", classes]),
  ).toContain('line 3: "x" in the column zipCode is not a valid int');
});

test("a column that becomes text late is text from the start, in a file and in a pipe", async () => {
  const codes = Array.from({ length: 4000 }, (_, id) => ({
    id,
    code: id === 3900 ? "n/a yet" : `${7 * id + 1000}`,
    padding: "x".repeat(80),
  }));
  const input = `id,code,padding\n${codes.map((row) => `${Object.values(row)}\n`).join("")}`;
  for (const report of [await getJsonReport([saveFile("late.csv", input)]), await getJsonReport([], { input })]) {
    expect(formatColumns(report)).toEqual(["id int", "code string", "padding string"]);
    expect(report.notes).toEqual(['Took code as text, because of "n/a yet" on line 3902']);
    expect(report.bytes / estimateParsed(codes)).toBeCloseTo(1, 3);
  }
});

test.each([
  ["wide.csv", `${csv}4,a,b,1,,true,extra\n`, "line 6: has 7 cells, but the table has 6 columns"],
  ["total.csv", `${csv}\nTotal: 3\n`, "line 7: has 1 cell"],
  ["open-quote.csv", `${csv}4,"a,b\n5,c\n`, "line 6: a quote is never closed"],
  ["stray-quote.csv", `${csv}4,"5" disk",1,1,,true\n`, "line 6: a quoted cell has a quote inside"],
  ["blank.csv", "\n,,\n", "is empty"],
  ["windows.csv", Buffer.from(csv, "latin1"), "save it as UTF-8"],
])("%s is rejected with its cause", async (name, content, cause) => {
  expect(await expectCliError([saveFile(name, content)])).toContain(cause);
});
