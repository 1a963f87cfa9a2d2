import { IntTupleMap } from "../../collections/int-tuple-map.js";
import { TABLE_VALUE } from "../labels.js";
import { MAX_PATH_SEGMENTS } from "../path.js";
import { LabelRole, type SpanningTree } from "../spanning-tree.js";
import { NO_GROUP, PathGroupTable, retainsMost } from "./path-group-table.js";
import type { Retainer } from "./retainer-lists.js";

/** With this many field names under one path, the names are data, and small fields are aggregated as `[*]`. */
export const MAX_FIELD_NAMES = 64;
const MIN_NAMED_FRACTION = 0.001;

const CACHE_ENTRY_LENGTH = 3;
/** The tables are presized up to this capacity, because reallocating a column deoptimizes its readers. */
const MAX_INITIAL_CAPACITY: number = 2 ** 16 - 1;

/** Sentinels that replace a group index in a key of `indexByKey`. */
const OWNED = -1;
const LIST = -2;
const DEEP_ORIGIN = -3;

/** Finds or creates the path group for a node. `dominatorGroup` is the group of the node's dominator. */
export class GroupAssigner {
  readonly table: PathGroupTable;
  /** The segments that are numbered after the labels. */
  readonly memberNames: string[] = [];
  /** The retained size that a dictionary key needs to keep its own name. */
  readonly minNamedBytes: number;
  private readonly hasFixedFields: Uint8Array;
  private readonly indexByKey: IntTupleMap;
  /** For each label, the last group that was looked up, with its dominator group and type. */
  private readonly labelCache: Int32Array;

  constructor(
    tree: SpanningTree,
    private readonly roles: Uint8Array,
    totalBytes: number,
  ) {
    this.minNamedBytes = totalBytes * MIN_NAMED_FRACTION;
    this.labelCache = new Int32Array(CACHE_ENTRY_LENGTH * tree.labels.length);
    this.hasFixedFields = new Uint8Array(tree.types.map((type) => (type.hasFixedFields ? 1 : 0)));
    const expectedCount = Math.min(tree.count, 2 * (tree.labels.length + tree.types.length), MAX_INITIAL_CAPACITY);
    this.indexByKey = new IntTupleMap(2 * expectedCount);
    this.table = new PathGroupTable(expectedCount, Math.min(tree.nonTreeEdges.count, MAX_INITIAL_CAPACITY));
    this.table.add(NO_GROUP, NO_GROUP, tree.label[0], tree.type[0]);
  }

  /** Returns the group that `getOwnedGroup` created for these arguments, or 0. */
  findOwnedGroup(dominatorGroup: number, edgeLabel: number, type: number): number {
    const { labelCache } = this;
    const index = CACHE_ENTRY_LENGTH * edgeLabel;
    if (labelCache[index + 1] === dominatorGroup && labelCache[index + 2] === type && labelCache[index] !== 0)
      return labelCache[index];
    labelCache[index + 1] = dominatorGroup;
    labelCache[index + 2] = type;
    labelCache[index] = this.indexByKey.get(dominatorGroup, edgeLabel, type, OWNED);
    return labelCache[index];
  }

  /** For a node whose only retainer is its parent. */
  getOwnedGroup(dominatorGroup: number, edgeLabel: number, type: number, isSmall: boolean): number {
    const { table } = this;
    const existing = this.findOwnedGroup(dominatorGroup, edgeLabel, type);
    if (existing !== 0) return existing;
    if (table.depth[dominatorGroup] >= MAX_PATH_SEGMENTS) return dominatorGroup;
    if (isSmall && this.isDictionaryKey(dominatorGroup, edgeLabel))
      return this.getOwnedGroup(dominatorGroup, TABLE_VALUE, type, isSmall);
    const isField = this.roles[edgeLabel] === LabelRole.field;
    if (isField) table.fieldNameCount[dominatorGroup]++;
    const repeated = isField ? this.findRecursionTarget(dominatorGroup, edgeLabel, type) : NO_GROUP;
    const group = repeated === NO_GROUP ? table.add(dominatorGroup, dominatorGroup, edgeLabel, type) : repeated;
    return this.indexByKey.add(dominatorGroup, edgeLabel, type, OWNED, group);
  }

  /** For a node with retainers besides its parent, whose group is `from`. */
  getSharedGroup(dominatorGroup: number, from: number, edgeLabel: number, type: number, isSmall: boolean): number {
    const { table } = this;
    if (table.depth[dominatorGroup] >= MAX_PATH_SEGMENTS) return dominatorGroup;
    const label = isSmall && this.isDictionaryKey(from, edgeLabel) ? TABLE_VALUE : edgeLabel;
    // A dense graph has exponentially many paths, so deep groups are distinguished only by their last segment.
    const origin = table.length[from] < MAX_PATH_SEGMENTS ? from : DEEP_ORIGIN;
    let group = this.indexByKey.get(origin, label, type, dominatorGroup);
    if (group === 0) {
      group = this.findRepeatedGroup(dominatorGroup, from, label, type);
      if (group === NO_GROUP) {
        group = table.add(dominatorGroup, from, label, type);
        table.retainerList[group] = table.retainers.createList(from, label);
      }
      if (this.roles[label] === LabelRole.field) table.fieldNameCount[from]++;
      this.indexByKey.add(origin, label, type, dominatorGroup, group);
    }
    return this.addRetainer(group, from, label);
  }

