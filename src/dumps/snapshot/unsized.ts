// Memory outside the heap whose size V8 leaves out of a snapshot.
import type { UnseenNodes } from "../../graph/heap-graph.js";
import type { Snapshot } from "./snapshot.js";
import { findNodesByRole, findNodesByType, type NodeTypes } from "./types.js";

const EXTERNAL_STRING_BYTES = 32;

export function findUnsizedNodes(snapshot: Snapshot, nodeTypes: NodeTypes, externalStrings: number[]): UnseenNodes[] {
  const findInstances = (className: string): Int32Array => findNodesByType(nodeTypes, ({ name }) => name === className);
  const hasChild = (node: number, name: RegExp): boolean =>
    snapshot.getChildren(node).some((child) => name.test(snapshot.getName(child)));
  // V8 reports the bytes under the ArrayBuffer, which it creates when `buffer` is read and discards in `grow`.
  // The Foreign, which points to the native allocation, distinguishes the class from a user's `Memory`.
  const wasmMemories = findInstances("Memory").filter(
    (node) => hasChild(node, /^system \/ Foreign$/) && !hasChild(node, /^(Shared)?ArrayBuffer$/),
  );
  const growableBuffers = findInstances("SharedArrayBuffer").filter(
    (node) => snapshot.nodes.selfBytes[snapshot.findChild(node, "backing_store")] === 0,
  );
  return [
    { what: "characters of external strings", nodes: findUnsizedStrings(snapshot, nodeTypes, externalStrings) },
    { what: "bytes of a WebAssembly.Memory whose buffer property was not read", nodes: wasmMemories },
    { what: "bytes of a growable SharedArrayBuffer", nodes: growableBuffers },
  ];
}

/** Up to Node 22, an external string has the size of its header. */
function findUnsizedStrings(snapshot: Snapshot, nodeTypes: NodeTypes, strings: number[]): Int32Array {
  const unsized = new Set(
    strings.filter(
      (node) =>
        snapshot.nodes.selfBytes[node] <= EXTERNAL_STRING_BYTES &&
        !snapshot.getChildren(node).some((child) => snapshot.getKind(child) === "native"),
    ),
  );
  // The sources of Node's built-in modules are part of its executable.
  for (const source of snapshot.findChildren(findNodesByRole(nodeTypes, "code"), "source")) unsized.delete(source);
  return Int32Array.from(unsized);
}
