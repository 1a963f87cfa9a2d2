import { EdgeStrength, GC_ROOT, type HeapGraph, retryWithNames } from "../heap-graph.js";
import { INNER, isField } from "../labels.js";
import type { AnalysisTask, Checkpoint } from "../task.js";
import { markFromNamedRoots } from "../traversal/retention.js";
import { getUnreachableName, traverseHeap } from "../traversal/traverse-heap.js";
import { type PathMatch, PathMatcher, type PathStart } from "./match-path.js";
import { createPathError } from "./not-found.js";

/** Returns the nodes at `path`, as a Report on the whole heap prints it. */
export function* findHeapNodesAtPath(graph: HeapGraph, path: string, checkpoint: Checkpoint): AnalysisTask<Int32Array> {
  const isUnreachable = path.startsWith(getUnreachableName(graph));
  const starts = isUnreachable ? yield* listUnreachableStarts(graph, checkpoint) : listNamedStarts(graph);
  return yield* findNodesAtPath(graph, path, starts);
}

export function* findNodesAtPath(
  graph: HeapGraph,
  path: string,
  starts: readonly PathStart[],
): AnalysisTask<Int32Array> {
  const { target } = graph;
  const match = (isFollowed: (edge: number) => boolean): AnalysisTask<PathMatch> => {
    const follows = (edge: number): boolean => target[edge] !== GC_ROOT && isFollowed(edge);
    return retryWithNames(graph, () => new PathMatcher(graph, follows, path).run(starts));
  };
  const direct = yield* match(createDirectEdgeFilter(graph));
  const { nodes } = direct.nodes.length > 0 ? direct : yield* match(() => true);
  if (nodes.length > 0) return nodes;
  const qualified = direct.matchedPrefix === "" ? findQualifiedNames(graph, starts, path) : [];
  throw createPathError(path, qualified.length > 0 ? { ...direct, nextSegments: qualified } : direct);
}

/** For a path that starts with a bare variable, returns its qualified name in each root that has it. */
function findQualifiedNames(
  { firstEdge, label, labels }: HeapGraph,
  starts: readonly PathStart[],
  path: string,
): string[] {
  const expected = labels.internField(path.split(/[.[]/, 1)[0]);
  if (!isField(expected)) return [];
  const qualified = starts.filter(({ node }) =>
    label.subarray(firstEdge[node], firstEdge[node + 1]).includes(expected),
  );
  return [...new Set(qualified.map(({ segment }) => segment + labels.all[expected].text))];
}

/**
 * Excludes the edges that no printed path uses: those to a named root, local or weak edges to a node with a stronger
 * path, and unnamed edges to hidden classes or code, which reach the whole program.
 */
function createDirectEdgeFilter(graph: HeapGraph): (edge: number) => boolean {
  const { target, label, edgeStrength } = graph;
  const hasBetterPath = markFromNamedRoots(graph);
  const isNamedRoot = new Uint8Array(graph.count);
  for (const { node } of graph.namedRoots) isNamedRoot[node] = 1;
  return (edge) => {
    if (edgeStrength[edge] >= EdgeStrength.local && edgeStrength[edge] <= EdgeStrength.weak)
      return hasBetterPath[target[edge]] === 0;
    return isNamedRoot[target[edge]] === 0 && (label[edge] !== INNER || edgeStrength[edge] === EdgeStrength.strong);
  };
}

function listNamedStarts({ namedRoots, labels }: HeapGraph): PathStart[] {
  const pathsByNode = new Map([[GC_ROOT, [""]]]);
  for (const { node, label, memberName, parentRoot = GC_ROOT } of namedRoots) {
    const segments = memberName === undefined ? [labels.all[label].text] : [labels.all[label].text, memberName];
    pathsByNode.set(
      node,
      pathsByNode.get(parentRoot)?.flatMap((path) => segments.map((segment) => path + segment)) ?? [],
    );
  }
  return [...pathsByNode].flatMap(([node, paths]) => paths.map((segment) => ({ node, segment })));
}

function* listUnreachableStarts(graph: HeapGraph, checkpoint: Checkpoint): AnalysisTask<PathStart[]> {
  const { traversal, unreachableLabel } = yield* traverseHeap(graph, checkpoint);
  const { count, label } = traversal.buildTree();
  const nodes = traversal.nodes.subarray(0, count).filter((_, ordinal) => label[ordinal] === unreachableLabel);
  return Array.from(nodes, (node) => ({ node, segment: getUnreachableName(graph) }));
}
