import { formatFullType, isRemainder, type TypeTotal } from "../../report.js";
import { escapeUnprintable } from "../../text/escape-unprintable.js";
import { splitPath, startsWithPattern } from "./path-segments.js";
import { findClosestNode, listPathAliases, type TreemapNode } from "./treemap-node.js";

const TYPE_PREFIX = /^type:\s*/i;

export interface SearchQuery {
  /** Without the `type:` prefix. */
  readonly text: string;
  /** Whether it had that prefix, so that paths are not searched. */
  readonly isTypeOnly: boolean;
  /** The type that is named in full. Others that contain its name do not match. */
  readonly type?: TypeTotal;
}

/** In the order in which matches are listed. */
enum MatchRank {
  fullPath,
  pathSuffix,
  wildcardPath,
  fullType,
  substring,
  ancestorOfType,
  root,
  none,
}

export function formatTypeQuery(type: string): string {
  return `type:${escapeUnprintable(type)}`;
}

export function parseQuery(input: string, types: readonly TypeTotal[]): SearchQuery | undefined {
  const text = input.trim().replace(TYPE_PREFIX, "");
  if (text === "") return undefined;
  const isTypeOnly = TYPE_PREFIX.test(input.trim());
  const sameName = types.filter(({ type }) => escapeUnprintable(type).trim().toLowerCase() === text.toLowerCase());
  const sameCase = sameName.find(({ type }) => escapeUnprintable(type).trim() === text);
  return { text, isTypeOnly, type: sameCase ?? (isTypeOnly ? sameName[0] : undefined) };
}

export function includesIgnoringCase(text: string, part: string): boolean {
  return escapeUnprintable(text).toLowerCase().includes(part.toLowerCase());
}

/** Returns the matches by `MatchRank`, then by their bytes of the query's type, then by growth or size. */
export function searchNodes(root: TreemapNode, query: SearchQuery): TreemapNode[] {
  const nodes = root.descendants().filter(({ data }) => !isRemainder(data));
  const typePaths = query.type?.paths?.map(escapeUnprintable) ?? [];
  const closestToType = new Set(typePaths.map((path) => findClosestNode(path, nodes)));
  const matches = nodes.map((node) => {
    const { type, growth, bytes } = node.data;
    const paths = listPathAliases(node);
    const typeIndex = typePaths.findIndex((path) => paths.includes(path));
    let rank = query.isTypeOnly ? MatchRank.none : rankByPath(node, paths, query.text);
    if (typeIndex >= 0 || type === query.type?.type) rank = Math.min(rank, MatchRank.fullType);
    if (closestToType.has(node)) rank = Math.min(rank, MatchRank.ancestorOfType);
    if (!query.type && includesIgnoringCase(formatFullType(node.data), query.text))
      rank = Math.min(rank, MatchRank.substring);
    // The root's size includes every other match, so it would always come first.
    if (node === root && rank >= MatchRank.fullType) rank = Math.max(rank, MatchRank.root);
    const typeOrder = typeIndex < 0 || growth !== undefined ? typePaths.length : typeIndex;
    return { node, rank, typeOrder, size: growth ?? bytes };
  });
  return matches
    .filter(({ rank }) => rank !== MatchRank.none)
    .sort((a, b) => a.rank - b.rank || a.typeOrder - b.typeOrder || b.size - a.size)
    .map(({ node }) => node);
}

function rankByPath(node: TreemapNode, paths: readonly string[], text: string): MatchRank {
  const expected = splitPath(text.toLowerCase());
  const rank = Math.min(...paths.map((path) => rankBySegments(splitPath(path.toLowerCase()), expected)));
  if (rank !== MatchRank.none) return rank;
  // A substring matches in the branch where it ends, not in that branch's descendants.
  const wildcardText = text.replace(/\[\d+\]/g, "[*]");
  const hasText = (path: string): boolean =>
    includesIgnoringCase(path, text) || includesIgnoringCase(path, wildcardText);
  const parentPaths = node.parent ? listPathAliases(node.parent).filter(hasText) : [];
  const endsHere = (path: string): boolean => hasText(path) && !parentPaths.some((prefix) => path.startsWith(prefix));
  return includesIgnoringCase(node.data.name, text) || paths.some(endsHere) ? MatchRank.substring : MatchRank.none;
}

function rankBySegments(segments: readonly string[], expected: readonly string[]): MatchRank {
  const suffix = segments.slice(-expected.length);
  if (expected.length === 0 || suffix.length < expected.length) return MatchRank.none;
  if (suffix.every((segment, index) => segment === expected[index])) {
    return segments.length === expected.length ? MatchRank.fullPath : MatchRank.pathSuffix;
  }
  return startsWithPattern(expected, suffix) ? MatchRank.wildcardPath : MatchRank.none;
}
