// Prints, for random graphs, `estimate` and the bytes that a heap snapshot of this process shows them to reach.
import { text } from "node:stream/consumers";
import { getHeapSnapshot } from "node:v8";
import { estimate, explain } from "heapweight";
import { createArray } from "../support/values.js";
import { createGraph, factories } from "./random-graph.js";

class Graphs {}

/** The edges that lead to what the program shares. The last is a class's brand, which refers to the class's scope. */
const PROGRAM_EDGES = new Set([
  "map",
  "__proto__",
  "shared",
  "code",
  "feedback_cell",
  "scope_info",
  "initial_map",
  "Box",
]);
const PROGRAM_NAMES =
  /^system \/ (NativeContext|SourceTextModule|AccessorInfo|AccessorPair|Oddball|Hole|Cell|BytecodeWrapper)\b/;

Error.stackTraceLimit = 0;
const names = Object.keys(factories);
const graphs = Object.assign(new Graphs(), [
  ...names.map((name, seed) => createGraph(seed, [name])),
  ...createArray(Number(process.argv[2]), (seed) => createGraph(names.length + seed)),
]);
// The targets of WeakRefs are kept until the end of the job.
await new Promise(setImmediate);
const { snapshot, nodes, edges, strings } = JSON.parse(await text(getHeapSnapshot()));

const { node_fields: nodeFields, edge_fields: edgeFields } = snapshot.meta;
const getField = (node, name) => nodes[node * nodeFields.length + nodeFields.indexOf(name)];
const getName = (node) => strings[getField(node, "name")];
const getKind = (node) => snapshot.meta.node_types[0][getField(node, "type")];
const firstEdges = [0];
for (let node = 0; node < snapshot.node_count; node++) firstEdges.push(firstEdges[node] + getField(node, "edge_count"));

function listEdges(node) {
  return createArray(getField(node, "edge_count"), (index) => {
    const [type, name, target] = createArray(
      3,
      (field) => edges[(firstEdges[node] + index) * edgeFields.length + field],
    );
    const kind = snapshot.meta.edge_types[0][type];
    return {
      kind,
      name: kind === "element" || kind === "hidden" ? name : strings[name],
      target: target / nodeFields.length,
    };
  });
}

const findNodes = (predicate) => createArray(snapshot.node_count, Number).filter(predicate);
const [readOnlyRoots] = findNodes((node) => getName(node) === "(Read-only roots)");
const readOnly = new Set(listEdges(readOnlyRoots).map(({ target }) => target));
const getChild = (node, name) => listEdges(node).find((edge) => edge.name === name)?.target;

function isShared(node) {
  const kind = getKind(node);
  if (readOnly.has(node) || kind === "object shape" || kind === "synthetic" || PROGRAM_NAMES.test(getName(node)))
    return true;
  if (kind === "code") return !/RegExpData/.test(getName(node));
  if (kind === "closure") return getName(getChild(node, "context") ?? node).startsWith("system / NativeContext");
  if (!getName(node).startsWith("system / Context")) return false;
  return listEdges(node).some(({ target }) => getName(target) === "system / SourceTextModule");
}

function computeReachableBytes(root) {
  const reached = new Set([root]);
  let ephemerons = [];
  let bytes = 0;
  for (let size = 0; size < reached.size;) {
    for (const node of reached.values().drop(size)) {
      bytes += getField(node, "self_size");
      const nodeEdges = listEdges(node);
      nodeEdges.forEach(({ kind, name, target }, index) => {
        if (kind === "weak" || kind === "shortcut" || PROGRAM_EDGES.has(name) || isShared(target)) return;
        if (!/^\d+ \/ part of key/.test(name)) reached.add(target);
        // A table lists the key and the value as weak edges just before. The key's own edge is left out.
        else if (nodeEdges[index - 1]?.kind === "weak" && getKind(node) === "array") {
          ephemerons.push({ key: nodeEdges[index - 2].target, target });
        }
      });
    }
    size = reached.size;
    for (const { key, target } of ephemerons) if (reached.has(key)) reached.add(target);
    ephemerons = ephemerons.filter(({ target }) => !reached.has(target));
  }
  return bytes;
}

const [container] = findNodes(
  (node) => getName(node) === "Graphs" && getKind(node) === "object" && getChild(node, 0) !== undefined,
);
const results = Object.values(graphs).map((graph, index) => ({
  name: names[index] ?? `seed ${index}`,
  snapshotBytes: computeReachableBytes(getChild(container, index)),
  estimatedBytes: estimate(graph),
  treeBytes: explain(graph).tree.bytes,
}));
console.log(JSON.stringify(results));
