import type { HierarchyNode } from "d3-hierarchy";
import { type Branch, formatFullType, isRemainder } from "../../report.js";
import { escapeUnprintable } from "../../text/escape-unprintable.js";
import { describeName } from "../../text/summary.js";
import { splitPath, startsWithPattern } from "./path-segments.js";

/** A branch with a reference to its parent. */
export type TreemapNode = HierarchyNode<Branch>;

export interface NavigationActions {
  /** Zooms into `node`, or selects it within its parent if it is a leaf. */
  open(node: TreemapNode): void;
  /** Opens the branch at `path`, ignoring those in `excluded`. If there is none, opens the closest and says so. */
  openPath(path: string, excluded?: TreemapNode): void;
  /** Selects a child of the current node. */
  select(node: TreemapNode): void;
}

export function formatFullName(branch: Branch): string {
  return isRemainder(branch) || !branch.path ? `${branch.path} ${describeName(branch)}`.trim() : branch.path;
}

export function getRootBranch(node: TreemapNode): Branch {
  return (node.ancestors().at(-1) as TreemapNode).data;
}

/** Returns `node` or its nearest ancestor of kind `shared`. */
export function findSharedAncestor(node: TreemapNode): TreemapNode | undefined {
  return node.ancestors().find(({ data }) => data.kind === "shared");
}

/** Returns the node's path, then its aliases through each retainer of its shared ancestor, all escaped. */
export function listPathAliases(node: TreemapNode): string[] {
  const { path } = node.data;
  const shared = findSharedAncestor(node)?.data;
  const retainers = shared && path.startsWith(shared.path) ? (shared.heldBy ?? []) : [];
  return [path, ...retainers.map((retainer) => retainer + path.slice(shared?.path.length))].map(escapeUnprintable);
}

/** Returns the node with the longest path that is a prefix of `path`. On a tie, a literal prefix beats a wildcard. */
export function findClosestNode(path: string, nodes: readonly TreemapNode[]): TreemapNode | undefined {
  const segments = splitPath(path);
  const computeScore = (prefix: string): number => {
    const pattern = splitPath(prefix);
    return startsWithPattern(segments, pattern)
      ? pattern.length + (escapeUnprintable(path).startsWith(prefix) ? 0 : -0.5)
      : 0;
  };
  let closest: TreemapNode | undefined;
  let bestScore = 0;
  for (const node of nodes) {
    const score = isRemainder(node.data) ? 0 : Math.max(...listPathAliases(node).map(computeScore));
    if (score > bestScore) [closest, bestScore] = [node, score];
  }
  return closest;
}

/** Whether a sibling has the same path, as the members of one collection do if their classes differ. */
export function hasAmbiguousPath({ data, parent }: TreemapNode): boolean {
  return (
    parent?.data.children.some((other) => other !== data && other.path === data.path && !isRemainder(other)) ?? false
  );
}

/** Returns the types of the ancestors with an ambiguous path, which distinguish `node` from others with its path. */
export function getQualifyingTypes(node: TreemapNode): string[] {
  return (node.parent?.ancestors() ?? []).filter(hasAmbiguousPath).map(({ data }) => formatFullType(data));
}

/** Returns the shared branches outside `node` that it references, such as the rows of an index, largest first. */
export function findSharedReferents(node: TreemapNode): TreemapNode[] {
  if (isRemainder(node.data)) return [];
  const { path } = node.data;
  const isBelow = (retainer: string): boolean => retainer.startsWith(path) && /^[.[]/.test(retainer.slice(path.length));
  const ancestors = node.ancestors();
  return ancestors
    .flatMap(({ parent }) => parent?.children ?? [])
    .filter((sibling) => sibling.data.heldBy?.some(isBelow) && !ancestors.includes(sibling))
    .sort((a, b) => b.data.bytes - a.data.bytes);
}
