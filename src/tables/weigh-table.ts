import type { Rows } from "../layouts/spark/values.js";
import { createArgumentError } from "../validation/arguments.js";
import { ColumnTypes } from "./columns.js";
import { Table, type TableOptions, type TableSize } from "./table.js";

/**
 * Measures a table of plain records on a JVM: as maps, as a class, as Spark's rows, in a map by key, as a join's relation
 * or cached. Without `classes`, the column types are those that Spark infers from the same records in JSON.
 */
export function weighTable(rows: readonly object[], options: TableOptions = {}): TableSize {
  const types = new ColumnTypes();
  if (Array.isArray(rows)) types.observe(rows);
  const fields = types.getFields();
  if (!fields) throw createArgumentError("rows", "an array of one or more records", rows);
  const table = new Table(fields, options);
  table.add(rows as Rows);
  return table.getSize();
}
