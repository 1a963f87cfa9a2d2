import type { Branch, Report } from "../report/report.js";

/** All paths and types. A comparison needs them, since the branch that grew may be among the smallest. */
export type UntrimmedReport = Pick<Report, "tree" | "byType">;

/** A registered symbol, because each entry point of the package has its own copy of this module. */
const UNTRIMMED = Symbol.for("heapweight.untrimmed");

/** Attaches `untrimmed` as a non-enumerable property, so that the Report stays plain data and copies omit it. */
export function attachUntrimmed(tree: Branch, untrimmed: UntrimmedReport): Branch {
  return Object.defineProperty(tree, UNTRIMMED, { value: untrimmed });
}

export function getUntrimmed(tree: Branch): UntrimmedReport | undefined {
  return Reflect.get(tree, UNTRIMMED);
}
