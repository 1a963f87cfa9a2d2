// The URL fragment identifies a branch by its path and types, so that it stays valid when the page is regenerated.
import { formatFullType } from "../../report.js";
import { escapeUnprintable } from "../../text/escape-unprintable.js";
import { findClosestNode, getQualifyingTypes, listPathAliases, type TreemapNode } from "./treemap-node.js";

/** `in` and `index` are present only if other branches have the same path, kind and type. */
export function formatFragment(node: TreemapNode, root: TreemapNode): string {
  if (node === root) return "";
  const { data } = node;
  const params = new URLSearchParams({
    path: escapeUnprintable(data.path),
    kind: data.kind,
    type: escapeUnprintable(formatFullType(data)),
  });
  for (const type of getQualifyingTypes(node)) params.append("in", escapeUnprintable(type));
  const index = rankCandidates(root, params).indexOf(node);
  if (index > 0) params.set("index", String(index));
  return String(params);
}

export interface FragmentTarget {
  readonly node: TreemapNode;
  /** The path in the fragment, if the Report has no such branch and `node` is only the closest. */
  readonly missingPath?: string;
}

export function resolveFragment(root: TreemapNode): FragmentTarget {
  const params = new URLSearchParams(location.hash.slice(1));
  const path = params.get("path");
  if (path === null) return { node: root };
  const node = rankCandidates(root, params)[Number(params.get("index"))];
  if (node) return { node };
  return {
    node: findClosestNode(path, root.descendants()) ?? root,
    missingPath: [path, ...params.getAll("in")].join(" in "),
  };
}

/** Returns the branches that have the path and the ancestor types in `params`, best match first. */
function rankCandidates(root: TreemapNode, params: URLSearchParams): TreemapNode[] {
  const path = params.get("path") ?? "";
  const isInside = (node: TreemapNode, type: string): boolean =>
    node.parent?.ancestors().some(({ data }) => escapeUnprintable(formatFullType(data)) === type) ?? false;
  const computeScore = ({ data }: TreemapNode): number =>
    4 * Number(data.kind === params.get("kind")) +
    2 * Number(escapeUnprintable(formatFullType(data)) === params.get("type")) +
    Number(escapeUnprintable(data.path) === path);
  return root
    .descendants()
    .slice(1)
    .filter((node) => listPathAliases(node).includes(path) && params.getAll("in").every((type) => isInside(node, type)))
    .sort((a, b) => computeScore(b) - computeScore(a));
}
