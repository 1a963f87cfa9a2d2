// The tables printed after the tree.
import type { Report, TypeTotal, Waste } from "../report.js";
import type { StyledLine } from "./ansi.js";
import { type ColumnFormatter, sumRows } from "./columns.js";
import { formatBytes, formatCount, formatCountWithNoun } from "./format-numbers.js";
import { describeRemedy } from "./remedies.js";

/** Smaller savings are omitted, unless `minBytes` is lower. */
const MIN_SHARE_OF_LARGEST_SAVING = 0.01;

export function formatTypeTable({ byType, growth }: Report, columns: ColumnFormatter, top: number): StyledLine[] {
  if (byType.length === 0) return [];
  const getSortKey = (row: TypeTotal): number => (growth === undefined ? 1 : Math.abs(row.growth ?? 0));
  const topRows = byType
    .filter(getSortKey)
    .sort((a, b) => getSortKey(b) - getSortKey(a))
    .slice(0, top);
  const lines = byType
    .filter((row) => topRows.includes(row))
    .map((row): StyledLine => [...columns.formatRow(row, "green"), [row.type]]);
  const rest = byType.filter((row) => !topRows.includes(row));
  if (rest.length > 0) {
    lines.push([
      ...columns.formatRow(sumRows(rest), "dim"),
      [`(${formatCountWithNoun(rest.length, "other type")})`, "dim"],
    ]);
  }
  return [columns.formatHeading("Count", "Type"), ...lines];
}

export function formatLargestTable({ largest = [] }: Report, top: number): StyledLine[] {
  if (largest.length === 0) return [];
  const padSize = (size: string): string => `${size.padStart(8)}  `;
  return [
    [[`${padSize("Frees")}Largest`, "dim"]],
    ...largest
      .slice(0, top)
      .map(({ path, type, bytes }): StyledLine => [[padSize(formatBytes(bytes))], [path], [`  ${type}`, "dim"]]),
  ];
}

export function selectWaste({ waste = [] }: Report, top: number, minBytes: number): Waste[] {
  const threshold = Math.min(minBytes, MIN_SHARE_OF_LARGEST_SAVING * (waste[0]?.bytes ?? 0));
  return waste.filter(({ bytes }) => bytes >= threshold).slice(0, top);
}

export function formatWasteTable({ waste }: Report, listed: readonly Waste[]): StyledLine[] {
  if (waste === undefined) return [];
  if (waste.length === 0) return [[["No waste found."]]];
  const padNumbers = (saving: string, count: string): string => `${saving.padStart(13)} ${count.padStart(11)}  `;
  const padKind = (text: string): string => text.padEnd(19);
  const lines = listed.map(
    ({ bytes, atMost, count, ...rest }): StyledLine => [
      [padNumbers(`${atMost ? "up to " : ""}${formatBytes(bytes)}`, formatCount(count))],
      [padKind(rest.what), "cyan"],
      [rest.path || "(root)"],
    ],
  );
  return [[[`${padNumbers("Would save", "Count")}${padKind("Waste")}Path`, "dim"]], ...lines];
}

export function formatRemedies(report: Report, listed: readonly Waste[]): StyledLine[] {
  const kinds = new Set(listed.map(({ what }) => what));
  return Array.from(kinds, (what) => [[`${what}: `, "cyan"], [describeRemedy(what, report)]]);
}
