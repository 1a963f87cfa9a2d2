import { IntList } from "../../collections/columns.js";
import { TripleList } from "../../collections/triple-list.js";
import { GC_ROOT, type HeapGraph, type NamedRoot } from "../heap-graph.js";
import { isField, ROOT } from "../labels.js";
import type { SpanningTree } from "../spanning-tree.js";
import { SpanningTreeBuilder } from "../spanning-tree-builder.js";
import { type AnalysisTask, CHECKPOINT_INTERVAL, type Checkpoint } from "../task.js";
import { CollectionRow, LARGE_TREE_NODES, MIN_ROWS, MIN_ROWS_IN_LARGE_TREE } from "./collection-row.js";
import { DeferredEdges, TraversalPhase } from "./deferred-edges.js";
import { DepthQueue } from "./depth-queue.js";
import { createNodeStates, EdgeAction, NodeState, type TraversalPlan } from "./plans.js";
import { Reachability } from "./retention.js";

/** In `nodes`, marks an ordinal that represents many nodes. It is the initial value of the column. */
export const MERGED: number = GC_ROOT;

interface ShortestPathOptions {
  readonly rootLabel?: number;
  /** Whether `getOrdinal` must also work for merged nodes, which costs 4 bytes per node. */
  readonly tracksMergedNodes?: boolean;
  /** Whether the small rows of large collections share ordinals. Default: true. */
  readonly mergesRows?: boolean;
}

/**
 * Builds a shortest-path spanning tree of part of a graph. Only nodes with several in-edges go through the
 * breadth-first queue. The others are visited depth first, which has better locality.
 */
export class ShortestPathTraversal {
  /** The graph node of each ordinal. */
  readonly nodes: Int32Array;
  private readonly builder: SpanningTreeBuilder;
  /** The ordinal that each merged node was merged into. */
  private readonly mergedOrdinals: Int32Array | undefined;
  private readonly mergesRows: boolean;
  private readonly states: Uint8Array;
  /** The ordinal of each unmerged node. It is negated for a start node, to which no non-tree edge is recorded. */
  private readonly ordinals: Int32Array;
  /** The `memberName` of the named roots that have one, by ordinal. */
  private readonly rootNames = new Map<number, string>();
  private readonly row: CollectionRow;
  /** Triples of the start ordinal, the end ordinal and the depth of siblings that are not expanded yet. */
  private readonly siblingRanges = new TripleList();
  private readonly breadthFirstQueue = new DepthQueue();
  private readonly deferred: DeferredEdges;
  /** In a search for retainers, the selected ordinals that have not been expanded. */
  private unexpandedSelected: IntList | undefined;
  private reachedCount = 0;

  /** For a value, a `root` of `GC_ROOT` is synthetic, and has only the children that `start` adds. */
  constructor(
    private readonly graph: HeapGraph,
    private readonly plan: TraversalPlan,
    private readonly root: number,
    { rootLabel = ROOT, tracksMergedNodes = false, mergesRows = true }: ShortestPathOptions = {},
  ) {
    this.builder = new SpanningTreeBuilder(graph.count, graph.firstEdge[graph.count]);
    this.nodes = new Int32Array(graph.count);
    this.mergedOrdinals = tracksMergedNodes ? new Int32Array(graph.count) : undefined;
    this.mergesRows = mergesRows;
    this.states = createNodeStates(graph, plan);
    this.ordinals = new Int32Array(graph.count);
    this.deferred = new DeferredEdges(graph.count);
    this.unexpandedSelected = plan.goal === "retainers" ? new IntList() : undefined;
    this.row = new CollectionRow(graph, plan.actions, this.states);
    this.add(root, -1, rootLabel);
    this.states[GC_ROOT] = NodeState.excluded;
    if (root !== GC_ROOT || plan.goal !== "value") this.schedule(0, 0);
  }

  /** Adds `nodes` as children of the root. Other references to them are omitted, since the root retains them. */
  start(nodes: Int32Array, label: number): void {
    const unreached = nodes.filter((node) => this.states[node] !== NodeState.reached);
    const mayMerge = unreached.map((node) =>
      unreached.length >= MIN_ROWS && this.states[node] !== NodeState.unmergeable ? 1 : 0,
    );
    for (const node of unreached) this.states[node] = NodeState.reached;
    unreached.forEach((node, index) => {
      if (mayMerge[index] === 0 || !this.mergeRow(node, 0, label, 1, true))
        this.ordinals[node] = -this.add(node, 0, label);
    });
  }

