import { EdgeNames } from "./edge-names.js";
import type { SnapshotHeader } from "./header.js";
import type { SnapshotStrings } from "./strings.js";
import { EdgeKind, type EdgeTable, type NodeTable } from "./tables.js";

export const NONE = -1;

/** A parsed snapshot, before classification. Node 0 is its root. */
export class Snapshot {
  readonly count: number;
  readonly edgeNames: EdgeNames;

  constructor(
    readonly header: SnapshotHeader,
    readonly nodes: NodeTable,
    readonly edges: EdgeTable,
    readonly strings: SnapshotStrings,
    private readonly positions: Int32Array | undefined,
    /** Whether the file ends within the string table. */
    readonly isPartial: boolean,
  ) {
    this.count = header.nodes.count;
    this.edgeNames = new EdgeNames(header, edges, strings);
  }

  getKind(node: number): string {
    return this.header.nodes.kinds[this.nodes.kind[node]];
  }

  getName(node: number): string {
    return this.strings.get(this.nodes.name[node]);
  }

  /** The 1-based line at which a function starts, or 0 if it is unknown. */
  getLine(node: number): number {
    return this.positions?.[2 * node] ?? 0;
  }

  getColumn(node: number): number {
    return this.positions?.[2 * node + 1] ?? 0;
  }

  /** Not valid for `element` and `hidden` edges, which have an index instead of a name. */
  getEdgeName(edge: number): string {
    return this.strings.get(this.edges.name[edge]);
  }

  /** Returns the table slot of an internal edge, or NaN for any other edge. */
  getSlot(edge: number): number {
    return this.edges.kind[edge] === EdgeKind.internal ? this.strings.parseNumber(this.edges.name[edge]) : Number.NaN;
  }

  *iterateEdges(node: number): Generator<number> {
    if (node === NONE) return;
    for (let edge = this.nodes.firstEdge[node]; edge < this.nodes.firstEdge[node + 1]; edge++) yield edge;
  }

  getChildren(node: number): Int32Array {
    const { firstEdge } = this.nodes;
    return node === NONE ? new Int32Array(0) : this.edges.target.subarray(firstEdge[node], firstEdge[node + 1]);
  }

  /** Returns the target of the edge `name`, or `NONE`. `node` may be `NONE`, so that calls can be chained. */
  findChild(node: number, name: string, kind: number = EdgeKind.internal): number {
    return this.getTarget(this.findEdge(node, name, kind));
  }

  findProperty(node: number, name: string): number {
    return this.findChild(node, name, EdgeKind.property);
  }

  /** An object with an own `__proto__` property has two edges of that name, of which the prototype is the last. */
  getPrototype(node: number): number {
    const { kind, name, target } = this.edges;
    const nameId = this.edgeNames.getNameId("__proto__");
    for (let edge = this.nodes.firstEdge[node + 1] - 1; edge >= this.nodes.firstEdge[node]; edge--) {
      if (kind[edge] === EdgeKind.property && this.edgeNames.nameIds[name[edge]] === nameId) return target[edge];
    }
    return NONE;
  }

  /** `findChild` for each of `nodes`. */
  findChildren(nodes: Int32Array, name: string, kind: number = EdgeKind.internal): Int32Array {
    const nameId = this.edgeNames.getNameId(name);
    return nodes.map((node) => this.getTarget(this.findEdgeById(node, nameId, kind)));
  }

  findEdge(node: number, name: string, kind: number = EdgeKind.internal): number {
    return this.findEdgeById(node, this.edgeNames.getNameId(name), kind);
  }

  private getTarget(edge: number): number {
    return edge === NONE ? NONE : this.edges.target[edge];
  }

  private findEdgeById(node: number, nameId: number, expectedKind: number): number {
    if (node === NONE) return NONE;
    const { kind, name } = this.edges;
    const { nameIds } = this.edgeNames;
    for (let edge = this.nodes.firstEdge[node], end = this.nodes.firstEdge[node + 1]; edge < end; edge++) {
      if (kind[edge] === expectedKind && nameIds[name[edge]] === nameId) return edge;
    }
    return NONE;
  }
}
