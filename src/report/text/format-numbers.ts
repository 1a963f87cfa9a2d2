const UNITS = ["B", "KB", "MB", "GB", "TB", "PB"];

/** Formats three significant digits, in powers of 1,000. */
export function formatBytes(bytes: number): string {
  let value = bytes;
  let unitIndex = 0;
  for (; value >= 999.5 && unitIndex < UNITS.length - 1; unitIndex++) value /= 1000;
  return `${unitIndex === 0 ? Math.round(value) : value.toPrecision(3)} ${UNITS[unitIndex]}`;
}

/** Formats with a sign, such as `+1.20 MB`. */
export function formatGrowth(bytes: number): string {
  return formatSign(bytes) + formatBytes(Math.abs(bytes));
}

export function formatCountGrowth(count: number): string {
  return formatSign(count) + formatCount(Math.abs(count));
}

function formatSign(change: number): string {
  return change > 0 ? "+" : change < 0 ? "-" : "";
}

/** Avoids `Intl`, whose initialization takes longer than a small traversal. */
export function formatCount(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function formatCountWithNoun(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatShare(part: number, total: number): string {
  const percent = total > 0 ? (100 * part) / total : 0;
  return percent > 0 && percent < 1 ? "<1%" : `${Math.round(percent)}%`;
}

export function formatDuration(ms: number): string {
  if (ms < 1) return "<1 ms";
  return ms < 999.5 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}
