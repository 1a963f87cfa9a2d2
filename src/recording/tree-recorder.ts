import type { UnseenKind } from "../boundaries/unseen.js";
import { IntList } from "../collections/columns.js";
import type { NodeAnnotations } from "../graph/analyse.js";
import { Labels, ROOT } from "../graph/labels.js";
import type { NodeType, SpanningTree } from "../graph/spanning-tree.js";
import { SpanningTreeBuilder } from "../graph/spanning-tree-builder.js";
import type { WasteLog } from "../graph/waste-log.js";

const MAX_PATHS_PER_UNSEEN = 5;

/** A sentinel for a member's index or key: the node has no member name. */
export const NO_MEMBER = -1;

/** Records a live value's spanning tree, for the heap reader and the model walker alike. */
export class TreeRecorder {
  readonly builder: SpanningTreeBuilder = new SpanningTreeBuilder();
  readonly labels: Labels = new Labels();
  readonly types: NodeType[] = [];
  waste: WasteLog | undefined = undefined;
  private isSampled = false;
  private readonly typeIndexes: Map<string, number> = new Map();
  private readonly unseen: Map<UnseenKind, { what: string; count: number; ordinals: number[] }> = new Map();
  /** For each node and each non-tree edge, its index in its collection or the number that `labels.storeKey` gave its key. */
  private readonly members: IntList = new IntList();
  private readonly edgeMembers: IntList = new IntList();

  getType(name: string, isObject: boolean): number {
    let type = this.typeIndexes.get(name);
    if (type === undefined) {
      type = this.types.push({ name, isObject }) - 1;
      this.typeIndexes.set(name, type);
    }
    return type;
  }

  addNode(parent: number, label: number, member: number, type: number, bytes: number): number {
    const { members, builder } = this;
    // The builder adds merged nodes by itself.
    while (members.length < builder.count) members.push(NO_MEMBER);
    members.push(member);
    return builder.addNode(parent, label, type, bytes);
  }

  addNonTreeEdge(from: number, label: number, member: number, to: number): void {
    this.builder.addNonTreeEdge(from, to, label);
    this.edgeMembers.push(member);
  }

  addUnseen(what: UnseenKind, ordinal: number): void {
    const entry = this.unseen.getOrInsert(what, { what, count: 0, ordinals: [] });
    entry.count++;
    if (entry.ordinals.length < MAX_PATHS_PER_UNSEEN) entry.ordinals.push(ordinal);
  }

  /**
   * Turns the tree of a sample into that of the whole value, which has no shared branches.
   * @param weights How many values each node represents, before a common factor makes the total `totalBytes`.
   * @param unfollowedCounts By node, the references at which the tree ends. They share what the weights do not explain.
   */
  extrapolate(weights: readonly number[], totalBytes: number, unfollowedCounts: readonly number[] = []): void {
    const { builder } = this;
    const { selfBytes, count } = builder;
    const sumWeighted = (column: ArrayLike<number>): number =>
      weights.reduce((sum, weight, ordinal) => sum + weight * (column[ordinal] ?? 0), 0);
    const bytesPerReference = Math.max(0, totalBytes - sumWeighted(selfBytes)) / (sumWeighted(unfollowedCounts) || 1);
    for (const [ordinal, referenceCount] of unfollowedCounts.entries())
      selfBytes[ordinal] += referenceCount * bytesPerReference;
    let exactBytes = 0;
    let weightedBytes = 0;
    for (let ordinal = 0; ordinal < count; ordinal++) {
      if (weights[ordinal] > 1) weightedBytes += weights[ordinal] * selfBytes[ordinal];
      else exactBytes += selfBytes[ordinal];
    }
    const keepsExact = weightedBytes > 0 && exactBytes < totalBytes;
    const factor = keepsExact
      ? (totalBytes - exactBytes) / weightedBytes
      : totalBytes / (exactBytes + weightedBytes || 1);
    let unrounded = 0;
    let rounded = 0;
    for (let ordinal = 0; ordinal < count; ordinal++) {
      const weight = weights[ordinal] > 1 ? weights[ordinal] * factor : keepsExact ? 1 : factor;
      unrounded += weight * selfBytes[ordinal];
      builder.setWeight(ordinal, weights[ordinal] > 1 ? Math.max(1, weight) : 1);
      selfBytes[ordinal] = Math.round(unrounded) - rounded;
      rounded = Math.round(unrounded);
    }
    builder.edges.count = 0;
    this.isSampled = true;
  }

  build(): { tree: SpanningTree; annotations: NodeAnnotations } {
    const { builder, labels, members, edgeMembers } = this;
    if (builder.count === 0) this.addNode(-1, ROOT, NO_MEMBER, this.getType("(shared by the program)", false), 0);
    const getName = (label: number, member: number): string | undefined =>
      member === NO_MEMBER ? undefined : labels.getMemberName(label, member);
    const tree = builder.build({
      labels: labels.all,
      types: this.types,
      isAllVisited: !this.isSampled,
      getMemberName: (ordinal) =>
        ordinal < members.length ? getName(builder.label[ordinal], members.items[ordinal]) : undefined,
      getEdgeMemberName: (edge) => getName(builder.edges.label[edge], edgeMembers.items[edge]),
    });
    return { tree, annotations: { unseenOrdinals: [...this.unseen.values()], waste: this.waste } };
  }
}
