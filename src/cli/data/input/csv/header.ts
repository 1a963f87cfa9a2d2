import { getCellFormats, TEXT_FORMAT } from "./cell-formats.js";
import { getUsedWidth } from "./dialect.js";

const YEAR = /^(?:18|19|20)\d\d$/;

/** Returns a cell that is a number, boolean or date, and so is unlikely to be a name. A year may name a column. */
export function findDataCell(row: readonly string[]): string | undefined {
  const formats = getCellFormats(undefined, false).filter((format) => format !== TEXT_FORMAT);
  const isValue = (cell: string): boolean => formats.some((format) => (format(cell) ?? "null") !== "null");
  return row.find((cell) => isValue(cell) && !YEAR.test(cell.trim()));
}

/** Like Spark, it names an unnamed column by its index, and appends the index to a duplicate name. */
export function getColumnNames(header: readonly string[]): string[] {
  const names = header.slice(0, getUsedWidth(header)).map((cell) => cell.trim());
  const groups = Map.groupBy(names, (name) => name);
  return names.map((name, index) =>
    name === "" ? `_c${index}` : groups.get(name)?.length === 1 ? name : name + index,
  );
}
