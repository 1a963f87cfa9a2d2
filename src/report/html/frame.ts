import type { Report } from "../report.js";
import { formatBytes, formatCount, formatGrowth } from "../text/format-numbers.js";
import { describeLeak, describeSize } from "../text/summary.js";
import { renderText } from "./escape.js";
import { getTrend } from "./trend.js";

// The parts of the page's markup that depend on the kind of Report.

export function renderHeadline(report: Report, perCopy: boolean): string {
  const { growth, path, partial } = report;
  const isPerCall = report.steady?.callCount !== undefined;
  const suffix = [
    isPerCall ? "" : " on the heap",
    perCopy ? " per copy" : "",
    path === undefined ? "" : ` at <code>${renderText(path)}</code>`,
    partial ? `, <span class="tag">in a partial dump</span>` : "",
  ].join("");
  const size = renderText(describeSize(report));
  if (growth === undefined) return `<strong id="total">${size}</strong>${suffix}`;
  const change = isPerCall ? describeLeak(report) : formatGrowth(growth);
  return `<strong id="total" data-trend="${getTrend(report)}">${change}</strong>${isPerCall ? "" : ` to ${size}`}${suffix}`;
}

/** Returns the unrounded total, because rounding can hide a narrow range. */
export function describeExactSize({ low, high }: Report): string[] {
  if (!Number.isFinite(high)) return [`at least ${formatCount(low)} bytes`];
  return [`${low === high ? "" : `${formatCount(low)} to `}${formatCount(high)} bytes`];
}

export function renderLegend({ growth, tree, retainedBytes = tree.bytes }: Report): string {
  const keys = `<span class="keys"><kbd>Esc</kbd> zoom out <kbd>C</kbd> copy path</span>`;
  if (growth === undefined) {
    const area =
      retainedBytes < tree.bytes
        ? `Area is what a branch reaches. Other paths keep ${formatBytes(tree.bytes - retainedBytes)} of the total alive`
        : "Area is what dropping a branch would free";
    return `<span><i class="swatch"></i>${area}</span>
<span><i class="swatch shared"></i>Shared: freed only with all its retainers</span>${keys}`;
  }
  return `<span role="radiogroup" aria-label="Area">Area is
  <label><input type="radio" name="area" value="change" autocomplete="off" checked>the change</label>
  <label><input type="radio" name="area" value="size" autocomplete="off">the size</label>
</span>
<span><i class="swatch" data-trend="grew"></i>Grew</span>
<span><i class="swatch" data-trend="shrank"></i>Shrank</span>
<span><i class="swatch shared" data-trend="same"></i>Shared</span>${keys}`;
}
