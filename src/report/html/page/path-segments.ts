import { escapeUnprintable } from "../../text/escape-unprintable.js";

const QUOTED = /"(?:[^"\\]|\\.)*"/.source;
/** A subscript, a `get` call or a name. The dots between segments are not matched. */
const SEGMENT = new RegExp(
  String.raw`(?:values\(\))?\[(?:${QUOTED}|[^\]"])*\]+|get\((?:${QUOTED}|[^)"])*\)|[^.[]+`,
  "g",
);
const MEMBER_SEGMENT = /^(?:\[|get\(|values\(\)\[)/;

export function splitPath(path: string): string[] {
  return escapeUnprintable(path).match(SEGMENT) ?? [];
}

/** Whether `segments` starts with `pattern`, in which `[*]` and `*` are wildcards. A leading name must be literal. */
export function startsWithPattern(segments: readonly string[], pattern: readonly string[]): boolean {
  if (pattern.length > segments.length) return false;
  return pattern.every((expected, index) => {
    const isWildcard = expected === "[*]" || expected === "*";
    return expected === segments[index] || (isWildcard && (index > 0 || MEMBER_SEGMENT.test(segments[index])));
  });
}
