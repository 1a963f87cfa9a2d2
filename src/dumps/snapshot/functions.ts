import { shortenScriptUrls } from "../../naming/function-names.js";
import { NONE, type Snapshot } from "./snapshot.js";
import { EdgeKind } from "./tables.js";
import { findNodesByRole, type NodeTypes } from "./types.js";

/** All functions in columns, with the references that several classifiers need. A missing one is `NONE`. */
export interface FunctionTable {
  readonly nodes: Int32Array;
  /** The target of a bound function, or else the function itself. */
  readonly called: Int32Array;
  /** The script of `called`. */
  readonly script: Int32Array;
  readonly context: Int32Array;
  /** The `prototype` property. */
  readonly prototype: Int32Array;
  /** Returns the shortest unique suffix of a script's path, or an empty string for code that has no file. */
  getFileName(script: number): string;
}

export function collectFunctions(snapshot: Snapshot, nodeTypes: NodeTypes): FunctionTable {
  const nodes = findNodesByRole(nodeTypes, "function");
  const called = fillMissing(snapshot.findChildren(nodes, "bound_function"), nodes);
  const script = findScripts(snapshot, called);
  const getUrl = (node: number): string => snapshot.getName(node).replace(/^system \/ Script( \/ )?/, "");
  const scripts = [...new Set(script)].filter((node) => node !== NONE);
  const namesByUrl = shortenScriptUrls(scripts.map(getUrl));
  const fileNames = new Map(scripts.map((node) => [node, namesByUrl.get(getUrl(node))]));
  return {
    nodes,
    called,
    script,
    context: snapshot.findChildren(nodes, "context"),
    prototype: snapshot.findChildren(nodes, "prototype", EdgeKind.property),
    getFileName: (node) => fileNames.get(node) ?? "",
  };
}

export function findScripts(snapshot: Snapshot, functions: Int32Array): Int32Array {
  const shared = snapshot.findChildren(functions, "shared");
  return fillMissing(snapshot.findChildren(shared, "script"), snapshot.findChildren(shared, "script_or_debug_info"));
}

function fillMissing(nodes: Int32Array, others: Int32Array): Int32Array {
  return nodes.map((node, index) => (node === NONE ? others[index] : node));
}
