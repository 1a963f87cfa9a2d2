import { growColumn } from "../../collections/columns.js";
import type { Report } from "../../report/report.js";
import type { Analysis, NodeAnnotations } from "../analyse.js";
import { GC_ROOT, type HeapGraph } from "../heap-graph.js";
import { Labels, ROOT } from "../labels.js";
import type { SpanningTree } from "../spanning-tree.js";
import { runSync } from "../task.js";
import { WasteLog } from "../waste-log.js";
import { findNodesAtPath } from "./paths.js";
import { reportOnNodes } from "./reports.js";

export type PathAnalysis = Analysis & Pick<Report, "bytes" | "path" | "retainedBytes" | "keptBy" | "largest">;

/** Analyses the values at `path` in a live value: their reachable size, their retained size and their retainers. */
export function analysePath(tree: SpanningTree, path: string, annotations: NodeAnnotations): PathAnalysis {
  const graph = convertToHeapGraph(tree, annotations);
  const nodes = runSync(findNodesAtPath(graph, path, [{ node: toNode(0), segment: "" }]));
  // The tree is in memory already, so merging rows would save little and would hide small values from `largest`.
  const options = { checkpoint: () => {}, path, waste: annotations.waste !== undefined, mergesRows: false };
  const { low, high, sampled, ...analysis } = runSync(reportOnNodes(graph, nodes, options));
  return analysis;
}

/** The graph's node 0 is `GC_ROOT`, which corresponds to the root's parent, -1. */
function toNode(ordinal: number): number {
  return ordinal + 1;
}

/** Groups the tree edges and the non-tree edges by their source. All of them are strong. */
function convertToHeapGraph(
  tree: SpanningTree,
  { unseenOrdinals = [], waste = new WasteLog() }: NodeAnnotations,
): HeapGraph {
  const { parent, nonTreeEdges } = tree;
  const count = toNode(tree.count);
  // An edge's id is its target's ordinal for a tree edge, and `tree.count` plus its index for a non-tree edge.
  const edgeIds = new Int32Array(tree.count + nonTreeEdges.count);
  const getSource = (id: number): number => toNode(id < tree.count ? parent[id] : nonTreeEdges.from[id - tree.count]);
  const firstEdge = new Int32Array(count + 1);
  for (let id = 0; id < edgeIds.length; id++) firstEdge[getSource(id)]++;
  for (let node = 0; node < count; node++) firstEdge[node + 1] += firstEdge[node];
  for (let id = edgeIds.length - 1; id >= 0; id--) edgeIds[--firstEdge[getSource(id)]] = id;

  const prependRoot = <Column extends Int32Array | Float64Array>(source: Column, rootValue: number): Column => {
    const column = growColumn(source.subarray(0, tree.count) as Column, count).copyWithin(toNode(0), 0);
    column[GC_ROOT] = rootValue;
    return column as Column;
  };
  return {
    count,
    type: prependRoot(tree.type, tree.types.length),
    selfBytes: prependRoot(tree.selfBytes, 0),
    weight: tree.weight && prependRoot(tree.weight, 1),
    isSampled: !tree.isAllVisited,
    scope: new Uint8Array(count),
    firstEdge,
    target: edgeIds.map((id) => toNode(id < tree.count ? id : nonTreeEdges.to[id - tree.count])),
    label: edgeIds.map((id) =>
      id === 0 ? ROOT : id < tree.count ? tree.label[id] : nonTreeEdges.label[id - tree.count],
    ),
    edgeStrength: new Uint8Array(edgeIds.length),
    ephemeronPartners: new Map(),
    types: [...tree.types, { name: "(roots)", isObject: false }],
    labels: new Labels(tree.labels),
    unseen: unseenOrdinals.map(({ what, count, ordinals }) => ({
      what,
      nodes: Int32Array.from(ordinals, toNode),
      unlocatedCount: count - ordinals.length,
    })),
    isPartial: false,
    namedRoots: [],
    getMemberName: (_owner, edge) =>
      edgeIds[edge] < tree.count
        ? tree.getMemberName(edgeIds[edge])
        : nonTreeEdges.getMemberName?.(edgeIds[edge] - tree.count),
    getSuperclasses: () => [],
    findWaste: () => waste.renumber(toNode),
  };
}
