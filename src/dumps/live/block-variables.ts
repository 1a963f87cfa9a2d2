// V8 names the variables of a function's or a module's scope, but not those of a block. Vitest wraps every module in one.
import { createLabelInterner, type HeapGraph } from "../../graph/heap-graph.js";
import type { Snapshot } from "../snapshot/snapshot.js";
import { EdgeKind } from "../snapshot/tables.js";

export interface ParsedHeap {
  readonly snapshot: Snapshot;
  readonly graph: HeapGraph;
}

interface BlockVariable {
  readonly edge: number;
  /** Identifies the block in every snapshot. */
  readonly blockKey: string;
  /** The names that the variable may have. */
  readonly candidates: readonly string[];
}

const CONTEXT_TYPE = "(closure scope)";
/** The slots of a `Context` before its variables: map, length, scope_info and previous. */
const HEADER_SLOTS = 4;
const SLOT_BYTES = 8;

/** Labels the edges to block variables, except in a block whose labels would differ between the `heaps`. */
export function labelBlockVariables(heaps: readonly ParsedHeap[]): void {
  const variablesByHeap = heaps.map(findBlockVariables);
  const getLabelKey = ({ blockKey, candidates }: BlockVariable): string => `${blockKey} ${candidates}`;
  const labelKeysByHeap = variablesByHeap.map((variables) => new Set(variables.map(getLabelKey)));
  const isInEveryHeap = (variable: BlockVariable): boolean =>
    labelKeysByHeap.every((keys) => keys.has(getLabelKey(variable)));
  const isStable = (variables: BlockVariable[]): boolean =>
    variables.every(isInEveryHeap) || variables.every(({ candidates }) => candidates.length === 1);
  const blocks = Map.groupBy(variablesByHeap.flat(), ({ blockKey }) => blockKey);
  const unstableBlocks = new Set(blocks.keys().filter((key) => !isStable(blocks.get(key) ?? [])));
  heaps.forEach(({ graph }, index) => {
    const getLabel = createLabelInterner(graph.labels);
    for (const { edge, blockKey, candidates } of variablesByHeap[index]) {
      if (unstableBlocks.has(blockKey)) continue;
      graph.label[edge] =
        candidates.length > 1 ? getLabel(`(${candidates.join(" or ")})`) : graph.labels.internField(candidates[0]);
    }
  });
}

/**
 * A block's `ScopeInfo` lists its names in slot order. Its `Context` has numbered hidden edges in the same order, but a
 * slot with a small integer gets no number, so an edge's slot is its number plus the unknown count of those before it.
 */
function findBlockVariables({ snapshot, graph }: ParsedHeap): BlockVariable[] {
  const { name: edgeNumber, kind, target } = snapshot.edges;
  const variables: BlockVariable[] = [];
  for (let node = 0; node < snapshot.count; node++) {
    if (graph.types[graph.type[node]].name !== CONTEXT_TYPE) continue;
    const edges = [...snapshot.iterateEdges(node)].filter((edge) => kind[edge] === EdgeKind.other);
    if (edges.length === 0) continue;
    const names = [...snapshot.getChildren(snapshot.findChild(node, "scope_info"))]
      .filter((child) => snapshot.getKind(child) === "string")
      .map((child) => snapshot.getName(child));
    if (names.length !== graph.selfBytes[node] / SLOT_BYTES - HEADER_SLOTS) continue;
    const maxSkipped = names.length - 1 - edgeNumber[edges[edges.length - 1]];
    // A function that has the name of a variable is assumed to be in it, which fixes the count at its edge.
    const knownSkipped = edges.map((edge) =>
      snapshot.getKind(target[edge]) === "closure"
        ? names.slice(edgeNumber[edge], edgeNumber[edge] + maxSkipped + 1).indexOf(snapshot.getName(target[edge]))
        : -1,
    );
    const blockKey = names.join();
    edges.forEach((edge, index) => {
      const min = Math.max(0, ...knownSkipped.slice(0, index + 1));
      const max = Math.max(min, knownSkipped.slice(index).find((count) => count >= 0) ?? maxSkipped);
      variables.push({ edge, blockKey, candidates: names.slice(edgeNumber[edge] + min, edgeNumber[edge] + max + 1) });
    });
  }
  return variables;
}
