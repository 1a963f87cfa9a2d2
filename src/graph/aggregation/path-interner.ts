import { IntTupleMap } from "../../collections/int-tuple-map.js";
import { MAX_PATH_SEGMENTS } from "../path.js";
import type { AggregatedDominatorTree } from "./aggregated-dominator-tree.js";
import { NO_GROUP, ROOT_GROUP } from "./path-group-table.js";

/** Identifies groups with equal paths, such as those of several types, without building the path strings. */
export class PathInterner {
  /** Memoized result of `intern(group)`, plus 1; 0 means not computed. */
  private readonly memo: Int32Array;
  private readonly indexByKey: IntTupleMap;
  private readonly segmentIds = new Map<string, number>();

  constructor(private readonly tree: AggregatedDominatorTree) {
    const { table } = tree;
    this.memo = new Int32Array(table.count);
    this.indexByKey = new IntTupleMap(table.count);
  }

  /** Returns the first interned group that has the same path as `group`. */
  intern(group: number): number {
    const { memo, indexByKey } = this;
    const { table } = this.tree;
    if (memo[group] === 0) {
      // A very long path is treated as unique, which bounds the recursion depth.
      const prefixId =
        group === ROOT_GROUP || table.length[group] > MAX_PATH_SEGMENTS
          ? NO_GROUP - group
          : this.intern(table.previous[group]);
      // Different labels may have the same text, as those of two classes with one name do.
      const segment = this.segmentIds.getOrInsert(this.tree.getFullSegment(group), this.segmentIds.size);
      memo[group] = indexByKey.add(prefixId, segment, 0, 0, group + 1);
    }
    return memo[group] - 1;
  }
}
