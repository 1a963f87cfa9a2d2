import { ELISION, extendPath, formatListSegment, joinSegments, MAX_PATH_SEGMENTS } from "../path.js";
import type { NodeType } from "../spanning-tree.js";
import { NO_GROUP, type PathGroupTable, ROOT_GROUP, retainsMost } from "./path-group-table.js";
import type { Retainer } from "./retainer-lists.js";

/** Columns indexed by group. */
export interface GroupTotals {
  /** These three include the descendant groups. */
  readonly bytes: Float64Array;
  readonly nativeBytes: Float64Array;
  readonly objects: Float64Array;
  readonly values: Float64Array;
}

/** The final path groups with their totals and paths. It references neither the spanning tree nor the value. */
export class AggregatedDominatorTree {
  private readonly firstChild: Int32Array;
  private readonly nextSibling: Int32Array;
  private readonly paths = new Map<number, string>();

  constructor(
    readonly table: PathGroupTable,
    readonly totals: GroupTotals,
    readonly types: readonly NodeType[],
    /** The text of each segment that a group or a retainer uses. */
    readonly segments: readonly string[],
  ) {
    this.firstChild = new Int32Array(table.count);
    this.nextSibling = new Int32Array(table.count);
    for (let group = table.count - 1; group > ROOT_GROUP; group--) {
      this.nextSibling[group] = this.firstChild[table.parent[group]];
      this.firstChild[table.parent[group]] = group;
    }
  }

  getChildren(group: number): number[] {
    const children: number[] = [];
    for (let child = this.firstChild[group]; child !== ROOT_GROUP; child = this.nextSibling[child])
      children.push(child);
    return children;
  }

  /** Memoized, so it must not be called before the group's segments are final. */
  getPath(group: number): string {
    if (group === NO_GROUP) return "";
    const { length, previous } = this.table;
    return this.paths.getOrInsertComputed(group, () =>
      length[group] <= MAX_PATH_SEGMENTS
        ? extendPath(this.getPath(previous[group]), this.getFullSegment(group))
        : this.formatElidedPath(group),
    );
  }

  /** Returns the path of `group`, extended by `segment`. */
  getPathFrom(group: number, segment: number): string {
    return extendPath(this.getPath(group), this.segments[segment]);
  }

  /** Returns the group's segment, with the markers for recursion and for a linked list. */
  getFullSegment(group: number): string {
    const { segment, list, isRecursive } = this.table;
    const text = this.segments[segment[group]];
    return isRecursive[group] === 0 && list[group] === NO_GROUP ? text : this.decorateSegment(group, text);
  }

  private decorateSegment(group: number, text: string): string {
    const { table, segments } = this;
    const retainsAllAtSegment = (retainer: Retainer): boolean =>
      retainer.group === table.previous[group] &&
      segments[retainer.segment] === text &&
      retainsMost(retainer, this.totals.values[group]);
    const isElided = table.isRecursive[group] === 1 && !table.getRetainers(group).some(retainsAllAtSegment);
    const links = table.links.get(table.list[group]);
    const listSegment = links ? formatListSegment(new Set(Array.from(links, (link) => segments[link]))) : "";
    return (isElided ? ELISION : "") + text + listSegment;
  }

  private formatElidedPath(last: number): string {
    const { previous, segment } = this.table;
    const ancestors: number[] = [];
    for (let group = last; group !== NO_GROUP; group = previous[group])
      if (this.segments[segment[group]] !== "") ancestors.push(group);
    return joinSegments(ancestors.reverse(), (group) => this.getFullSegment(group));
  }
}
