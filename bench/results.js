export const computeMedian = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

export const formatNumber = (number, digits = 2) =>
  number.toLocaleString("en", { minimumSignificantDigits: digits, maximumSignificantDigits: digits });

export function formatDuration(ms) {
  if (ms < 1) return `${formatNumber(1000 * ms)} µs`;
  return ms < 1000 ? `${formatNumber(ms)} ms` : `${formatNumber(ms / 1000)} s`;
}

/** Prints a Markdown table, as docs/figures.md has it. */
export function printTable(header, rows) {
  const alignments = header.map((_, index) => (index === 0 ? "---" : "---:"));
  for (const cells of [header, alignments, ...rows]) console.log(`| ${cells.join(" | ")} |`);
  console.log();
}
