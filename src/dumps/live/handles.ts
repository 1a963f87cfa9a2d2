import { EdgeStrength, type HeapGraph, NodeScope } from "../../graph/heap-graph.js";
import { NONE, type Snapshot } from "../snapshot/snapshot.js";
import { EdgeKind } from "../snapshot/tables.js";

/** Identifies a value in a snapshot: the handle has a self-reference whose property name is the unique handle id. */
export interface Handle {
  value: unknown;
}

const HANDLE_ID_PREFIX = "heapweight.measure:";

export function createHandle(value: unknown): [handleId: string, handle: Handle] {
  const handleId = HANDLE_ID_PREFIX + crypto.randomUUID();
  // Initializing the field with an object makes it tagged, so a double in it is a heap number with an edge.
  const handle: Handle = { value: {} };
  handle.value = value;
  return [handleId, Object.assign(handle, { [handleId]: handle })];
}

/** Maps each handle id to its value's node. Makes the handles' edges weak, so that no measurement retains another's value. */
export function findHandleTargets(snapshot: Snapshot, graph: HeapGraph): Map<string, number> {
  const { count, firstEdge, target, edgeStrength, scope, type, types } = graph;
  const values = new Map<string, number>();
  for (let node = 0; node < count; node++) {
    for (let edge = firstEdge[node]; edge < firstEdge[node + 1]; edge++) {
      if (target[edge] !== node || snapshot.edges.kind[edge] !== EdgeKind.property) continue;
      const handleId = snapshot.getEdgeName(edge);
      if (!handleId.startsWith(HANDLE_ID_PREFIX)) continue;
      edgeStrength.fill(EdgeStrength.weak, firstEdge[node], firstEdge[node + 1]);
      const value = snapshot.findProperty(node, "value");
      const isConstant = value === NONE || (scope[value] === NodeScope.program && !types[type[value]].isObject);
      if (!isConstant) values.set(handleId, value);
    }
  }
  return values;
}
