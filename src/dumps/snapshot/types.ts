import { IntList } from "../../collections/columns.js";
import type { HeapType } from "../../graph/heap-graph.js";
import type { Snapshot } from "./snapshot.js";

/** The classification of a node that determines the labels of its edges and its scope. */
export type NodeRole =
  "object" | "function" | "context" | "nativeContext" | "module" | "shape" | "code" | "root" | "native" | "part";

export interface V8Type extends HeapType {
  readonly role: NodeRole;
}

export interface NodeTypes {
  /** Has capacity for one node more than the snapshot. */
  readonly type: Int32Array;
  readonly types: V8Type[];
}

/** All types have the same hidden class, which keeps the loops over them monomorphic. */
function createType(name: string, role: NodeRole, kind: "object" | "value" | "part"): V8Type {
  const isPart = kind === "part";
  return { name, role, isObject: kind === "object", isClass: !isPart, hasFixedFields: isPart, detail: undefined };
}

const createValueType = (name: string): V8Type => createType(name, "part", "value");
const createObjectType = (name: string, role: NodeRole = "object"): V8Type => createType(name, role, "object");
export const createPartType = (name: string, role: NodeRole = "part"): V8Type => createType(name, role, "part");

const SHAPE: V8Type = createPartType("(hidden class)", "shape");
export const ACCESSOR_PAIR = "(AccessorPair)";
export const CLASS_POSITIONS = "(ClassPositions)";
export const CELL = "(Cell)";
export const PROMISE_REACTION = "(PromiseReaction)";
export const PROPERTY_CELL = "(PropertyCell)";

/** The names of these node kinds are their contents or are not useful, so the kind determines the type. */
const BY_KIND: ReadonlyMap<string, V8Type> = new Map([
  ["string", createValueType("string")],
  ["concatenated string", createValueType("string")],
  ["sliced string", createValueType("string")],
  ["number", createValueType("number")],
  ["bigint", createValueType("bigint")],
  ["symbol", createValueType("symbol")],
  ["regexp", createObjectType("RegExp")],
  ["closure", createObjectType("Function", "function")],
  ["code", createPartType("(code)", "code")],
  ["object shape", SHAPE],
  ["synthetic", createPartType("(roots)", "root")],
]);

const SYSTEM: ReadonlyMap<string, V8Type> = new Map([
  ["Context", createPartType("(closure scope)", "context")],
  ["NativeContext", createPartType("(realm)", "nativeContext")],
  ["SourceTextModule", createPartType("(module)", "module")],
  ["SyntheticModule", createPartType("(module)", "module")],
  ["JSProxy", createObjectType("Proxy", "part")],
  ["JSArrayBufferData", createPartType("(buffer memory)")],
  ["ExternalStringData", createValueType("string")],
  ["PropertyArray", createPartType("(object properties)")],
  ["Map", SHAPE],
  ["DescriptorArray", SHAPE],
  ["TransitionArray", SHAPE],
]);

export function classifyNodes(snapshot: Snapshot): NodeTypes {
  const { count, header, strings, nodes } = snapshot;
  const types: V8Type[] = [];
  const indexes = new Map<string, number>();
  const type = new Int32Array(count + 1);
  const internType = (node: number): number => {
    const kind = snapshot.getKind(node);
    const nodeType = BY_KIND.get(kind) ?? parseTypeName(kind, snapshot.getName(node));
    return indexes.getOrInsertComputed(
      `${nodeType.isClass} ${nodeType.role} ${nodeType.name}`,
      () => types.push(nodeType) - 1,
    );
  };
  /** For each kind, the type index plus 1 for each string index. The last entry covers all further indexes. */
  const cached = header.nodes.kinds.map((kind) => new Int32Array(BY_KIND.has(kind) ? 1 : strings.count + 1));
  for (let node = 0; node < count; node++) {
    const byName = cached[nodes.kind[node]];
    const name = Math.min(nodes.name[node], byName.length - 1);
    byName[name] ||= internType(node) + 1;
    type[node] = byName[name] - 1;
  }
  return { type, types };
}

/** Returns the snapshot's nodes of the selected types, in ascending order. */
export function findNodesByType({ type, types }: NodeTypes, isSelected: (type: V8Type) => boolean): Int32Array {
  const flags = new Uint8Array(types.map((candidate) => Number(isSelected(candidate))));
  const nodes = new IntList();
  const end = flags.includes(1) ? type.length - 1 : 0;
  for (let node = 0; node < end; node++) if (flags[type[node]] === 1) nodes.push(node);
  return nodes.toArray();
}

export function findNodesByRole(nodeTypes: NodeTypes, selected: NodeRole): Int32Array {
  return findNodesByType(nodeTypes, ({ role }) => role === selected);
}

function parseTypeName(kind: string, name: string): V8Type {
  const [first, second = ""] = name.split(" / ");
  if (first === "system") return SYSTEM.get(second.split(" (")[0]) ?? createPartType(`(${second || first})`);
  if (kind === "array") return createPartType(name.startsWith("(object ") ? name : "(table)");
  if (kind === "hidden") return createPartType("(system)");
  if (first === "Node" && kind === "native") return createObjectType(name, "native");
  // Chromium names an element by its whole start tag, and appends the URL to a global object's name.
  if (kind === "native") return createObjectType(name.replace(/^(Detached )?(<[\w-]+).*/s, "$1$2>"), "native");
  return createObjectType(first);
}
