import type { Branch, BranchKind } from "../../report/report.js";

/** A branch of the untrimmed comparison: the values of one type at one path, on both sides. */
export class BranchDiff implements Branch {
  readonly kind: BranchKind;
  readonly name: string;
  readonly type: string;
  readonly detail: string | undefined;
  readonly children: BranchDiff[] = [];
  bytes = 0;
  nativeBytes = 0;
  count = 0;
  objects = 0;
  growth = 0;
  countGrowth = 0;
  /** The part of `growth` that is not in a child. */
  selfGrowth = 0;
  movedFrom: string | undefined = undefined;
  /** The branch from which bytes moved here, also for a descendant of the branch that has `movedFrom`. */
  moveSource: BranchDiff | undefined = undefined;
  /** The sum of the absolute `selfGrowth` in this subtree, where gains and losses may cancel in `growth`. */
  absoluteGrowth = 0;

  /** @param source The branch whose name, path and type it takes. */
  constructor(
    readonly parent: BranchDiff | undefined,
    /** Unique among its siblings. */
    readonly key: string,
    private readonly source: Branch,
  ) {
    ({ kind: this.kind, name: this.name, type: this.type, detail: this.detail } = source);
    parent?.children.push(this);
  }

  get path(): string {
    return this.source.path;
  }

  get heldBy(): readonly string[] | undefined {
    return this.source.heldBy;
  }

  get moreHolders(): number | undefined {
    return this.source.moreHolders;
  }

  addGrowth(bytes: number): void {
    this.selfGrowth += bytes;
    for (let change: BranchDiff | undefined = this; change; change = change.parent) change.growth += bytes;
  }
}
