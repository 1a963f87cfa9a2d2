import { createLabelInterner, EdgeStrength } from "../../graph/heap-graph.js";
import { INNER, type Labels } from "../../graph/labels.js";
import { type ClassTable, getSimpleName, ROOT_LAYOUT, SOFT_REFERENCE } from "./records/classes.js";
import type { HprofObjectTable } from "./records/objects.js";
import type { HprofRootTable, StackFrame } from "./records/roots.js";

export interface ThreadNodes {
  readonly thread: number;
  /** A synthetic node with an edge to each local variable, labelled with its method. */
  readonly stack: number;
}

export interface RootList {
  readonly threads: readonly ThreadNodes[];
  /** Edges whose targets are nodes instead of addresses. They are set after linking. */
  readonly directEdges: readonly (readonly [edge: number, node: number])[];
}

/** HotSpot omits the instance fields of `Class` objects, so nothing in a dump references these objects. */
export const CLASS_RETAINED_TYPES: ReadonlyMap<string, string> = new Map([
  ["java.lang.ClassValue$ClassValueMap", "(ClassValues of classes)"],
  ["java.lang.Class$ReflectionData", "(reflection caches of classes)"],
  ["java.lang.Class$AnnotationData", "(annotations of classes)"],
  ["sun.reflect.generics.repository.ClassRepository", "(generic types of classes)"],
]);

/** The roots are known only at the end of the file, so `GC_ROOT` has one edge, to a last node that lists them. */
export function addRootList(
  objects: HprofObjectTable,
  classes: ClassTable,
  roots: HprofRootTable,
  labels: Labels,
): RootList {
  const { references, index } = objects;
  const getLabel = createLabelInterner(labels);

  const threads = Array.from(roots.threads.values(), (thread): ThreadNodes => {
    const stack = objects.addUnaddressed(ROOT_LAYOUT, 0);
    // An object in several frames is labelled with the outermost, which is the most stable between dumps.
    for (const local of thread.locals.sort((a, b) => b.frame - a.frame)) {
      const method = formatMethod(roots.getFrame(thread, local), classes);
      references.addAddress(local.address, getLabel(method), EdgeStrength.local);
    }
    return { thread: index.findNode(thread.address), stack };
  });

  const directEdges: [number, number][] = [[0, objects.addUnaddressed(ROOT_LAYOUT, 0)]];
  const addEdge = (node: number, label: number, edgeStrength: number): void => {
    directEdges.push([references.count, node]);
    references.addAddress(0, label, edgeStrength);
  };
  for (const { thread, stack } of threads) {
    addEdge(thread, getLabel("(threads)"), EdgeStrength.local);
    addEdge(stack, INNER, EdgeStrength.secondary);
  }
  for (const [kind, addresses] of roots.others) {
    for (const address of addresses) references.addAddress(address, getLabel(kind), EdgeStrength.local);
  }
  // Any other class lives as long as its loader, but a dump lacks some references from loaders to classes.
  for (const loaded of classes.byId.values())
    addEdge(loaded.node, INNER, classes.isPermanent(loaded) ? EdgeStrength.secondary : EdgeStrength.weak);
  for (const [node, kind] of findClassRetainedNodes(objects, classes))
    addEdge(node, getLabel(kind), EdgeStrength.local);
  objects.close();
  return { threads, directEdges };
}

/** Returns each instance of `CLASS_RETAINED_TYPES`, or the soft reference through which its class retains it. */
function findClassRetainedNodes(
  { trackedNodes, layout, firstEdge, references, index }: HprofObjectTable,
  { layouts }: ClassTable,
): [node: number, kind: string][] {
  const kinds = layouts.map(({ name }) => CLASS_RETAINED_TYPES.get(name));
  const isSoft = layouts.map(({ name }) => name === SOFT_REFERENCE);
  const retained = new Map<number, [number, string]>();
  for (const node of trackedNodes.toArray()) {
    const kind = kinds[layout[node]];
    if (kind !== undefined && !retained.has(node)) retained.set(node, [node, kind]);
    if (!isSoft[layout[node]]) continue;
    for (let edge = firstEdge[node]; edge < firstEdge[node + 1]; edge++) {
      const referent = index.findNodeByHalves(references.getHigh(edge), references.getLow(edge));
      const referentKind = kinds[layout[referent]];
      if (referentKind !== undefined) retained.set(referent, [node, referentKind]);
    }
  }
  return [...retained.values()];
}

function formatMethod(frame: StackFrame | undefined, classes: ClassTable): string {
  const method = classes.symbols.get(frame?.methodNameId);
  if (frame === undefined || method === undefined) return "(local variables)";
  return `${getSimpleName(classes.getNameBySerial(frame.classSerial))}.${method}()`;
}
