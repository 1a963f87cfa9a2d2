import type { Report } from "../../report/report.js";
import { analyseTree, computeDominatorTree, type DominatorTree } from "../analyse.js";
import { GC_ROOT, type HeapGraph, retryWithNames } from "../heap-graph.js";
import { ELEMENT, INNER } from "../labels.js";
import { formatPath } from "../path.js";
import type { SpanningTree } from "../spanning-tree.js";
import { type AnalysisTask, type Checkpoint, waitFor } from "../task.js";
import { TraversalPhase } from "../traversal/deferred-edges.js";
import { createTraversalPlan } from "../traversal/plans.js";
import { computeRetention, Reachability } from "../traversal/retention.js";
import { ShortestPathTraversal } from "../traversal/shortest-path-traversal.js";
import { getUnreachableName, traverseHeap } from "../traversal/traverse-heap.js";
import { findLargest } from "./largest.js";
import { findRetainingPaths } from "./retaining-paths.js";

export type UntimedReport = Omit<Report, "elapsedMs">;

export interface ReportOptions {
  readonly checkpoint: Checkpoint;
  readonly waste?: boolean | undefined;
  /** The path by which the nodes were selected. */
  readonly path?: string | undefined;
  /** Whether the small rows of large collections are merged during the traversal. Default: true. */
  readonly mergesRows?: boolean;
}

const MAX_UNSEEN_PATHS = 3;

/** Reports on every object in the graph, under its dominator. */
export function* reportOnHeap(graph: HeapGraph, options: ReportOptions): AnalysisTask<UntimedReport> {
  const { checkpoint, waste } = options;
  const { traversal, softBytes } = yield* traverseHeap(graph, checkpoint, waste);
  const tree = traversal.buildTree();
  yield checkpoint("analysing", 0, tree.count);
  const dominatorTree = computeDominatorTree(tree);
  yield* retryWithNames(graph, () => requestOutlierNames(tree, dominatorTree));
  return {
    ...(yield* buildReport(graph, traversal, tree, dominatorTree, options)),
    ...(softBytes > 0 && { softBytes }),
  };
}

/** Reports on the reachable size, the retained size and the retainers of `nodes`. */
export function* reportOnNodes(
  graph: HeapGraph,
  nodes: Int32Array,
  options: ReportOptions,
): AnalysisTask<UntimedReport & { retainedBytes: number }> {
  const { checkpoint, waste, path, mergesRows } = options;
  const { reachability, retainedBytes } = computeRetention(graph, nodes);
  const retainerTraversal = yield* traverseRetainers(graph, reachability, nodes.length, options);
  const retainerTree = retainerTraversal.buildTree();
  const { nodes: retainerNodes } = retainerTraversal;
  const isSelected = (ordinal: number): boolean => reachability[retainerNodes[ordinal]] === Reachability.selected;
  const countReferences = (ordinal: number): number =>
    graph.firstEdge[retainerNodes[ordinal] + 1] - graph.firstEdge[retainerNodes[ordinal]];
  const keptBy = findRetainingPaths(
    { tree: retainerTree, isSelected, countReferences },
    path === undefined ? "shortest" : "all",
  );

  const isOne = nodes.length === 1;
  const pathLabel = path === undefined ? undefined : graph.labels.all.push({ text: path, role: "field" }) - 1;
  const traversalOptions = { tracksMergedNodes: waste, mergesRows, rootLabel: isOne ? pathLabel : undefined };
  const reachableTraversal = new ShortestPathTraversal(
    graph,
    createTraversalPlan("value", reachability),
    isOne ? nodes[0] : GC_ROOT,
    traversalOptions,
  );
  reachableTraversal.start(nodes, pathLabel ?? ELEMENT);
  yield* reachableTraversal.run(checkpoint);
  const tree = reachableTraversal.buildTree();
  yield checkpoint("analysing", 0, tree.count);
  const dominatorTree = computeDominatorTree(tree);
  const formatNodePath = (node: number): string =>
    retainerTraversal.getOrdinal(node) < 0
      ? getUnreachableName(graph)
      : formatPath(retainerTree, retainerTraversal.getOrdinal(node));
  const largest =
    nodes.length > 1 ? findLargest(tree, reachableTraversal.nodes, dominatorTree.dominator, reachability) : undefined;
  const named = yield* retryWithNames(graph, () => {
    requestOutlierNames(tree, dominatorTree);
    return {
      keptBy: keptBy(),
      ...(largest && { largest: largest.map(({ node, ...rest }) => ({ path: formatNodePath(node), ...rest })) }),
    };
  });
  const report = yield* buildReport(graph, reachableTraversal, tree, dominatorTree, options, reachability);
  const softBytes = yield* reachableTraversal.resume(TraversalPhase.soft, () => {});
  if (path !== undefined) {
    // The root of several values is synthetic, so it takes their path and their count.
    // A thread's path also selects its stack, which is not another value.
    const parts = new Set(graph.namedRoots.filter(({ label }) => label === INNER).map(({ node }) => node));
    const count = nodes.reduce((sum, node) => sum + (parts.has(node) ? 0 : (graph.weight?.[node] ?? 1)), 0);
    Object.assign(report.tree, { path, name: path, count: Math.round(count) });
  }
  return {
    ...report,
    ...(path !== undefined && { path }),
    retainedBytes,
    ...named,
    ...(softBytes > 0 && { softBytes }),
  };
}

