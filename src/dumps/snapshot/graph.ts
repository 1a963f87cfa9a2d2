import { addSyntheticLabel, EdgeStrength, type HeapGraph, type NamedRoot, NodeScope } from "../../graph/heap-graph.js";
import { Labels } from "../../graph/labels.js";
import { getMemberName } from "./collections.js";
import { nameDetachedNodes, nameFunctions, namePrototypes } from "./details.js";
import { classifyEdges } from "./edges.js";
import { collectFunctions } from "./functions.js";
import { findNamedRoots } from "./named-roots.js";
import { createSuperclassFinder } from "./prototypes.js";
import { findRootLists } from "./roots.js";
import { classifyScopes } from "./scopes.js";
import type { Snapshot } from "./snapshot.js";
import { classifyNodes, createPartType, type NodeTypes } from "./types.js";
import { findUnsizedNodes } from "./unsized.js";
import { findWaste } from "./waste/waste.js";

export function buildHeapGraph(snapshot: Snapshot): HeapGraph {
  const labels = new Labels();
  const nodeTypes = classifyNodes(snapshot);
  const edges = classifyEdges(snapshot, nodeTypes, labels);
  const functions = collectFunctions(snapshot, nodeTypes);
  const scope = classifyScopes(snapshot, nodeTypes, functions);
  const roots = findRootLists(snapshot);
  for (const constant of roots.constants) scope[constant] = NodeScope.program;
  const { firstEdge } = snapshot.nodes;
  for (const list of roots.weakLists) edges.edgeStrength.fill(EdgeStrength.weak, firstEdge[list], firstEdge[list + 1]);
  nameDetachedNodes(snapshot, nodeTypes);
  nameFunctions(snapshot, nodeTypes, functions);
  namePrototypes(snapshot, nodeTypes, functions);
  const namedRoots = findNamedRoots({ snapshot, nodeTypes, functions, labels, label: edges.label });
  const native = addExtraNativeNode(snapshot, nodeTypes, labels);
  const graph: HeapGraph = {
    type: nodeTypes.type,
    types: nodeTypes.types,
    ...edges,
    count: snapshot.count + native.length,
    selfBytes: snapshot.nodes.selfBytes,
    scope,
    firstEdge,
    target: snapshot.edges.target,
    labels,
    unseen: findUnsizedNodes(snapshot, nodeTypes, roots.externalStrings),
    isPartial: snapshot.isPartial,
    namedRoots: [...namedRoots, ...native],
    getMemberName: (_owner, edge) => getMemberName(snapshot, edges.label[edge], edge),
    getSuperclasses: createSuperclassFinder(snapshot),
    findWaste: () => findWaste(snapshot, graph),
  };
  return graph;
}

/** Appends a node for the header's `extra_native_bytes`, which no node of the snapshot represents. */
function addExtraNativeNode(
  { header, nodes, count }: Snapshot,
  { type, types }: NodeTypes,
  labels: Labels,
): NamedRoot[] {
  if (header.extraNativeBytes === 0) return [];
  nodes.selfBytes[count] = header.extraNativeBytes;
  nodes.firstEdge[count + 1] = nodes.firstEdge[count];
  type[count] = types.push(createPartType("(native memory)")) - 1;
  return [{ node: count, label: addSyntheticLabel(labels, "(other native memory)") }];
}
