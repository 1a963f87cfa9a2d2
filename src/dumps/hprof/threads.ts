import { GC_ROOT, type NamedRoot } from "../../graph/heap-graph.js";
import { INNER } from "../../graph/labels.js";
import { formatKey } from "../../read/path-segments.js";
import type { NameResolver } from "./contents/names.js";
import { getField, getLayout, type HprofDump } from "./dump.js";
import type { ThreadNodes } from "./root-list.js";

/** This many threads whose names match one pattern share a row. */
const MIN_GROUP_SIZE = 32;
/** A UUID or a number. */
const VARIABLE_PART = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\d+/gi;

export function isVirtualThread(dump: HprofDump, thread: number): boolean {
  return getLayout(dump, thread).name === "java.lang.VirtualThread";
}

/** Returns a named root for each thread and for its stack. The threads of a large pool get one label: `(thread worker-*)`. */
export async function createThreadRoots(
  dump: HprofDump,
  threads: readonly ThreadNodes[],
  names: NameResolver,
): Promise<NamedRoot[]> {
  const dumped = threads.filter(({ thread }) => thread !== GC_ROOT);
  const readName = ({ thread }: ThreadNodes): string =>
    names.readText(getField(dump, thread, "name")) || "without a name";
  let threadNames = dumped.map(readName);
  while (await names.readMissing()) threadNames = dumped.map(readName);

  const selectFrequentPatterns = (patterns: (string | undefined)[]): (string | undefined)[] => {
    const groups = Map.groupBy(patterns, (pattern) => pattern);
    return patterns.map((pattern) => ((groups.get(pattern)?.length ?? 0) >= MIN_GROUP_SIZE ? pattern : undefined));
  };
  const numbered = selectFrequentPatterns(threadNames.map((name) => name.replace(VARIABLE_PART, "*")));
  // Virtual threads may be named after anything, such as a user or a URL.
  const patterns = selectFrequentPatterns(
    numbered.map((pattern, index) => pattern ?? (isVirtualThread(dump, dumped[index].thread) ? "*" : undefined)),
  );

  const formatSegment = (name: string): string => `.(thread ${formatKey(name)})`;
  const labels = new Map<string, number>();
  return dumped.flatMap(({ thread, stack }, index) => {
    const name = formatSegment(threadNames[index]);
    const text = patterns[index] === undefined ? name : formatSegment(patterns[index]);
    const role = text === name ? "field" : "member";
    const label = labels.getOrInsertComputed(text, () => dump.labels.all.push({ text, role }) - 1);
    return [
      { node: thread, label, memberName: role === "member" ? name : undefined },
      { node: stack, label: INNER, parentRoot: thread },
    ];
  });
}
