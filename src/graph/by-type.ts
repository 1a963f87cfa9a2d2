import { truncateName } from "../read/path-segments.js";
import type { TypeTotal } from "../report/report.js";
import type { SpanningTree } from "./spanning-tree.js";

export const MAX_TYPES = 200;
export const OTHER_TYPES = "(other)";

/** Returns the totals of each type that has bytes, largest first. */
export function sumByType({ count, type, types, selfBytes, weight }: SpanningTree): TypeTotal[] {
  const [counts, bytes] = [new Float64Array(types.length), new Float64Array(types.length)];
  for (let ordinal = 0; ordinal < count; ordinal++) {
    counts[type[ordinal]] += weight ? weight[ordinal] : 1;
    bytes[type[ordinal]] += selfBytes[ordinal];
  }
  const rows = new Map<string, { type: string; count: number; bytes: number }>();
  types.forEach(({ name }, index) => {
    if (bytes[index] <= 0) return;
    const row = rows.getOrInsertComputed(truncateName(name), (type) => ({ type, count: 0, bytes: 0 }));
    row.count += counts[index];
    row.bytes += bytes[index];
  });
  return Array.from(rows.values(), (row) => sumTypeTotals(row.type, [row])).sort(
    (a, b) => b.bytes - a.bytes || (a.type < b.type ? -1 : 1),
  );
}

/** Keeps at most `MAX_TYPES` rows, of which the last sums the rest. */
export function trimTypes(rows: readonly TypeTotal[]): TypeTotal[] {
  const named = rows.filter(({ type }) => type !== OTHER_TYPES);
  if (named.length === rows.length && rows.length <= MAX_TYPES) return named;
  const listed = new Set(named.slice(0, MAX_TYPES - 1));
  const unlisted = rows.filter((row) => !listed.has(row));
  return [...listed, sumTypeTotals(OTHER_TYPES, unlisted)];
}

export function sumTypeTotals(type: string, rows: readonly TypeTotal[]): TypeTotal {
  const sum = (field: "count" | "bytes" | "growth" | "countGrowth"): number =>
    rows.reduce((total, row) => total + (row[field] ?? 0), 0);
  const change = rows[0].growth !== undefined && { growth: sum("growth"), countGrowth: sum("countGrowth") };
  return { type, count: Math.round(sum("count")), bytes: sum("bytes"), ...change };
}
