import { ROOT } from "./labels.js";
import type { SpanningTree } from "./spanning-tree.js";

export const MAX_PATH_SEGMENTS = 24;
/** A wildcard for any segments: the middle of a very long path, or the levels of a recursive structure. */
export const ELISION = "…";
/** The segment for all nodes of a linked list or a tree. It captures the names of the link fields. */
export const LIST_SEGMENT: RegExp = /\.\(linked by ([^)]+)\)/;

/** Returns the path from the root to `ordinal`. */
export function formatPath(tree: SpanningTree, ordinal: number): string {
  const nodes: number[] = [];
  for (let node = ordinal; node >= 0; node = tree.parent[node]) {
    if (tree.label[node] !== ROOT && tree.labels[tree.label[node]].role !== "inner") nodes.push(node);
  }
  return joinSegments(nodes.reverse(), (node) => {
    const label = tree.labels[tree.label[node]];
    return (label.role === "member" && tree.getMemberName(node)) || label.text;
  });
}

/** Elides the middle of a path with more than `MAX_PATH_SEGMENTS` segments. */
export function joinSegments<Item>(items: readonly Item[], formatItem: (item: Item) => string): string {
  const half = MAX_PATH_SEGMENTS / 2;
  const segments =
    items.length <= MAX_PATH_SEGMENTS
      ? items.map(formatItem)
      : [...items.slice(0, half).map(formatItem), ELISION, ...items.slice(-half).map(formatItem)];
  return segments.reduce(extendPath, "");
}

export function extendPath(path: string, segment: string): string {
  return path === "" && segment.startsWith(".") ? segment.slice(1) : path + segment;
}

export function formatListSegment(links: Iterable<string>): string {
  return `.(linked by ${Array.from(links, (segment) => extendPath("", segment))
    .sort()
    .join(", ")})`;
}
