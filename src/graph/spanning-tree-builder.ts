import { growColumn } from "../collections/columns.js";
import { IntTupleMap } from "../collections/int-tuple-map.js";
import { allocateScratchBuffer, allocateScratchIntegers } from "../collections/scratch.js";
import type { SpanningTree } from "./spanning-tree.js";

const MIN_CAPACITY = 16;

/** The parts of a spanning tree that its producer supplies. */
export interface TreeMetadata
  extends Pick<SpanningTree, "labels" | "types" | "getMemberName" | "hasBestPaths" | "isAllVisited"> {
  /** As `getMemberName`, for the target of a non-tree edge. */
  getEdgeMemberName?(edge: number): string | undefined;
}

/** Builds a spanning tree in growable columns. The first node is the root, and a parent must precede its children. */
export class SpanningTreeBuilder {
  count = 0;
  parent: Int32Array;
  label: Int32Array;
  type: Int32Array;
  selfBytes: Float64Array;
  readonly edges: { count: number; from: Int32Array; to: Int32Array; label: Int32Array };
  private weight: Float64Array;
  private hasWeights = false;
  /** Maps (parent, label, type) to the ordinal of the merged child. */
  private readonly mergedChildren = new IntTupleMap(0);

  /** Unused capacity costs only address space, since the OS commits a page when it is first written. */
  constructor(nodeCapacity: number = MIN_CAPACITY, edgeCapacity: number = MIN_CAPACITY) {
    const createIntegers = (capacity: number): Int32Array => allocateScratchIntegers(Math.max(capacity, MIN_CAPACITY));
    this.parent = createIntegers(nodeCapacity);
    this.label = createIntegers(nodeCapacity);
    this.type = createIntegers(nodeCapacity);
    this.selfBytes = new Float64Array(allocateScratchBuffer(Float64Array.BYTES_PER_ELEMENT * this.parent.length));
    this.weight = new Float64Array(allocateScratchBuffer(this.selfBytes.byteLength));
    const [from, to, label] = [edgeCapacity, edgeCapacity, edgeCapacity].map(createIntegers);
    this.edges = { count: 0, from, to, label };
  }

  /**
   * Returns the ordinal of the new node.
   * @param parent -1 for the root.
   * @param weight The number of values that the node represents; `selfBytes` is their total.
   */
  addNode(parent: number, label: number, type: number, selfBytes: number, weight = 1): number {
    const ordinal = this.count++;
    if (ordinal === this.parent.length) this.growNodes();
    this.parent[ordinal] = parent;
    this.label[ordinal] = label;
    this.type[ordinal] = type;
    this.selfBytes[ordinal] = selfBytes;
    this.weight[ordinal] = weight;
    if (weight !== 1) this.hasWeights = true;
    return ordinal;
  }

  /**
   * Adds a value to the one node that represents all merged children of `parent` with this label and type, and returns it.
   * @param likelyOrdinal The result for the previous row, which usually has the same shape and so saves the lookup.
   */
  mergeChild(parent: number, label: number, type: number, selfBytes: number, likelyOrdinal: number): number {
    let ordinal = likelyOrdinal;
    if (ordinal <= 0 || this.parent[ordinal] !== parent || this.label[ordinal] !== label || this.type[ordinal] !== type)
      ordinal = this.getMergedChild(parent, label, type);
    this.selfBytes[ordinal] += selfBytes;
    this.weight[ordinal]++;
    return ordinal;
  }

  setWeight(ordinal: number, weight: number): void {
    this.weight[ordinal] = weight;
    this.hasWeights = true;
  }

  /** Records a reference to a node that already has a parent. Returns the index of the edge. */
  addNonTreeEdge(from: number, to: number, label: number): number {
    const { edges } = this;
    const edge = edges.count++;
    if (edge === edges.from.length)
      [edges.from, edges.to, edges.label] = [growColumn(edges.from), growColumn(edges.to), growColumn(edges.label)];
    edges.from[edge] = from;
    edges.to[edge] = to;
    edges.label[edge] = label;
    return edge;
  }

  /** The result shares the builder's columns. */
  build({ getEdgeMemberName, ...metadata }: TreeMetadata): SpanningTree {
    const { count, parent, label, type, selfBytes } = this;
    const weight = this.hasWeights ? this.weight : undefined;
    const nonTreeEdges = { ...this.edges, getMemberName: getEdgeMemberName };
    return { isAllVisited: true, ...metadata, count, parent, label, type, selfBytes, weight, nonTreeEdges };
  }

  private getMergedChild(parent: number, label: number, type: number): number {
    const { mergedChildren } = this;
    return (
      mergedChildren.get(parent, label, type, 0) ||
      mergedChildren.add(parent, label, type, 0, this.addNode(parent, label, type, 0, 0))
    );
  }

  private growNodes(): void {
    this.parent = growColumn(this.parent);
    this.label = growColumn(this.label);
    this.type = growColumn(this.type);
    this.selfBytes = growColumn(this.selfBytes);
    this.weight = growColumn(this.weight);
  }
}
