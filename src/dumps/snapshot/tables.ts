import { growColumn } from "../../collections/columns.js";
import type { StreamWindow } from "../input/stream-window.js";
import { EDGE_FIELDS, NODE_FIELDS, type SnapshotHeader, type TableHeader } from "./header.js";
import { readRows } from "./numbers.js";

export interface NodeTable {
  /** The largest string index in use. The strings come last in the file. */
  maxNameIndex: number;
  kind: Uint8Array;
  name: Uint32Array;
  selfBytes: Float64Array;
  firstEdge: Int32Array;
  /** The embedder's flag for whether a DOM node is attached to its document. */
  detachedness: Uint8Array;
}

/** The edge kinds that classification distinguishes. Those up to `context` have names that it uses. */
export enum EdgeKind {
  other = 0,
  internal = 1,
  property = 2,
  context = 3,
  element = 4,
  weak = 5,
  /** Duplicates a longer path, so it retains nothing either. */
  shortcut = 6,
}

export interface EdgeTable {
  /** The largest string index in use. The strings come last in the file. */
  maxNameIndex: number;
  /** An `EdgeKind`. */
  kind: Uint8Array;
  /** An index into the strings, but a plain number for `element` and `hidden` edges. */
  name: Uint32Array;
  target: Int32Array;
}

/** A digit and a comma. */
const MIN_NUMBER_BYTES = 2;
/** One for the end of the last node's edges, and one for the node that represents the extra native bytes. */
const EXTRA_ROWS = 2;

export async function readNodes(input: StreamWindow, { nodes, edges }: SnapshotHeader): Promise<NodeTable> {
  const [kindField, nameField, bytesField, edgesField] = getFieldIndexes(nodes, NODE_FIELDS);
  const detachednessField = nodes.fields.indexOf("detachedness");
  const width = nodes.fields.length;
  const table: NodeTable = {
    kind: new Uint8Array(0),
    name: new Uint32Array(0),
    selfBytes: new Float64Array(0),
    firstEdge: new Int32Array(0),
    detachedness: new Uint8Array(0),
    maxNameIndex: 0,
  };
  let count = 0;
  await readRows(input, nodes, "nodes", (numbers, rows) => {
    reserveRows(table, count + rows, nodes, input);
    const { kind, name, selfBytes, firstEdge } = table;
    for (let row = 0, base = 0, node = count; row < rows; row++, node++, base += width) {
      const edgesEnd = firstEdge[node] + numbers[base + edgesField];
      if (numbers[base + kindField] >= nodes.kinds.length)
        return [row, `unknown node type ${numbers[base + kindField]}`];
      if (edgesEnd > edges.count) return [row, `the nodes have more edges than edge_count ${edges.count}`];
      if (numbers[base + nameField] > table.maxNameIndex) table.maxNameIndex = numbers[base + nameField];
      kind[node] = numbers[base + kindField];
      name[node] = numbers[base + nameField];
      selfBytes[node] = numbers[base + bytesField];
      firstEdge[node + 1] = edgesEnd;
      if (detachednessField >= 0 && numbers[base + detachednessField] !== 0)
        table.detachedness[node] = numbers[base + detachednessField];
    }
    count += rows;
    return undefined;
  });
  if (table.firstEdge[count] < edges.count)
    throw input.createError(`corrupt: the nodes have fewer edges than edge_count ${edges.count}`);
  return table;
}

export async function readEdges(input: StreamWindow, { nodes, edges }: SnapshotHeader): Promise<EdgeTable> {
  const [kindField, nameField, targetField] = getFieldIndexes(edges, EDGE_FIELDS);
  const [width, nodeWidth] = [edges.fields.length, nodes.fields.length];
  const inverseNodeWidth = 1 / nodeWidth;
  const isNamed = Uint8Array.from(edges.kinds, (kind) => (kind === "element" || kind === "hidden" ? 0 : 1));
  const ownKinds = Uint8Array.from(edges.kinds, (kind) => EdgeKind[kind as keyof typeof EdgeKind] ?? EdgeKind.other);
  const table: EdgeTable = {
    kind: new Uint8Array(0),
    name: new Uint32Array(0),
    target: new Int32Array(0),
    maxNameIndex: 0,
  };
  let count = 0;
  await readRows(input, edges, "edges", (numbers, rows) => {
    reserveRows(table, count + rows, edges, input);
    const { kind, name, target } = table;
    const nodeCount = nodes.count;
    let { maxNameIndex } = table;
    for (let row = 0, base = 0, edge = count; row < rows; row++, edge++, base += width) {
      const edgeKind = numbers[base + kindField];
      const edgeName = numbers[base + nameField];
      // A multiplication and its check cost far less than a division.
      const node = (numbers[base + targetField] * inverseNodeWidth + 0.5) | 0;
      if (edgeKind >= isNamed.length) return [row, `unknown edge type ${edgeKind}`];
      if (node < 0 || node >= nodeCount || node * nodeWidth !== numbers[base + targetField])
        return [row, `to_node ${numbers[base + targetField]} is not the index of a node`];
      kind[edge] = ownKinds[edgeKind | 0];
      name[edge] = edgeName;
      target[edge] = node;
      if (edgeName > maxNameIndex && isNamed[edgeKind | 0] === 1) maxNameIndex = edgeName;
    }
    table.maxNameIndex = maxNameIndex;
    count += rows;
    return undefined;
  });
  return table;
}

/** Returns the 1-based line and column of each function node, or zeros if they are unknown. */
export async function readLocations(
  input: StreamWindow,
  { nodes, locationFields: fields }: SnapshotHeader,
): Promise<Int32Array> {
  const [nodeField, lineField, columnField] = getFieldIndexes({ fields }, ["object_index", "line", "column"]);
  const positions = new Int32Array(2 * nodes.count);
  await readRows(input, { fields }, "locations", (numbers, rows) => {
    for (let base = 0; base < rows * fields.length; base += fields.length) {
      const node = numbers[base + nodeField] / nodes.fields.length;
      positions[2 * node] = numbers[base + lineField] + 1;
      positions[2 * node + 1] = numbers[base + columnField] + 1;
    }
    return undefined;
  });
  return positions;
}

function getFieldIndexes({ fields }: Pick<TableHeader, "fields">, names: readonly string[]): number[] {
  return names.map((name) => fields.indexOf(name));
}

/** Allocates for the header's count only as far as the file length or the rows already read justify it. */
function reserveRows(
  table: NodeTable | EdgeTable,
  rows: number,
  { count, fields }: TableHeader,
  input: StreamWindow,
): void {
  if (rows + EXTRA_ROWS <= table.kind.length) return;
  const maxRowsInFile = Math.ceil(input.expectedBytes / (fields.length * MIN_NUMBER_BYTES));
  const length = Math.min(count, Math.max(maxRowsInFile, 2 * rows)) + EXTRA_ROWS;
  for (const [key, column] of Object.entries(table)) {
    if (typeof column === "object") Object.assign(table, { [key]: growColumn(column, length) });
  }
}