function* traverseRetainers(
  graph: HeapGraph,
  reachability: Uint8Array,
  selectedCount: number,
  { checkpoint, mergesRows }: ReportOptions,
): AnalysisTask<ShortestPathTraversal> {
  const traversal = new ShortestPathTraversal(graph, createTraversalPlan("retainers", reachability), GC_ROOT, {
    mergesRows,
  });
  for (const namedRoot of graph.namedRoots) {
    const state = reachability[namedRoot.node];
    if (state === Reachability.survives || state === Reachability.selected) traversal.addNamedRoot(namedRoot);
  }
  yield* traversal.run(checkpoint);
  yield* traversal.expandSelected(selectedCount, checkpoint);
  return traversal;
}

/** Requests the name of each outlier, so that `retryWithNames` reads the missing ones before the analysis. */
function requestOutlierNames(tree: SpanningTree, { outliers }: DominatorTree): void {
  for (const ordinal of outliers) tree.getMemberName(ordinal);
}

function* buildReport(
  graph: HeapGraph,
  traversal: ShortestPathTraversal,
  tree: SpanningTree,
  dominatorTree: DominatorTree,
  { checkpoint, waste }: ReportOptions,
  reachability?: Uint8Array,
): AnalysisTask<UntimedReport> {
  const getOrdinal = (node: number): number => traversal.getOrdinal(node);
  const unseenOrdinals = graph.unseen.flatMap(({ what, nodes, unlocatedCount = 0 }) => {
    const ordinals = nodes.map(getOrdinal).filter((ordinal) => ordinal >= 0);
    const count = ordinals.length + unlocatedCount;
    return count > 0 ? { what, count, ordinals: [...ordinals.subarray(0, MAX_UNSEEN_PATHS)] } : [];
  });
  const log = waste ? (yield* waitFor(graph.findWaste())).renumber(getOrdinal) : undefined;
  const nativeBytes = new Map<number, number>();
  for (const [node, bytes] of graph.nativeBytes ?? []) {
    if (getOrdinal(node) >= 0 && reachability?.[node] !== Reachability.survives)
      nativeBytes.set(getOrdinal(node), bytes);
  }
  const analysis = analyseTree(tree, { unseenOrdinals, nativeBytes, waste: log }, dominatorTree);
  yield checkpoint("analysing", tree.count, tree.count);
  const { bytes } = analysis.tree;
  const source = { ...(graph.vm && { vm: graph.vm }), ...(graph.isPartial && { partial: true }) };
  return {
    bytes,
    low: bytes,
    high: unseenOrdinals.length > 0 ? Number.POSITIVE_INFINITY : bytes,
    sampled: false,
    ...analysis,
    ...source,
  };
}
