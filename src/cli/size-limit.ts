import { formatBytes } from "../report/text/format-numbers.js";
import type { CommandResult } from "./job.js";

/** Returns why the result fails `--max`, as a predicate that follows the file name, or undefined if it passes. */
export function describeExcess({ report, broadcast }: CommandResult, max: number | undefined): string | undefined {
  if (max === undefined) return undefined;
  const { bytes, growth, sampled, partial } = report;
  const limit = `--max ${formatBytes(max)}`;
  const checkedBytes = growth ?? broadcast?.totalBytes ?? bytes;
  // A sampled estimate passes only if its upper bound does.
  const [low, high] =
    sampled && growth === undefined && !broadcast ? [report.low, report.high] : [checkedBytes, checkedBytes];
  if (low > max) {
    return growth === undefined
      ? `is ${formatBytes(low - max)} over ${limit}`
      : `grew by ${formatBytes(growth)}, which is over ${limit}`;
  }
  if (partial) return `may be over ${limit}: the dump is truncated`;
  return high > max ? `may be over ${limit}: the upper bound of the sampled estimate exceeds it` : undefined;
}
