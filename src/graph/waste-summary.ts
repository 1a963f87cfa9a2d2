import type { Waste, WasteKind } from "../report/report.js";
import type { PathAggregation } from "./aggregation/aggregate-by-path.js";
import type { WasteLog } from "./waste-log.js";

const MAX_ROWS = 100;

/** Sums the log by kind and aggregated path, largest first. */
export function summarizeWaste(log: WasteLog, { tree, groupByOrdinal }: PathAggregation): Waste[] {
  const rowsByPath = new Map<string, Map<WasteKind, { -readonly [Key in keyof Waste]: Waste[Key] }>>();
  log.forEach((ordinal, { what, atMost }, bytes, count) => {
    const path = tree.getPath(groupByOrdinal[ordinal]);
    const row = rowsByPath
      .getOrInsertComputed(path, () => new Map())
      .getOrInsertComputed(what, () => ({ what, path, count: 0, bytes: 0 }));
    row.count += count;
    row.bytes += bytes;
    if (atMost) row.atMost = true;
  });
  return [...rowsByPath.values().flatMap((rows) => rows.values())]
    .map((row) => ({ ...row, count: Math.round(row.count), bytes: Math.round(row.bytes) }))
    .sort((a, b) => b.bytes - a.bytes)
    .slice(0, MAX_ROWS);
}
