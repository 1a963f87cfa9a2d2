// Computes the size for each name that Job.scala prints.
import { readFileSync } from "node:fs";
import { parseSource, weighTable } from "heapweight/jvm";
import { ROW_COUNTS, TABLE_FACTORIES } from "./tables.js";

const CLASS_NAMES = { items: "Item", customers: "Customer", invoices: "Invoice", tallies: "Tally" };
const tables = new Map();

export function measureTable(fixture, table, options) {
  const rows = tables.getOrInsertComputed(`${fixture} ${table}`, () =>
    TABLE_FACTORIES[table](ROW_COUNTS[fixture][table]),
  );
  const source = readFileSync(new URL(`${CLASS_NAMES[table]}.scala`, import.meta.url), "utf8");
  return weighTable(rows, { ...parseSource(source, "scala"), ...options });
}

export function computeSize(fixture, name) {
  const [table, mode, column] = name.split(" ");
  if (table === "limit") return weighTable([{ key: 1 }], { join: "key" }).join[mode];
  if (table === "pages") {
    const driver = { driverMemory: mode * 2 ** 20, driverCores: Number(column) };
    return weighTable([{ key: "a" }], { join: "key", ...driver }).join.pageBytes;
  }
  if (mode === "rows") return measureTable(fixture, table).asRowsBytes;
  if (mode === "join") return measureTable(fixture, table, { join: column.split(","), driverCores: 2 }).report.bytes;
  if (mode === "waste") {
    const { bytes, waste } = measureTable(fixture, table, { waste: true }).report;
    return bytes - waste.find(({ path }) => path === `[*].${column}`).bytes;
  }
  return measureTable(fixture, table, { key: column, map: mode === "trie" ? "scala.immutable.Map" : undefined }).report
    .bytes;
}
