// Identifies the nodes that the whole program shares.
import { GC_ROOT, NodeScope } from "../../graph/heap-graph.js";
import type { FunctionTable } from "./functions.js";
import { NONE, type Snapshot } from "./snapshot.js";
import { EdgeKind } from "./tables.js";
import { CLASS_POSITIONS, findNodesByRole, findNodesByType, type NodeRole, type NodeTypes } from "./types.js";

const SCOPE_BY_ROLE: Partial<Record<NodeRole, number>> = {
  code: NodeScope.program,
  root: NodeScope.program,
  module: NodeScope.program,
  nativeContext: NodeScope.program,
  shape: NodeScope.ifOwned,
  // Embedder objects reach the whole document or environment.
  native: NodeScope.ifOwned,
};
const OWN_TAG = "<symbol Symbol.toStringTag>";
/** Namespaces and module registries. Any listed property distinguishes one from a user's class of that name. */
const HOST_OBJECTS: ReadonlyMap<string, readonly string[]> = new Map<string, readonly string[]>([
  ...["console", "Math", "Reflect", "Atomics", "Intl", "WebAssembly"].map((name) => [name, [OWN_TAG]] as const),
  ["process", ["execPath"]],
  ["Module", [OWN_TAG, "paths"]],
  ["ModuleJob", ["modulePromise"]],
  ["ModuleLoader", ["loadCache"]],
]);

export function classifyScopes(snapshot: Snapshot, nodeTypes: NodeTypes, functions: FunctionTable): Uint8Array {
  const { type, types } = nodeTypes;
  const scopeByType = Uint8Array.from(types, ({ role }) => SCOPE_BY_ROLE[role] ?? NodeScope.data);
  const scope = new Uint8Array(type.length);
  for (let node = 0; node < type.length; node++) scope[node] = scopeByType[type[node]];
  const getRole = (node: number): NodeRole | undefined => (node === NONE ? undefined : types[type[node]].role);
  const markShared = (node: number): void => {
    if (node !== NONE) scope[node] = NodeScope.program;
  };

  for (const node of findNodesByType(nodeTypes, ({ name }) => HOST_OBJECTS.has(name))) {
    if (HOST_OBJECTS.get(types[type[node]].name)?.some((name) => snapshot.findProperty(node, name) !== NONE))
      markShared(node);
  }
  const { nodes, context, script, prototype } = functions;
  nodes.forEach((closure, index) => {
    const isBuiltIn = script[index] === NONE && getRole(context[index]) === "nativeContext";
    if (!isBuiltIn && (prototype[index] === NONE || !isClass(snapshot, nodeTypes, closure, prototype[index]))) return;
    markShared(closure);
    markShared(prototype[index]);
  });
  const contexts = findNodesByRole(nodeTypes, "context");
  const extensions = snapshot.findChildren(contexts, "extension");
  snapshot.findChildren(contexts, "previous").forEach((previous, index) => {
    if (getRole(extensions[index]) === "module") markShared(contexts[index]);
    // The scope of a script or CommonJS module is indistinguishable from that of an outermost function.
    else if (getRole(previous) === "nativeContext") scope[contexts[index]] ||= NodeScope.ifOwned;
  });
  for (const realm of findNodesByRole(nodeTypes, "nativeContext")) {
    // The built-ins and the global object.
    for (const child of snapshot.getChildren(realm)) if (getRole(child) === "object") markShared(child);
  }
  scope[GC_ROOT] = NodeScope.program;
  return scope;
}

function isClass(snapshot: Snapshot, { type, types }: NodeTypes, closure: number, prototype: number): boolean {
  const { nodes, edges, edgeNames } = snapshot;
  const defaultNames = [edgeNames.getNameId("constructor"), edgeNames.getNameId("__proto__")];
  // A pre-ES2015 constructor is identified by the methods on its prototype.
  for (let edge = nodes.firstEdge[prototype]; edge < nodes.firstEdge[prototype + 1]; edge++) {
    if (edges.kind[edge] === EdgeKind.property && !defaultNames.includes(edgeNames.nameIds[edges.name[edge]]))
      return true;
  }
  return snapshot.getChildren(closure).some((child) => types[type[child]].name === CLASS_POSITIONS);
}
