import type { Branch } from "../../report/report.js";
import { extendPath } from "../path.js";
import { MAX_RETAINERS } from "../trim.js";
import type { AggregatedDominatorTree } from "./aggregated-dominator-tree.js";
import { NO_GROUP } from "./path-group-table.js";
import type { Retainer } from "./retainer-lists.js";

const CLOSURE_SEGMENT = ".(closure)";

/** A path group as a branch of the untrimmed tree. Its shallow size is its bytes minus its children's. */
export class GroupBranch implements Branch {
  private cachedChildren: GroupBranch[] | undefined = undefined;

  constructor(
    private readonly tree: AggregatedDominatorTree,
    private readonly index: number,
  ) {}

  get children(): GroupBranch[] {
    this.cachedChildren ??= this.tree.getChildren(this.index).map((child) => new GroupBranch(this.tree, child));
    return this.cachedChildren;
  }

  get bytes(): number {
    return this.tree.totals.bytes[this.index];
  }

  get nativeBytes(): number {
    return this.tree.totals.nativeBytes[this.index];
  }

  get objects(): number {
    return this.tree.totals.objects[this.index];
  }

  get count(): number {
    return this.tree.totals.values[this.index];
  }

  get kind(): "path" | "shared" {
    return this.tree.table.retainerList[this.index] === 0 ? "path" : "shared";
  }

  get type(): string {
    return this.tree.types[this.tree.table.type[this.index]].name;
  }

  get detail(): string | undefined {
    return getDetail(this.tree, this.index);
  }

  get name(): string {
    const { tree, index } = this;
    const parent = tree.table.parent[index];
    if (tree.table.previous[index] === parent) return extendPath("", tree.getFullSegment(index));
    const parentPath = tree.getPath(parent);
    const path = tree.getPath(index);
    return extendPath("", path.startsWith(parentPath) ? path.slice(parentPath.length) : path);
  }

  get path(): string {
    return this.tree.getPath(this.index);
  }

  /** The retainer that names the group comes first, then the others by descending reference count. */
  get heldBy(): string[] | undefined {
    if (this.kind === "path") return undefined;
    const { tree, index, count } = this;
    const { length, previous, segment } = tree.table;
    const retainers = tree.table.getRetainers(index);
    const countReferences = ({ referenceCount }: Retainer): number => Math.min(referenceCount, count);
    const others = retainers
      .sort((a, b) => countReferences(b) - countReferences(a) || length[a.group] - length[b.group])
      .slice(0, MAX_RETAINERS)
      .map((retainer) => ({
        path: tree.getPathFrom(retainer.group, retainer.segment),
        count: countReferences(retainer),
      }))
      .sort((a, b) => b.count - a.count || a.path.length - b.path.length || (a.path < b.path ? -1 : 1));
    return [tree.getPathFrom(previous[index], segment[index]), ...others.map(({ path }) => path)];
  }

  get moreHolders(): number {
    return Math.max(0, this.tree.table.getRetainers(this.index).length - MAX_RETAINERS);
  }
}

function getDetail(tree: AggregatedDominatorTree, group: number): string | undefined {
  const { type, segment, previous } = tree.table;
  const isClosure = tree.segments[segment[group]] === CLOSURE_SEGMENT && previous[group] !== NO_GROUP;
  const owner = isClosure ? getDetail(tree, previous[group]) : undefined;
  return tree.types[type[group]].detail ?? (owner && `of ${owner}`);
}
