import { getCell, type Row, type Rows } from "../layouts/spark/values.js";
import { createArgumentError } from "../validation/arguments.js";

/** `unit_price`, `Unit Price` and `unitPrice` have the same normalized name. */
export function normalizeName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

export function findColumn(option: string, name: unknown, columns: readonly string[]): string {
  const column =
    columns.find((each) => each === name) ?? columns.find((each) => normalizeName(each) === normalizeName(`${name}`));
  if (column === undefined) throw createArgumentError(option, `one of the columns ${columns.join(", ")}`, name);
  return column;
}

/** Resolves the option `join` or `columns`: a list, or text that is one column's name or a comma-separated list. */
export function findColumns(option: string, names: string | readonly string[], columns: readonly string[]): string[] {
  const list = typeof names === "string" && !columns.includes(names) ? names.split(",") : [names].flat();
  return [...new Set(list.map((name) => findColumn(option, name, columns)))];
}

/** Copies each row with only those of `columns` that it has. */
export function selectColumns(rows: Rows, columns: readonly string[]): Row[] {
  return rows.map((row) =>
    Object.fromEntries(columns.filter((name) => Object.hasOwn(row, name)).map((name) => [name, getCell(row, name)])),
  );
}
