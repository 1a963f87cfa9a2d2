import type { StyledLine } from "../../report/text/ansi.js";
import { formatBytes, formatCount, formatCountWithNoun } from "../../report/text/format-numbers.js";
import type { Column } from "../../tables/columns.js";
import type { JoinSize } from "../../tables/join.js";
import type { CommandResult } from "../job.js";

const MAX_LISTED_COLUMNS = 40;

/** Sentences on how a table was read and stored. */
export function getTableNotes({ table, report, notes = [] }: CommandResult): string[] {
  if (!table) return [...notes];
  const { rows, columns, unusedColumns = [], unfilledFields = [], key, className } = table;
  return [
    `${formatCountWithNoun(rows, "row")} of ${formatList(columns.map(describeColumn))}`,
    ...notes,
    unusedColumns.length > 0 && `Left out, since ${className} has no field for them: ${formatList(unusedColumns)}`,
    unfilledFields.length > 0 && `Taken as null, since no column fills them: ${formatList(unfilledFields)}`,
    className &&
      report.high > report.bytes &&
      "The upper bound is for decimals from a Dataset, which have a scale of 18",
    key && `In a ${key.map} by ${key.column}`,
    key &&
      key.repeats > 0 &&
      `Left out, since an earlier row has the same key: ${formatCountWithNoun(key.repeats, "row")}`,
  ].flatMap((note) => note || []);
}

function describeColumn({ name, type, hasNulls }: Column): string {
  return `${name}: ${type}${hasNulls ? "?" : ""}`;
}

function formatList(names: readonly string[]): string {
  const omittedCount = names.length - MAX_LISTED_COLUMNS;
  return (
    names.slice(0, MAX_LISTED_COLUMNS).join(", ") + (omittedCount > 0 ? ` and ${formatCount(omittedCount)} more` : "")
  );
}

/** The relation, and whether Spark would broadcast it without a hint. */
export function formatJoinLines({ table }: CommandResult): StyledLine[] {
  if (!table?.join) return [];
  const { join, rows, asRowsBytes = 0 } = table;
  const compare = (bytes: number): string =>
    `${formatBytes(bytes)}, ${bytes <= join.thresholdBytes ? "within it" : "over it"}`;
  return [
    [[describeRelation(join, rows), "bold"]],
    [[`spark.sql.autoBroadcastJoinThreshold is ${formatBytes(join.thresholdBytes)} by default`]],
    [[`  the planner's estimate, from the file: ${compare(join.plannerBytes)}`]],
    [[`  adaptive execution's, from the rows: ${compare(asRowsBytes)}`]],
  ];
}

function describeRelation(
  { relation, columns, rows, distinctKeys, pageBytes }: JoinSize,
  tableRowCount: number,
): string {
  const pages = pageBytes === undefined ? "" : `, in pages of ${formatBytes(pageBytes)}`;
  const nulls =
    rows < tableRowCount ? `, without ${formatCountWithNoun(tableRowCount - rows, "row")} whose key is null` : "";
  return `${relation} on ${columns.join(", ")}: ${formatCountWithNoun(distinctKeys, "key")}${pages}${nulls}`;
}
