import type { Report } from "../report.js";
import { formatReport } from "./format-report.js";

/** Makes `console.log` and `String` return the text form, through non-enumerable methods that JSON omits. */
export function attachFormatter<T extends Report>(report: T): T {
  const descriptor: PropertyDescriptor = { value: formatThisReport, configurable: true, writable: true };
  return Object.defineProperties(report, {
    toString: descriptor,
    [Symbol.for("nodejs.util.inspect.custom")]: descriptor,
  });
}

function formatThisReport(this: Report, _depth?: number, options?: { colors?: boolean }): string {
  return formatReport(this, { color: options?.colors ?? false });
}
