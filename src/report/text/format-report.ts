import { createArgumentError } from "../../validation/arguments.js";
import type { Report } from "../report.js";
import { isReport } from "../report.js";
import { renderAnsi, type StyledLine, type TerminalOptions } from "./ansi.js";
import { createGrowthColumns, createSizeColumns } from "./columns.js";
import {
  describeCaveats,
  describeGrowth,
  describeLeak,
  describeMethod,
  describeSize,
  describeTraversal,
  describeUnseenBriefly,
} from "./summary.js";
import { formatLargestTable, formatRemedies, formatTypeTable, formatWasteTable, selectWaste } from "./tables.js";
import { formatTree, getRankingBytes } from "./tree-lines.js";

export interface FormatOptions extends TerminalOptions {
  /** The number of tree levels to show. Default: 4. */
  readonly depth?: number;
  /** The maximum number of types, and of children per branch. Default: 8. More also lists nested branches under 2%. */
  readonly top?: number;
}

const DEFAULT_DEPTH = 4;
const DEFAULT_TOP = 8;
const MIN_BRANCH_SHARE = 0.02;

/** Returns the text that `console.log(report)` prints: the total, the top branches and types, and `unseen`. */
export function formatReport(report: Report, options: FormatOptions = {}): string {
  if (!isReport(report)) throw createArgumentError("report", "a Report, as explain() returns it", report);
  const notes = [describeTraversal(report), ...describeMethod(report)].join(" · ");
  return formatWithHeadlines([[...formatHeadline(report), [` · ${notes}`, "dim"]]], report, options, []);
}

export function formatHeadline(report: Report): StyledLine {
  const pathSuffix = report.path === undefined ? "" : ` at ${report.path}`;
  if (report.steady?.callCount !== undefined) return [[describeLeak(report), "bold"], [pathSuffix]];
  if (report.growth === undefined) return [[describeSize(report), "bold"], [` on the heap${pathSuffix}`]];
  return [[describeGrowth(report.growth), "bold"], [` to ${describeSize(report)} on the heap${pathSuffix}`]];
}

/** Formats the text form with custom `headlines`, and with `extraLines` before the tree. */
export function formatWithHeadlines(
  headlines: StyledLine[],
  report: Report,
  options: FormatOptions,
  extraLines: StyledLine[],
): string {
  const { depth = DEFAULT_DEPTH, top = DEFAULT_TOP, color } = options;
  const fullBarBytes = report.growth === undefined ? report.tree.bytes : getRankingBytes(report.tree);
  const columns = report.growth === undefined ? createSizeColumns(fullBarBytes) : createGrowthColumns(fullBarBytes);
  const minBytes = top <= DEFAULT_TOP ? fullBarBytes * MIN_BRANCH_SHARE : 0;
  const waste = selectWaste(report, top, minBytes);
  // Only table rows are truncated to `options.width`. Sentences wrap.
  return [
    renderAnsi([...headlines, ...describeCaveats(report).map(createWarningLine)], { color }),
    renderAnsi(extraLines, { color }),
    renderAnsi(formatTree(report.tree, columns, { depth, top, minBytes, newBranchDepth: options.depth ?? 1 }), options),
    renderAnsi(formatTypeTable(report, columns, top), options),
    renderAnsi(formatLargestTable(report, top), options),
    renderAnsi(formatWasteTable(report, waste), options),
    renderAnsi(formatRemedies(report, waste), { color }),
    renderAnsi(report.unseen.map(describeUnseenBriefly).map(createWarningLine), { color }),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function createWarningLine(text: string): StyledLine {
  return [[text, "yellow"]];
}
