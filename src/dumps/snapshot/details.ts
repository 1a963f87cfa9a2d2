// Type details that distinguish nodes of one class: function names, timer callbacks and DOM detachment.
import { IntList } from "../../collections/columns.js";
import { IntTupleMap } from "../../collections/int-tuple-map.js";
import { formatFunctionDetail } from "../../naming/function-names.js";
import type { FunctionTable } from "./functions.js";
import { NONE, type Snapshot } from "./snapshot.js";
import { EdgeKind } from "./tables.js";
import { findNodesByType, type NodeTypes, type V8Type } from "./types.js";

/** Node's timer classes, with the property that references the callback. */
const CALLBACKS: ReadonlyMap<string, string> = new Map([
  ["Timeout", "_onTimeout"],
  ["Immediate", "_onImmediate"],
]);
const [ATTACHED, DETACHED] = [1, 2];

/** Gives functions and timers one type per source location. */
export function nameFunctions(snapshot: Snapshot, nodeTypes: NodeTypes, functions: FunctionTable): void {
  const { type, types } = nodeTypes;
  const { nodes, called, script, getFileName } = functions;
  const getVariant = createVariantFactory(types);
  const typeByLocation = new IntTupleMap(called.length);
  called.forEach((node, index) => {
    const [name, line, column] = [snapshot.nodes.name[node], snapshot.getLine(node), snapshot.getColumn(node)];
    let variant = typeByLocation.get(name, script[index], line, column);
    if (variant === 0) {
      const detail = formatFunctionDetail(snapshot.getName(node), getFileName(script[index]), line, column);
      variant = typeByLocation.add(name, script[index], line, column, getVariant(type[nodes[index]], { detail }));
    }
    type[nodes[index]] = variant;
  });
  for (const timer of findNodesByType(nodeTypes, ({ name }) => CALLBACKS.has(name))) {
    const callback = snapshot.findProperty(timer, CALLBACKS.get(types[type[timer]].name) as string);
    const detail = callback === NONE ? undefined : types[type[callback]].detail;
    if (detail) type[timer] = getVariant(type[timer], { detail });
  }
}

/** V8 names a prototype after the class that it extends, as if it were an instance of that. */
export function namePrototypes(
  snapshot: Snapshot,
  { type, types }: NodeTypes,
  { nodes, prototype }: FunctionTable,
): void {
  const getVariant = createVariantFactory(types);
  const change = { name: "(prototype)", isClass: false, hasFixedFields: true, detail: undefined };
  snapshot.findChildren(prototype, "constructor", EdgeKind.property).forEach((owner, index) => {
    if (owner === nodes[index]) type[prototype[index]] = getVariant(type[prototype[index]], change);
  });
}

/** Chromium marks only the DOM nodes that have a JavaScript wrapper. Their state propagates to the others. */
export function nameDetachedNodes(snapshot: Snapshot, { type, types }: NodeTypes): void {
  const { detachedness } = snapshot.nodes;
  // Node uses the same flag for its weakly referenced native objects.
  const isDom = (node: number): boolean =>
    types[type[node]].role === "native" && !types[type[node]].name.startsWith("Node / ");
  const getVariant = createVariantFactory(types);
  for (const state of [ATTACHED, DETACHED]) {
    const workList = new IntList();
    for (let node = detachedness.indexOf(state); node >= 0; node = detachedness.indexOf(state, node + 1)) {
      if (isDom(node)) workList.push(node);
    }
    for (let index = 0; index < workList.length; index++) {
      const node = workList.items[index];
      const { name } = types[type[node]];
      if (state === DETACHED && !name.startsWith("Detached "))
        type[node] = getVariant(type[node], { name: `Detached ${name}` });
      for (const edge of snapshot.iterateEdges(node)) {
        const next = snapshot.edges.target[edge];
        if (detachedness[next] !== 0 || !isDom(next) || snapshot.edges.kind[edge] === EdgeKind.weak) continue;
        detachedness[next] = state;
        workList.push(next);
      }
    }
  }
}

/** Returns a function that adds a type which differs from an existing one in its name or detail, once for each change. */
function createVariantFactory(types: V8Type[]): (type: number, change: Partial<V8Type>) => number {
  const indexes = new Map<string, number>();
  return (type, change) =>
    indexes.getOrInsertComputed(
      `${type} ${change.name ?? change.detail}`,
      () => types.push({ ...types[type], ...change }) - 1,
    );
}