  /** @param from The parent's group if the outlier is shared, and otherwise undefined. */
  addOutlier(dominatorGroup: number, from: number | undefined, edgeLabel: number, type: number, name: string): number {
    const { table } = this;
    const group = table.add(dominatorGroup, from ?? dominatorGroup, edgeLabel, type);
    const segment = this.roles.length + this.memberNames.push(name) - 1;
    table.segment[group] = segment;
    if (from === undefined) return group;
    table.retainerList[group] = table.retainers.createList(from, segment);
    return this.addRetainer(group, from, segment);
  }

  /** For a node in the list of the group `existing`. A node of another type gets a sibling group. */
  getListGroup(existing: number, edgeLabel: number | undefined, type: number): number {
    const { table } = this;
    if (table.list[existing] === NO_GROUP) table.list[existing] = existing;
    const first = table.list[existing];
    const links = table.links.getOrInsertComputed(first, () => new Set());
    if (edgeLabel !== undefined) links.add(edgeLabel);
    if (table.type[first] === type) return first;
    return (
      this.indexByKey.get(first, 0, type, LIST) ||
      this.indexByKey.add(first, 0, type, LIST, this.addSibling(existing, type))
    );
  }

  isSharedUnder(group: number, dominatorGroup: number): boolean {
    return this.table.retainerList[group] !== 0 && this.table.parent[group] === dominatorGroup;
  }

  /** Has no effect if `group` is not shared. Returns `group`. */
  addRetainer(group: number, from: number, segment: number): number {
    const list = this.table.retainerList[group];
    if (list !== 0) this.table.retainers.addReference(list, from, segment);
    return group;
  }

  /**
   * Values that two collections share are each reached through the nearer one, which splits them into two groups. This
   * gives the smaller group the path of the larger.
   * @param values The value count of each group.
   */
  joinSplitGroups(values: Float64Array): void {
    const { table } = this;
    const { count, retainerList, previous, parent, type } = table;
    for (let group = 0; group < count; group++) {
      if (retainerList[group] === 0) continue;
      for (const retainer of table.getRetainers(group)) {
        if (retainer.group === previous[group] || !retainsMost(retainer, values[group])) continue;
        const main = this.indexByKey.get(retainer.group, retainer.segment, type[group], parent[group]);
        if (main !== 0 && values[main] > values[group] && this.rename(group, retainer)) break;
      }
    }
  }

  /**
   * The first fields of a dictionary got groups before it was known to be one. This renames the small ones to `[*]`.
   */
  mergeSmallFields(bytes: Float64Array): void {
    const { count, previous, label, segment } = this.table;
    for (let group = 1; group < count; group++) {
      if (bytes[group] < this.minNamedBytes && this.isDictionaryKey(previous[group], label[group]))
        segment[group] = TABLE_VALUE;
    }
  }

  /** Returns false if the retainer's path extends that of `group`, which would create a cycle. */
  private rename(group: number, retainer: Retainer): boolean {
    const { previous, segment } = this.table;
    for (let before = retainer.group; before !== NO_GROUP; before = previous[before])
      if (before === group) return false;
    previous[group] = retainer.group;
    segment[group] = retainer.segment;
    return true;
  }

  private addSibling(existing: number, type: number): number {
    const { table } = this;
    const group = table.add(table.parent[existing], table.previous[existing], table.label[existing], type);
    table.segment[group] = table.segment[existing];
    table.list[group] = table.list[existing];
    table.retainerList[group] = table.retainerList[existing];
    return group;
  }

  private isDictionaryKey(group: number, edgeLabel: number): boolean {
    const { fieldNameCount, type } = this.table;
    return (
      fieldNameCount[group] >= MAX_FIELD_NAMES &&
      this.roles[edgeLabel] === LabelRole.field &&
      this.hasFixedFields[type[group]] === 0
    );
  }

  /** A field's third occurrence on one path, as in `children[*].children`, is merged into its second. */
  private findRecursionTarget(dominatorGroup: number, edgeLabel: number, expectedType: number): number {
    const { parent, label, type, isRecursive } = this.table;
    let nearest = NO_GROUP;
    for (let group = dominatorGroup; group !== NO_GROUP; group = parent[group]) {
      if (label[group] !== edgeLabel || type[group] !== expectedType) continue;
      if (nearest !== NO_GROUP) {
        isRecursive[nearest] = 1;
        return nearest;
      }
      nearest = group;
    }
    return NO_GROUP;
  }

  /**
   * Finds an earlier shared group on the path with the same label and type. A member also needs the same collection
   * label.
   */
  private findRepeatedGroup(dominatorGroup: number, from: number, edgeLabel: number, expectedType: number): number {
    const { previous, label, type, isRecursive } = this.table;
    for (let group = from; group !== NO_GROUP && group !== dominatorGroup; group = previous[group]) {
      if (label[group] !== edgeLabel || type[group] !== expectedType || !this.isSharedUnder(group, dominatorGroup))
        continue;
      if (this.roles[edgeLabel] !== LabelRole.field && label[previous[group]] !== label[from]) continue;
      isRecursive[group] = 1;
      return group;
    }
    return NO_GROUP;
  }
}
