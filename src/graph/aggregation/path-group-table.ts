import { growColumn } from "../../collections/columns.js";
import { type Retainer, RetainerLists } from "./retainer-lists.js";

export const NO_GROUP = -1;
export const ROOT_GROUP = 0;

const MIN_RETAINED_FRACTION = 0.9;

/**
 * A path group is the values of one type at one path. Groups are stored in columns, each after its parent, because a
 * heap has a hundred times more than a Report lists. A segment is an index into the labels, followed by the member
 * names.
 */
export class PathGroupTable {
  count = 0;
  /** The group of the values' dominators. */
  parent: Int32Array;
  /** The group whose path this one's extends: the parent, or a retainer. */
  previous: Int32Array;
  /** The label of the edge through which the group was first reached. */
  label: Int32Array;
  /** The segment from `previous`. */
  segment: Int32Array;
  type: Int32Array;
  /** The number of ancestors. */
  depth: Int32Array;
  /** The number of segments in the path. */
  length: Int32Array;
  /** The number of distinct field names below the group. */
  fieldNameCount: Int32Array;
  /** A linked list or a tree has a group per node type. This is the first of those, or `NO_GROUP`. */
  list: Int32Array;
  /** 1 if the group includes deeper values with the same segment, as in a tree of `children`. */
  isRecursive: Int32Array;
  /** The index of the group's list in `retainers`, or 0 if it is not shared. */
  retainerList: Int32Array;
  readonly retainers: RetainerLists;
  /** The labels of the link fields of each `list`. */
  readonly links: Map<number, Set<number>> = new Map();

  constructor(capacity: number, retainerCapacity: number) {
    const createColumn = (): Int32Array => new Int32Array(capacity);
    [this.parent, this.previous, this.label, this.segment] = Array.from({ length: 4 }, createColumn);
    [this.type, this.depth, this.length, this.fieldNameCount] = [
      createColumn(),
      createColumn(),
      createColumn(),
      createColumn(),
    ];
    [this.list, this.isRecursive, this.retainerList] = [createColumn(), createColumn(), createColumn()];
    this.retainers = new RetainerLists(retainerCapacity);
  }

  add(parent: number, previous: number, label: number, type: number): number {
    const group = this.count++;
    if (group === this.parent.length) this.grow();
    this.parent[group] = parent;
    this.previous[group] = previous;
    this.label[group] = label;
    this.segment[group] = label;
    this.type[group] = type;
    this.depth[group] = parent === NO_GROUP ? 0 : this.depth[parent] + 1;
    this.length[group] = previous === NO_GROUP ? 0 : this.length[previous] + 1;
    this.list[group] = NO_GROUP;
    return group;
  }

  /** The first is the one through which `group` was reached. Empty unless the group is shared. */
  getRetainers(group: number): Retainer[] {
    return this.retainers.toArray(this.retainerList[group]);
  }

  markSegments(isUsed: Uint8Array): void {
    const { count, segment } = this;
    this.retainers.markSegments(isUsed);
    for (const links of this.links.values()) for (const link of links) isUsed[link] = 1;
    for (let group = 0; group < count; group++) isUsed[segment[group]] = 1;
  }

  private grow(): void {
    for (const [key, column] of Object.entries(this)) {
      if (column instanceof Int32Array) Reflect.set(this, key, growColumn(column, 4 * this.count));
    }
  }
}

/** Only a retainer of most of a group's values may name the group. */
export function retainsMost({ referenceCount }: Retainer, valueCount: number): boolean {
  return referenceCount >= MIN_RETAINED_FRACTION * valueCount;
}
