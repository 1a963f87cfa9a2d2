import { getWorstVerdict, type LimitCheck } from "../../layouts/spark/fit.js";
import type { StyledLine } from "../../report/text/ansi.js";
import { formatBytes, formatCount } from "../../report/text/format-numbers.js";
import { exceedsFixedLimit } from "../../tables/join.js";
import type { CommandResult } from "../job.js";

const LIMITS = [
  ["driverMemory", "--driver-memory", "the driver's heap"],
  ["maxResultSize", "--max-result-size", "the collected rows"],
  ["executorMemory", "--executor-memory", "each executor's heap"],
] as const;
const STYLES = { yes: "bold", borderline: "yellow", no: "yellow" } as const;

/** Whether the broadcast fits, and how it compares with each limit. */
export function formatFitLines({ table, report }: CommandResult): StyledLine[] {
  const { fit, limits, join, serializedBytes = 0 } = table ?? {};
  if (!fit || !limits) return [];
  const verdict = getWorstVerdict([fit.driver, fit.executor]);
  const limitingFlags = LIMITS.filter(([name]) => limits[name].verdict === verdict).map(([, flag]) => flag);
  const reason =
    join && exceedsFixedLimit(join, report.bytes)
      ? `: Spark's limits are ${formatBytes(join.limitBytes)} and ${formatCount(join.limitRows)} rows; use a sort-merge join`
      : verdict === "yes"
        ? ""
        : `, because of ${limitingFlags.join(" and ")}`;
  return [
    [[`Will the broadcast fit? ${verdict}${reason}`, STYLES[verdict]]],
    ...LIMITS.map(([name, flag, label]): StyledLine => [[`  ${label}: ${formatLimitCheck(flag, limits[name])}`]]),
    [[`  Each heap includes Spark itself and ${formatBytes(serializedBytes)} of serialized pieces`, "dim"]],
  ];
}

function formatLimitCheck(flag: string, { verdict, requiredBytes, limitBytes, suggestedBytes }: LimitCheck): string {
  const limit = limitBytes === 0 ? "unlimited" : formatBytes(limitBytes);
  const advice = suggestedBytes === undefined ? "" : `; it fits with ${flag} ${formatSparkSize(suggestedBytes)}`;
  return `${formatBytes(requiredBytes)} of ${limit}, ${verdict}${advice}`;
}

function formatSparkSize(bytes: number): string {
  return bytes % 2 ** 30 === 0 ? `${bytes / 2 ** 30}g` : `${bytes / 2 ** 20}m`;
}
