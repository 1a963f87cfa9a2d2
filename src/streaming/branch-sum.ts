import type { Branch, BranchKind } from "../report/report.js";
import { joinPaths } from "./chunk.js";

/** Bounds the memory of a sum whose keys are data. */
const MAX_RETAINED_CHILDREN = 1000;

/** The sum of the branches at one path, in the Reports of many chunks. */
export class BranchSum {
  bytes = 0;
  count = 0;
  objects = 0;
  type = "";
  heldBy: Branch["heldBy"];
  moreHolders: Branch["moreHolders"];
  readonly children: Map<string, BranchSum> = new Map();
  /** `type` comes from the chunk in which the branch was largest. */
  #maxBytes = -1;

  constructor(
    readonly name: string,
    readonly kind: BranchKind = "path",
  ) {}

  getChild(name: string, kind: BranchKind = "path"): BranchSum {
    return this.children.getOrInsertComputed(kind === "other" ? kind : kind + name, () => new BranchSum(name, kind));
  }

  /**
   * @param rebase Maps a path in `source` to its path in the whole value.
   * @param rename Does the same for the name of a direct child.
   */
  add(source: Branch | BranchSum, rebase: (path: string) => string = String, rename: typeof rebase = String): void {
    this.bytes += source.bytes;
    this.count += source.count;
    this.objects += source.objects;
    if (source.bytes > this.#maxBytes) [this.#maxBytes, this.type] = [source.bytes, source.type];
    if (!this.heldBy) [this.heldBy, this.moreHolders] = [source.heldBy?.map(rebase), source.moreHolders];
    for (const child of source.children.values())
      if (child.kind !== "self") this.getChild(rename(child.name), child.kind).add(child, rebase);
    if (this.children.size <= 2 * MAX_RETAINED_CHILDREN) return;
    const smallest = new Set(
      [...this.children.values()].sort((a, b) => b.bytes - a.bytes).slice(MAX_RETAINED_CHILDREN),
    );
    this.mergeChildren("", "other", (child) => child.kind !== "other" && smallest.has(child));
    this.getChild("", "other").children.clear();
  }

  /** Merges the children that `shouldMerge` selects into the child with `name` and `kind`. */
  mergeChildren(name: string, kind: BranchKind, shouldMerge: (child: BranchSum) => boolean): void {
    for (const [key, child] of [...this.children]) {
      if (!shouldMerge(child)) continue;
      this.children.delete(key);
      this.getChild(name, kind).add(child);
    }
  }

  buildBranch(parentPath: string): Branch {
    const path = this.heldBy?.[0] ?? joinPaths(parentPath, this.name);
    return { ...this, path, children: Array.from(this.children.values(), (child) => child.buildBranch(path)) };
  }
}
