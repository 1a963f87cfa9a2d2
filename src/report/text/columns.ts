import type { GrowthFields } from "../report.js";
import type { StyledLine, StyledSpan, TextStyle } from "./ansi.js";
import { formatBytes, formatCount, formatCountGrowth, formatGrowth, formatShare } from "./format-numbers.js";

const EIGHTHS = " ▏▎▍▌▋▊▉";
const BAR_WIDTH = 12;
const COUNT_WIDTH = 11;

export interface RowTotals extends GrowthFields {
  readonly bytes: number;
  readonly count: number;
}

/** The numeric columns of a row. Names come last, so that wide characters cannot misalign the columns. */
export interface ColumnFormatter {
  /** Spaces with the total width of the columns. */
  readonly indent: StyledSpan;
  formatHeading(count: string, name: string): StyledLine;
  formatRow(totals: RowTotals, style: TextStyle): StyledLine;
}

export function createSizeColumns(totalBytes: number): ColumnFormatter {
  return createColumns(["Size", "Share"], [8, 5], ({ bytes, count }) => [
    formatBytes(bytes),
    formatShare(bytes, totalBytes),
    formatBar(bytes, totalBytes),
    formatCount(count),
  ]);
}

/** @param fullBarBytes The growth that fills a bar. */
export function createGrowthColumns(fullBarBytes: number): ColumnFormatter {
  return createColumns(["Growth", "Size"], [9, 8], ({ bytes, growth = 0, countGrowth = 0 }) => [
    formatGrowth(growth),
    formatBytes(bytes),
    formatBar(Math.min(Math.max(growth, 0), fullBarBytes), fullBarBytes),
    countGrowth === 0 ? "" : formatCountGrowth(countGrowth),
  ]);
}

function createColumns(
  titles: string[],
  widths: number[],
  formatCells: (totals: RowTotals) => string[],
): ColumnFormatter {
  const pad = ([first, second, cells, count]: string[]): string[] => [
    `${first.padStart(widths[0])} ${second.padStart(widths[1])} `,
    cells.padEnd(BAR_WIDTH),
    `${count.padStart(COUNT_WIDTH)}  `,
  ];
  return {
    indent: [pad(["", "", "", ""]).join("")],
    formatHeading: (count, name) => [[pad([...titles, "", count]).join("") + name, "dim"]],
    formatRow(totals, style) {
      const [sizes, cells, count] = pad(formatCells(totals));
      return [[sizes], [cells, style], [count, "dim"]];
    },
  };
}

export function formatBar(bytes: number, totalBytes: number): string {
  const eighths = totalBytes > 0 ? Math.round((8 * BAR_WIDTH * bytes) / totalBytes) : 0;
  return ("█".repeat(eighths >> 3) + EIGHTHS[eighths & 7].trim()).padEnd(BAR_WIDTH);
}

export function sumBy<Row>(rows: readonly Row[], getValue: (row: Row) => number): number {
  return rows.reduce((sum, row) => sum + getValue(row), 0);
}

export function sumRows(rows: readonly RowTotals[]): Required<RowTotals> {
  const sum = (field: keyof RowTotals): number => sumBy(rows, (row) => row[field] ?? 0);
  return { bytes: sum("bytes"), count: sum("count"), growth: sum("growth"), countGrowth: sum("countGrowth") };
}
