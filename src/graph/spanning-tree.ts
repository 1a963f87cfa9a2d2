/** The label of an edge, which is one segment of a path. */
export interface Label {
  /** As it is appended to a path: `.orders`, `["a b"]`, `[*]`. */
  readonly text: string;
  /**
   * A `field` is named. A `member` is aggregated with the others of its collection, unless it is an outlier. An `inner`
   * edge leads to an internal part, such as a backing store or a hash node, which has its parent's path.
   */
  readonly role: "field" | "member" | "inner";
}

export enum LabelRole {
  field = 0,
  member = 1,
  inner = 2,
}

/** Returns the `LabelRole` of each label, for loops over all nodes. */
export function encodeRoles(labels: readonly Label[]): Uint8Array {
  return new Uint8Array(labels.map(({ role }) => LabelRole[role]));
}

export interface NodeType {
  readonly name: string;
  /** False for strings, boxed numbers and other primitives, which a Report does not count as objects. */
  readonly isObject: boolean;
  /** Distinguishes types with the same name, such as by a function's name and source location. */
  readonly detail?: string;
  /** Whether its field names come from code, so that they are never aggregated like dictionary keys. */
  readonly hasFixedFields?: boolean;
}

/** The references that are not edges of the spanning tree. */
export interface NonTreeEdges {
  readonly count: number;
  readonly from: Int32Array;
  readonly to: Int32Array;
  readonly label: Int32Array;
  /** As the tree's `getMemberName`, for the target of a non-tree edge. */
  readonly getMemberName?: ((edge: number) => string | undefined) | undefined;
}

/**
 * A heap graph as a spanning tree plus its non-tree edges, in columns indexed by node ordinal. Node 0 is the root, and
 * a parent precedes its children.
 */
export interface SpanningTree {
  readonly count: number;
  /** -1 for the root. */
  readonly parent: Int32Array;
  /** The index in `labels` of the edge from the parent. */
  readonly label: Int32Array;
  /** Index into `types`. */
  readonly type: Int32Array;
  readonly selfBytes: Float64Array;
  /** The number of values that each node represents; `selfBytes` is their total. Absent means one each. */
  readonly weight?: Float64Array;
  /** Whether `weight` counts merged values that were all visited, as opposed to extrapolating from a sample. */
  readonly isAllVisited?: boolean;
  /** Whether the tree has the shortest and strongest paths, as opposed to those of an arbitrary traversal. */
  readonly hasBestPaths?: boolean;
  readonly nonTreeEdges: NonTreeEdges;
  readonly labels: readonly Label[];
  readonly types: readonly NodeType[];
  /** Returns the segment for one member, such as `[17]` or `.get("acme")`. It is called for few nodes. */
  getMemberName(ordinal: number): string | undefined;
}

/** A kind of memory that could not be read, with the first nodes that reference it. */
export interface UnseenOrdinals {
  readonly what: string;
  readonly count: number;
  readonly ordinals: readonly number[];
}