  addNamedRoot({ node, label, memberName, parentRoot = this.root }: NamedRoot): void {
    const parent = this.getOrdinal(parentRoot);
    if (this.states[node] === NodeState.reached || parent < 0) return;
    const ordinal = this.add(node, parent, label);
    this.ordinals[node] = -ordinal;
    if (memberName !== undefined) this.rootNames.set(ordinal, memberName);
  }

  /** Traverses all that the start nodes and the named roots retain. */
  *run(checkpoint: Checkpoint): AnalysisTask<void> {
    this.schedule(1, 1);
    yield* this.resume(TraversalPhase.local, checkpoint);
  }

  /** Continues through the deferred edges up to `lastPhase`. Returns the bytes that this added. */
  *resume(lastPhase: number, checkpoint: Checkpoint): AnalysisTask<number> {
    const first = this.builder.count;
    do yield checkpoint("tracing", this.reachedCount, this.graph.count);
    while (!this.advance(lastPhase));
    return this.builder.selfBytes.subarray(first, this.builder.count).reduce((sum, bytes) => sum + bytes, 0);
  }

  /** In a search for retainers, continues to the selected nodes that only other selected nodes reach. */
  *expandSelected(selectedCount: number, checkpoint: Checkpoint): AnalysisTask<void> {
    const unexpandedSelected = this.unexpandedSelected?.toArray() ?? [];
    this.unexpandedSelected = undefined;
    if (unexpandedSelected.length === selectedCount) return;
    for (const ordinal of unexpandedSelected.toReversed())
      this.schedule(ordinal, this.breadthFirstQueue.depth, ordinal + 1);
    yield* this.resume(TraversalPhase.local, checkpoint);
  }

  /** Adds the unreached nodes under the root: first those without in-edges, and then those in cycles. */
  attachUnreached(label: number): void {
    const { states, graph } = this;
    const attach = (node: number): void => {
      this.schedule(this.add(node, 0, label), this.breadthFirstQueue.depth);
      while (!this.advance(TraversalPhase.weak));
    };
    const findSource = (first: number): number => states.indexOf(NodeState.inDegreeZero, first);
    for (let node = findSource(0); node >= 0; node = findSource(node)) attach(node);
    for (let node = GC_ROOT + 1; this.reachedCount < graph.count; node++)
      if (states[node] !== NodeState.reached) attach(node);
  }

  /** Returns -1 for a node that is not in the tree. */
  getOrdinal(node: number): number {
    return node === this.root ? 0 : Math.abs(this.ordinals[node]) || this.mergedOrdinals?.[node] || -1;
  }

  buildTree(): SpanningTree {
    const { graph, nodes, builder } = this;
    const { parent, label, edges } = builder;
    const findMemberName = (from: number, to: number, label: number): string | undefined => {
      const [owner, member] = [nodes[from], nodes[to]];
      if ((owner === MERGED && from !== 0) || member === MERGED) return undefined;
      for (let edge = graph.firstEdge[owner]; edge < graph.firstEdge[owner + 1]; edge++) {
        if (graph.target[edge] === member && graph.label[edge] === label) return graph.getMemberName(owner, edge);
      }
      return undefined;
    };
    return builder.build({
      labels: graph.labels.all,
      types: graph.types,
      hasBestPaths: true,
      isAllVisited: !graph.isSampled,
      getMemberName: (ordinal) =>
        this.rootNames.get(ordinal) ?? findMemberName(parent[ordinal], ordinal, label[ordinal]),
      getEdgeMemberName: (edge) => findMemberName(edges.from[edge], edges.to[edge], edges.label[edge]),
    });
  }

  private add(node: number, parent: number, label: number): number {
    this.states[node] = NodeState.reached;
    this.reachedCount++;
    const { type, selfBytes, weight } = this.graph;
    const ordinal = this.builder.addNode(parent, label, type[node], selfBytes[node], weight ? weight[node] : 1);
    this.nodes[ordinal] = node;
    this.ordinals[node] = ordinal;
    return ordinal;
  }

  /** Schedules the ordinals from `first` to `end` to be expanded next. */
  private schedule(first: number, depth: number, end: number = this.builder.count): void {
    if (first !== end) this.siblingRanges.push(first, end, depth);
  }

  /** Runs until the next checkpoint. Returns true if the traversal is complete. */
  private advance(lastPhase: number): boolean {
    const reachedLimit = this.reachedCount + CHECKPOINT_INTERVAL;
    while (this.reachedCount < reachedLimit) {
      this.followStrong(reachedLimit);
      if (this.reachedCount < reachedLimit && !this.followDeferred(lastPhase)) return true;
    }
    return false;
  }

