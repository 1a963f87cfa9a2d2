import type { Branch, GrowthFields } from "../../report.js";
import { sumBy } from "../../text/columns.js";
import { formatBytes, formatGrowth } from "../../text/format-numbers.js";
import { getTrend } from "../trend.js";
import { createElement } from "./dom.js";
import { findSharedReferents, type TreemapNode } from "./treemap-node.js";

const MIN_SHARED_RATIO = 0.1;

/** Formats a branch's growth in a comparison, and otherwise its size. */
export function formatMainSize({ bytes, growth }: Branch): string {
  if (growth === undefined) return formatBytes(bytes);
  return growth === 0 ? "no change" : formatGrowth(growth);
}

export function createSharedTag({ kind }: Branch): HTMLElement[] {
  return kind === "shared" ? [createElement("span", "tag", "shared")] : [];
}

/** Describes the shared branches that `node` references. Empty if they are small relative to its own size. */
export function describeSharedReferents(node: TreemapNode): string {
  const bytes = sumBy(findSharedReferents(node), ({ data }) => data.bytes);
  return bytes > MIN_SHARED_RATIO * node.data.bytes ? `shares ${formatBytes(bytes)} more` : "";
}

/** Sets each row's bar to its fraction of `baseBytes`, or in a comparison of the largest change. */
export function renderBars(
  rows: HTMLElement[],
  sizes: readonly (GrowthFields & { bytes: number })[],
  baseBytes: number,
): void {
  const largestChange = Math.max(0, ...sizes.map(({ growth = 0 }) => Math.abs(growth)));
  for (const [index, size] of sizes.entries()) {
    const share = size.growth === undefined ? size.bytes / baseBytes : Math.abs(size.growth) / largestChange;
    rows[index].style.setProperty("--share", `${100 * (share || 0)}%`);
    rows[index].dataset.trend = getTrend(size);
  }
}
