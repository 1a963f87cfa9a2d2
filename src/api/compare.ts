import { computeGrowth } from "../graph/growth/compare.js";
import { isReport, type Report } from "../report/report.js";
import { attachFormatter } from "../report/text/attach-formatter.js";
import { createArgumentError } from "../validation/arguments.js";

/**
 * What grew between two Reports: the later one, with `growth` on itself, its branches and its types.
 * Reports that come straight from this package are compared on all their paths, and stored ones on those that they list.
 */
export function compare(before: Report, after: Report): Report & { readonly growth: number } {
  for (const [name, report] of Object.entries({ before, after })) {
    if (!isReport(report)) throw createArgumentError(name, "a Report, such as explain returns", report);
    if (!Number.isFinite(report.bytes))
      throw new RangeError(
        `${name}.bytes must be finite; received ${report.bytes}. Create the Report with a larger budgetMs or none`,
      );
  }
  if (before.path !== after.path) {
    throw new RangeError(
      `before.path and after.path must be equal; received ${JSON.stringify(before.path)} and ${JSON.stringify(after.path)}`,
    );
  }
  return attachFormatter(computeGrowth(before, after));
}
