import type { AggregatedDominatorTree } from "./aggregated-dominator-tree.js";
import { ROOT_GROUP, retainsMost } from "./path-group-table.js";

/** Names each shared group after its retainer with the shortest path, such as a table instead of its history. */
export function nameByNearestRetainers(tree: AggregatedDominatorTree): void {
  const { table, totals } = tree;
  const { count, retainerList, length, previous, segment } = table;
  /** For each group, the shared groups that it may name. */
  const groupsByRetainer = new Map<number, [group: number, segment: number][]>();
  for (let group = 0; group < count; group++) {
    if (retainerList[group] === 0) continue;
    table.getRetainers(group).forEach((retainer, index) => {
      if (index === 0 || retainsMost(retainer, totals.values[group]))
        groupsByRetainer.getOrInsert(retainer.group, []).push([group, retainer.segment]);
    });
  }
  if (groupsByRetainer.size === 0) return;

  // Ties are broken alphabetically, so that a name does not depend on the traversal order.
  const sortsBefore = (from: number, candidate: number, group: number): boolean =>
    tree.getPathFrom(from, candidate) < tree.getPathFrom(previous[group], segment[group]);
  const isNamed = new Uint8Array(count);
  for (let level = [ROOT_GROUP], pathLength = 1; level.length > 0; pathLength++) {
    const next: number[] = [];
    const add = (group: number): void => {
      isNamed[group] = 1;
      length[group] = pathLength;
      next.push(group);
    };
    for (const parent of level) {
      for (const child of tree.getChildren(parent)) if (retainerList[child] === 0) add(child);
      for (const [group, candidate] of groupsByRetainer.get(parent) ?? []) {
        if (isNamed[group] === 0) add(group);
        else if (length[group] < pathLength || !sortsBefore(parent, candidate, group)) continue;
        previous[group] = parent;
        segment[group] = candidate;
      }
    }
    level = next;
  }
}
