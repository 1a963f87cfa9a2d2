import { IntList } from "../../collections/columns.js";
import { GC_ROOT } from "../../graph/heap-graph.js";
import { ELEMENT, INNER } from "../../graph/labels.js";
import { CHECKPOINT_INTERVAL, type Checkpoint } from "../../graph/task.js";
import { ARRAY_LABELS, isCollectionNode } from "./collections.js";
import { CLASS_LAYOUT, type ClassLayout } from "./records/classes.js";
import type { HprofObjectTable } from "./records/objects.js";

/** Resolves addresses to nodes. Returns the source node of each reference to an object that is not in the dump. */
export async function linkReferences(
  objects: HprofObjectTable,
  layouts: readonly ClassLayout[],
  checkpoint: Checkpoint,
): Promise<Int32Array> {
  const edgeCount = objects.references.count;
  const isInternalNode = Uint8Array.from(layouts, ({ classChain }) =>
    Number(classChain.some(({ name }) => isCollectionNode(name))),
  );
  const danglingEdges = new IntList();
  for (let first = 0; first < edgeCount; first += CHECKPOINT_INTERVAL) {
    const end = Math.min(first + CHECKPOINT_INTERVAL, edgeCount);
    linkRange(objects, isInternalNode, first, end, danglingEdges);
    await checkpoint("linking", end, edgeCount);
  }
  labelTables(objects, layouts);
  let owner = 0;
  const dangling = danglingEdges.toArray().map((edge) => {
    while (objects.firstEdge[owner + 1] <= edge) owner++;
    return owner;
  });
  // Roots and classes always reference some VM-internal objects, which are not part of the program's heap.
  return dangling.filter((node) => objects.layout[node] > CLASS_LAYOUT);
}

function linkRange(
  objects: HprofObjectTable,
  isInternalNode: Uint8Array,
  first: number,
  end: number,
  dangling: IntList,
): void {
  const { references, layout, index } = objects;
  const { target, label } = references;
  for (let edge = first; edge < end; edge++) {
    const high = references.getHigh(edge);
    const low = references.getLow(edge);
    if ((high | low) === 0) continue;
    const node = index.findNodeByHalves(high, low);
    target[edge] = node;
    if (node === GC_ROOT) dangling.push(edge);
    else if (label[edge] === ELEMENT && isInternalNode[layout[node]] === 1) label[edge] = INNER;
  }
}

function labelTables(
  { trackedNodes, layout, firstEdge, references }: HprofObjectTable,
  layouts: readonly ClassLayout[],
): void {
  const { target, label } = references;
  const labelsByLayout = layouts.map(({ name }) => ARRAY_LABELS.get(name));
  for (const owner of trackedNodes.toArray()) {
    const labels = labelsByLayout[layout[owner]];
    if (labels === undefined) continue;
    for (let edge = firstEdge[owner]; edge < firstEdge[owner + 1]; edge++) {
      if (label[edge] !== INNER) continue;
      const [first, end] = [firstEdge[target[edge]], firstEdge[target[edge] + 1]];
      for (let slot = first; slot < end; slot++)
        if (label[slot] === ELEMENT) label[slot] = labels[(slot - first) % labels.length];
    }
  }
}
