import { escapeUnprintable } from "../../report/text/escape-unprintable.js";
import type { CommandResult, Job } from "../job.js";

export function formatResultAsJson({ sources, options }: Job, result: CommandResult, isOverMax: boolean): string {
  const { max: maxBytes, pid, interval: intervalSeconds } = options;
  const { path: file, diskBytes } = sources[sources.length - 1];
  const since = sources.length > 1 ? sources[0].path : undefined;
  const { report, ...metadata } = result;
  const { bytes, growth, ...details } = report;
  const max = maxBytes === undefined ? {} : { maxBytes, overMax: isOverMax };
  const input = { ...(pid === undefined ? { file, since, diskBytes } : { pid, intervalSeconds }), ...metadata, ...max };
  const json = JSON.stringify({ bytes, growth, ...input, ...details }, null, 2);
  // JSON.stringify leaves some control characters unescaped. They occur only in strings, where an escape is equivalent.
  return json.split("\n").map(escapeUnprintable).join("\n");
}
