import type { HeapGraph } from "../heap-graph.js";
import type { SpanningTreeBuilder } from "../spanning-tree-builder.js";
import { EdgeAction, NodeState } from "./plans.js";

/** In a collection this long, a row of at most `MAX_ROW_BYTES` is too small to be an outlier. */
export const MIN_ROWS: number = 2 ** 14;
/** After this many nodes the same holds in short collections, such as the arrays in Scala's hash tries. */
export const LARGE_TREE_NODES: number = 2 ** 17;
export const MIN_ROWS_IN_LARGE_TREE = 8;
export const MAX_ROW_BYTES = 4096;
const MAX_ROW_NODES = 256;
const MAX_ROW_EXITS = 512;

/**
 * A small member of a long collection, with the nodes that only it references. A Report would aggregate it with its
 * siblings, and merging it during the traversal avoids a tree node for each object of a large table.
 */
export class CollectionRow {
  /** The number of edges that leave the row. */
  exitCount = 0;
  readonly exits: Int32Array = new Int32Array(MAX_ROW_EXITS);
  /** For each exit edge, the index of its source in the columns below. */
  readonly exitOwners: Int32Array = new Int32Array(MAX_ROW_EXITS);
  /** After `mergeInto`, the ordinal that each node was merged into. */
  readonly ordinals: Int32Array = new Int32Array(MAX_ROW_NODES);
  count = 0;
  readonly nodes: Int32Array = new Int32Array(MAX_ROW_NODES);
  readonly parents: Int32Array = new Int32Array(MAX_ROW_NODES);
  readonly labels: Int32Array = new Int32Array(MAX_ROW_NODES);

  constructor(
    private readonly graph: HeapGraph,
    private readonly actions: Uint8Array,
    private readonly states: Uint8Array,
  ) {}

  /**
   * Collects the row of `member`. Returns false if it is too large, or may dominate a node with several in-edges.
   * @param mayFindShared Whether the row may be the first to reach a node with many in-edges, which is then not shown
   * as shared.
   */
  read(member: number, mayFindShared: boolean): boolean {
    const minState = mayFindShared ? NodeState.inDegreeMany : NodeState.reached;
    const { actions, states, nodes, parents, labels, exits, exitOwners } = this;
    const { firstEdge, target, label, edgeStrength, selfBytes } = this.graph;
    let count = 1;
    let exitCount = 0;
    let bytes = 0;
    nodes[0] = member;
    for (let index = 0; index < count; index++) {
      const node = nodes[index];
      bytes += selfBytes[node];
      if (bytes > MAX_ROW_BYTES) return false;
      for (let edge = firstEdge[node], end = firstEdge[node + 1]; edge < end; edge++) {
        const next = target[edge];
        const action = actions[edgeStrength[edge]];
        const state = states[next];
        if (action === EdgeAction.follow && state === NodeState.inDegreeOne) {
          if (count === MAX_ROW_NODES) return false;
          nodes[count] = next;
          parents[count] = index;
          labels[count++] = label[edge];
        } else if (action !== EdgeAction.skip && state !== NodeState.excluded) {
          if (exitCount === MAX_ROW_EXITS || (action === EdgeAction.follow && state < minState)) return false;
          exitOwners[exitCount] = index;
          exits[exitCount++] = edge;
        }
      }
    }
    this.count = count;
    this.exitCount = exitCount;
    return true;
  }

  /** Adds the nodes that `read` collected to the merged children below `root`, and marks them as reached. */
  mergeInto(builder: SpanningTreeBuilder, root: number, mergedOrdinals: Int32Array | undefined): void {
    const { count, nodes, parents, labels, ordinals, states } = this;
    const { type, selfBytes } = this.graph;
    for (let index = 0; index < count; index++) {
      const node = nodes[index];
      const parent = index === 0 ? root : ordinals[parents[index]];
      ordinals[index] = builder.mergeChild(parent, labels[index], type[node], selfBytes[node], ordinals[index]);
      states[node] = NodeState.reached;
      if (mergedOrdinals) mergedOrdinals[node] = ordinals[index];
    }
  }

  /** Returns the number of edges from the member to the node at `index`. */
  getDepth(index: number): number {
    let depth = 0;
    for (let ancestor = index; ancestor !== 0; ancestor = this.parents[ancestor]) depth++;
    return depth;
  }
}
