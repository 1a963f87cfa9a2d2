import { addSyntheticLabel, GC_ROOT, type HeapGraph } from "../heap-graph.js";
import type { AnalysisTask, Checkpoint } from "../task.js";
import { TraversalPhase } from "./deferred-edges.js";
import { createTraversalPlan } from "./plans.js";
import { ShortestPathTraversal } from "./shortest-path-traversal.js";

export function getUnreachableName({ isPartial }: HeapGraph): string {
  return isPartial ? "(retainer not in the dump)" : "(unreachable)";
}

/** Builds a spanning tree of all nodes, each through its strongest path. */
export function* traverseHeap(
  graph: HeapGraph,
  checkpoint: Checkpoint,
  tracksMergedNodes = false,
): AnalysisTask<{ traversal: ShortestPathTraversal; softBytes: number; unreachableLabel: number }> {
  const traversal = new ShortestPathTraversal(graph, createTraversalPlan("heap"), GC_ROOT, { tracksMergedNodes });
  for (const namedRoot of graph.namedRoots) traversal.addNamedRoot(namedRoot);
  yield* traversal.run(checkpoint);
  const softBytes = yield* traversal.resume(TraversalPhase.soft, checkpoint);
  yield* traversal.resume(TraversalPhase.weak, checkpoint);
  const unreachableLabel = addSyntheticLabel(graph.labels, getUnreachableName(graph));
  traversal.attachUnreached(unreachableLabel);
  return { traversal, softBytes, unreachableLabel };
}
