import type { DataTypeKind } from "../../../layouts/spark/data-type.js";
import type { Rows } from "../../../layouts/spark/values.js";
import { describeColumns, inferJsonKind } from "../../../tables/columns.js";
import { findColumns, selectColumns } from "../../../tables/names.js";
import type { Target } from "./target.js";

const DATE = String.raw`\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])`;
const TIME = String.raw`[T ](?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d+)?)?(?:Z|[+-][01]\d:?[0-5]\d)?`;
const DATE_OR_TIMESTAMP = new RegExp(`^${DATE}(?:${TIME})?$`);
const DATE_LENGTH = 10;

/**
 * Extends a target that has no support for tables, so that it lists the columns with their narrowest types.
 * @param columns The columns to measure; by default all.
 */
export function withColumns(target: Target, columns: string | undefined): Target {
  return {
    ...target,
    inference: {
      inferKind: inferNarrowestKind,
      getVersion: (types) => (columns === undefined ? 0 : (types.getFields()?.size ?? -1)),
    },
    createEstimator(types) {
      const estimator = target.createEstimator(types);
      const allNames = [...(types?.getFields()?.keys() ?? [])];
      if (columns !== undefined && allNames.length === 0)
        throw new Error("is not a table: --columns requires an array of records");
      const selected = columns === undefined ? undefined : findColumns("--columns", columns, allNames);
      const names = selected && allNames.filter((name) => selected.includes(name));
      let rowCount = 0;
      return {
        add(chunk) {
          rowCount += (chunk.value as Rows).length;
          // Parsing gives the selected columns the shape that they have in a file of their own.
          const value = names ? JSON.parse(JSON.stringify(selectColumns(chunk.value as Rows, names))) : chunk.value;
          estimator.add({ ...chunk, value });
        },
        async getResult(fileBytes) {
          const described = describeColumns(types?.getFields() ?? new Map());
          const table = { rows: rowCount, columns: described.filter(({ name }) => names?.includes(name) ?? true) };
          return { table, ...(await estimator.getResult(fileBytes)) };
        },
      };
    },
  };
}

function inferNarrowestKind(value: unknown): DataTypeKind {
  if (typeof value === "number" && (value | 0) === value) return "int";
  if (typeof value !== "string" || !DATE_OR_TIMESTAMP.test(value)) return inferJsonKind(value);
  return value.length === DATE_LENGTH ? "date" : "timestamp";
}
