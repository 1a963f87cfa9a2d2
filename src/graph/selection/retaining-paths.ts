import type { RetainingPath } from "../../report/report.js";
import { ROOT, TABLE_VALUE } from "../labels.js";
import { findLists } from "../linked-lists.js";
import { extendPath, formatListSegment, formatPath, joinSegments } from "../path.js";
import { encodeRoles, type SpanningTree } from "../spanning-tree.js";

const MAX_PATHS = 5;
const MAX_PATTERNS = 100_000;
/** An object with more references than this is a dictionary, whose keys are aggregated as `[*]`. */
const MAX_FIELDS = 128;

/** A spanning tree from the GC roots, in which a path passes through a selected node only if no other path exists. */
export interface RetainerTree {
  readonly tree: SpanningTree;
  isSelected(ordinal: number): boolean;
  countReferences(ordinal: number): number;
}

/** The paths from the root that have the same labels. */
interface PathPattern {
  readonly index: number;
  readonly previous: PathPattern | undefined;
  readonly label: number;
  /** If the pattern ends in a linked list, the link fields of that list. */
  readonly links: Set<string>;
  /** The number of references to selected nodes that match the pattern. */
  count: number;
  /** Formats the path of the first such reference, with its member names. */
  firstPath?: () => string;
}

/**
 * Finds the most frequent paths to the selected nodes, aggregating those that differ only in a collection's member.
 * @param mode `shortest` counts one path per node, and `all` one per reference to it.
 * @returns A function that formats them, since their member names may not have been read yet.
 */
export function findRetainingPaths(retainerTree: RetainerTree, mode: "shortest" | "all"): () => RetainingPath[] {
  const finder = new PatternFinder(retainerTree, mode);
  const mostFrequent = finder.all
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count)
    .slice(0, MAX_PATHS);
  return () =>
    mostFrequent.map((pattern) => ({
      path: pattern.count === 1 && pattern.firstPath ? pattern.firstPath() : formatPattern(retainerTree.tree, pattern),
      count: pattern.count,
    }));
}

function formatPattern({ labels }: SpanningTree, last: PathPattern): string {
  const ancestors: PathPattern[] = [];
  for (let pattern = last; pattern.previous; pattern = pattern.previous) ancestors.push(pattern);
  return joinSegments(
    ancestors.reverse(),
    ({ label, links }) => labels[label].text + (links.size > 0 ? formatListSegment(links) : ""),
  );
}

class PatternFinder {
  readonly all: PathPattern[] = [{ index: 0, previous: undefined, label: ROOT, links: new Set(), count: 0 }];
  private readonly byKey = new Map<number, PathPattern>();
  private readonly patternByOrdinal: Int32Array;
  /** 1 for the selected nodes and their descendants, which count towards the pattern of the outermost. */
  private readonly isUnderSelected: Uint8Array;

  constructor(
    private readonly retainerTree: RetainerTree,
    mode: "shortest" | "all",
  ) {
    const { count, nonTreeEdges } = retainerTree.tree;
    this.patternByOrdinal = new Int32Array(count);
    this.isUnderSelected = new Uint8Array(count);
    const edgeCount = mode === "all" ? nonTreeEdges.count : 0;
    this.followTree(this.markAncestors(edgeCount));
    for (let edge = 0; edge < edgeCount; edge++) this.followNonTreeEdge(edge);
  }

  private markAncestors(edgeCount: number): Uint8Array {
    const { count, parent, nonTreeEdges } = this.retainerTree.tree;
    const isAncestor = new Uint8Array(count);
    for (let edge = 0; edge < edgeCount; edge++)
      if (this.retainerTree.isSelected(nonTreeEdges.to[edge])) isAncestor[nonTreeEdges.from[edge]] = 1;
    for (let ordinal = count - 1; ordinal > 0; ordinal--) {
      if (this.retainerTree.isSelected(ordinal)) isAncestor[ordinal] = 1;
      isAncestor[parent[ordinal]] |= isAncestor[ordinal];
    }
    return isAncestor;
  }

  private followTree(isAncestor: Uint8Array): void {
    const { all, patternByOrdinal, isUnderSelected } = this;
    const { tree, isSelected } = this.retainerTree;
    const { count, parent, label, labels } = tree;
    const lists = findLists(tree, encodeRoles(labels));
    for (let ordinal = 1; ordinal < count; ordinal++) {
      if (isAncestor[ordinal] === 0) continue;
      const owner = parent[ordinal];
      const first = lists?.[ordinal] || ordinal;
      const isInList = first !== ordinal && isAncestor[first] === 1;
      let pattern = all[patternByOrdinal[isInList ? first : owner]];
      if (!isInList && isUnderSelected[owner] === 0) pattern = this.extend(owner, label[ordinal]);
      else if (isInList && isUnderSelected[parent[first]] === 0 && lists?.[owner] === first)
        pattern.links.add(labels[label[ordinal]].text);
      patternByOrdinal[ordinal] = pattern.index;
      isUnderSelected[ordinal] = isSelected(ordinal) ? 1 : isUnderSelected[owner];
      if (isSelected(ordinal) && pattern.count++ === 0) pattern.firstPath = formatPath.bind(undefined, tree, ordinal);
    }
  }

  private followNonTreeEdge(edge: number): void {
    const { tree, isSelected } = this.retainerTree;
    const { from, to, label, getMemberName } = tree.nonTreeEdges;
    if (this.isUnderSelected[from[edge]] === 1 || !isSelected(to[edge])) return;
    const pattern = this.extend(from[edge], label[edge]);
    if (pattern.count++ > 0) return;
    pattern.firstPath = () =>
      extendPath(formatPath(tree, from[edge]), getMemberName?.(edge) ?? tree.labels[label[edge]].text);
  }

  private extend(owner: number, edgeLabel: number): PathPattern {
    const { labels, type, types } = this.retainerTree.tree;
    const previous = this.all[this.patternByOrdinal[owner]];
    const { role } = labels[edgeLabel];
    if (role === "inner") return previous;
    const isKey =
      role === "field" && !types[type[owner]].hasFixedFields && this.retainerTree.countReferences(owner) > MAX_FIELDS;
    const label = isKey ? TABLE_VALUE : edgeLabel;
    const key = previous.index * labels.length + label;
    if (!this.byKey.has(key) && this.all.length < MAX_PATTERNS) {
      const pattern = { index: this.all.length, previous, label, links: new Set<string>(), count: 0 };
      this.all.push(pattern);
      this.byKey.set(key, pattern);
    }
    return this.byKey.get(key) ?? previous;
  }
}
