// The fixtures were written or read by the release that names their directory. Never regenerate them.
import { readFileSync } from "node:fs";

export const STORED_REPORTS = [
  "0.1.0/report.json",
  "0.1.0/sampled-report.json",
  "0.1.0/dump-report.json",
  // compare(explain(shop), explain(shop, { waste: true })), with changes to shop between the two calls
  "0.2.1/comparison.json",
  // heapweight before.heapsnapshot after.heapsnapshot --path globalThis.shop --waste --json
  "0.2.1/dump-comparison.json",
];

/** Matches a missing field in rendered text. The remedy for dictionary mode says "a property to undefined". */
export const MISSING_VALUE = /NaN|null|(?<!a property to )undefined/;

export const readFixture = (path) => JSON.parse(readFileSync(new URL(`fixtures/${path}`, import.meta.url), "utf8"));
