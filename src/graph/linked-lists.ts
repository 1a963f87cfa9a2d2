import { allocateScratchIntegers } from "../collections/scratch.js";
import { LabelRole, type SpanningTree } from "./spanning-tree.js";

/** A link field occurs three times in a row at least this often, unlike nested records such as `data.data`. */
const MIN_RUNS = 4;
/** The minimum fraction of a field's same-class edges that are in such runs. A binary tree has 1/4. */
const MIN_RUN_FRACTION = 1 / 8;

/**
 * Finds linked lists and trees: objects of one class that a repeated field connects. Returns, for each node, the lowest
 * ordinal in its list, or 0 if it is in none. Returns undefined if there are no lists.
 */
export function findLists(tree: SpanningTree, roles: Uint8Array): Int32Array | undefined {
  const { count, parent, label, type, nonTreeEdges } = tree;
  const classByType = mapTypesToClasses(tree);
  const isLink = findLinkLabels(tree, roles, classByType);
  if (!isLink.includes(1)) return undefined;

  const first = allocateScratchIntegers(count);
  const findRepresentative = (ordinal: number): number => {
    let node = ordinal;
    first[node] ||= node;
    while (first[node] !== node) node = first[node] = first[first[node]];
    return node;
  };
  const union = (from: number, to: number, edgeLabel: number): void => {
    if (isLink[edgeLabel] === 0 || from === 0 || to === 0 || classByType[type[from]] !== classByType[type[to]]) return;
    const fromSet = findRepresentative(from);
    const toSet = findRepresentative(to);
    first[Math.max(fromSet, toSet)] = Math.min(fromSet, toSet);
  };
  for (let ordinal = 1; ordinal < count; ordinal++) union(parent[ordinal], ordinal, label[ordinal]);
  // A list that is referenced at both ends appears in the spanning tree as two halves.
  for (let edge = 0; edge < nonTreeEdges.count; edge++) {
    const from = nonTreeEdges.from[edge];
    const to = nonTreeEdges.to[edge];
    if (first[from] !== 0 && first[to] !== 0) union(from, to, nonTreeEdges.label[edge]);
  }
  for (let ordinal = 1; ordinal < count; ordinal++) if (first[ordinal] !== 0) first[ordinal] = first[first[ordinal]];
  return first;
}

/** Types that differ only in their detail are one class. */
function mapTypesToClasses({ types }: SpanningTree): Int32Array {
  const byName = new Map<string, number>();
  types.forEach(({ name }, type) => void byName.set(name, type));
  return new Int32Array(types.map(({ name }) => byName.get(name) as number));
}

function findLinkLabels(
  { count, parent, label, type }: SpanningTree,
  roles: Uint8Array,
  classByType: Int32Array,
): Uint8Array {
  const edgeCounts = new Int32Array(roles.length);
  const runCounts = new Int32Array(roles.length);
  for (let ordinal = 1; ordinal < count; ordinal++) {
    const edgeLabel = label[ordinal];
    if (roles[edgeLabel] !== LabelRole.field) continue;
    const source = parent[ordinal];
    if (classByType[type[source]] !== classByType[type[ordinal]]) continue;
    edgeCounts[edgeLabel]++;
    if (source > 0 && label[source] === edgeLabel && label[parent[source]] === edgeLabel) runCounts[edgeLabel]++;
  }
  return roles.map((_, edgeLabel) =>
    runCounts[edgeLabel] >= Math.max(MIN_RUNS, edgeCounts[edgeLabel] * MIN_RUN_FRACTION) ? 1 : 0,
  );
}