  /** Runs until `reachedLimit` nodes are reached, or only deferred edges remain. */
  private followStrong(reachedLimit: number): void {
    const { siblingRanges, breadthFirstQueue, builder } = this;
    while (this.reachedCount < reachedLimit) {
      const first = builder.count;
      let depth: number;
      if (siblingRanges.length > 0) {
        const { items, length } = siblingRanges;
        const ordinal = items[length - 3]++;
        depth = items[length - 1] + 1;
        if (ordinal + 1 === items[length - 2]) siblingRanges.length -= 3;
        this.expand(ordinal, depth);
      } else if (breadthFirstQueue.dequeue()) {
        depth = breadthFirstQueue.depth;
        this.follow(breadthFirstQueue.ordinal, breadthFirstQueue.edge);
      } else return;
      this.schedule(first, depth);
    }
  }

  /** @param depth The depth of the children. */
  private expand(ordinal: number, depth: number): void {
    const { states } = this;
    const { firstEdge, target, label, edgeStrength } = this.graph;
    const { actions, reachability } = this.plan;
    const node = this.nodes[ordinal];
    if (node === MERGED && ordinal !== 0) return;
    if (this.unexpandedSelected && reachability[node] === Reachability.selected) {
      this.unexpandedSelected.push(ordinal);
      return;
    }
    const end = firstEdge[node + 1];
    const edges = end - firstEdge[node];
    const isLong = edges >= MIN_ROWS;
    const mayMergeRows = edges >= MIN_ROWS_IN_LARGE_TREE && this.reachedCount >= LARGE_TREE_NODES;
    for (let edge = firstEdge[node]; edge < end; edge++) {
      const next = target[edge];
      const action = actions[edgeStrength[edge]];
      if (action === EdgeAction.follow && states[next] === NodeState.inDegreeOne) {
        const isRow =
          (isLong || (mayMergeRows && !isField(label[edge]))) &&
          this.mergeRow(next, ordinal, label[edge], depth, isLong);
        if (!isRow) this.add(next, ordinal, label[edge]);
      } else if (action !== EdgeAction.skip && states[next] !== NodeState.excluded) {
        this.dispatchEdge(ordinal, edge, depth);
      }
    }
  }

  private mergeRow(member: number, parent: number, label: number, depth: number, mayFindShared: boolean): boolean {
    const { row } = this;
    if (!this.mergesRows || !row.read(member, mayFindShared)) return false;
    row.labels[0] = label;
    row.mergeInto(this.builder, parent, this.mergedOrdinals);
    this.reachedCount += row.count;
    for (let exit = 0; exit < row.exitCount; exit++) {
      const owner = row.exitOwners[exit];
      this.dispatchEdge(row.ordinals[owner], row.exits[exit], depth + row.getDepth(owner) + 1);
    }
    return true;
  }

  private dispatchEdge(ordinal: number, edge: number, depth: number): void {
    const { deferred } = this;
    const action = this.plan.actions[this.graph.edgeStrength[edge]];
    const next = this.graph.target[edge];
    if (this.states[next] === NodeState.reached) {
      const isRetainer =
        action === EdgeAction.follow || (deferred.isCoRetainer(next, action) && deferred.sampleRetainer(ordinal, next));
      if (isRetainer) this.follow(ordinal, edge);
    } else if (action === EdgeAction.follow) {
      this.breadthFirstQueue.enqueue(depth, ordinal, edge);
    } else if (action !== EdgeAction.deferIfOwned || this.plan.reachability[next] !== Reachability.survives) {
      deferred.add(ordinal, edge, action, next);
    }
  }

  private follow(ordinal: number, edge: number): void {
    const { goal, reachability } = this.plan;
    const next = this.graph.target[edge];
    const label = this.graph.label[edge];
    if (this.states[next] !== NodeState.reached) this.add(next, ordinal, label);
    else if (this.ordinals[next] > 0 && (goal !== "retainers" || reachability[next] === Reachability.selected)) {
      this.builder.addNonTreeEdge(ordinal, this.ordinals[next], label);
    }
  }

  /** Follows the edges of the earliest phase that reaches a new node. Returns false if none does. */
  private followDeferred(lastPhase: number): boolean {
    const { deferred, builder } = this;
    const first = builder.count;
    for (let phase = 0; phase <= lastPhase && builder.count === first; phase++) {
      const queue = deferred.queues[phase];
      for (let index = 0; index < queue.length; index += 3) {
        const edge = queue.items[index + 1];
        const next = this.graph.target[edge];
        if (deferred.shouldFollow(next, queue.items[index + 2], this.states[next] === NodeState.reached))
          this.follow(queue.items[index], edge);
      }
      queue.length = 0;
    }
    this.schedule(first, this.breadthFirstQueue.depth);
    return builder.count > first;
  }
}
