/** A value's size and its breakdown. Plain data: it survives `JSON.stringify` and does not reference the value. */
export interface Report {
  /** The size. `Infinity` when a time budget allowed only a lower bound. */
  readonly bytes: number;
  /** With `high`, bounds the size that a full traversal would give, allowing for sampling and other uncertainty. */
  readonly low: number;
  /** `Infinity` (`null` in JSON) when there is no upper bound. */
  readonly high: number;
  readonly sampled: boolean;
  /** From `explain`: whether the sizes were read from the engine's objects or computed from a layout. */
  readonly method?: "heap" | "model";
  /** The number of objects visited. */
  readonly objects: number;
  readonly elapsedMs: number;
  /** Sorted by descending size, or by growth in a comparison. The rows sum to `tree.bytes`. */
  readonly byType: readonly TypeTotal[];
  readonly tree: Branch;
  readonly unseen: readonly Unseen[];
  /** For a path, a class or `measure`: the retained size, which is the bytes that dropping the value would free. */
  readonly retainedBytes?: number;
  /** With `retainedBytes`: the shortest paths that retain the value or the instances, by descending `count`. */
  readonly keptBy?: readonly RetainingPath[];
  /** For a class in a heap dump: its instance count. */
  readonly instances?: number;
  /** For a JVM dump: the VM whose object layout was used, such as `JDK 25, compact headers`. */
  readonly vm?: string;
  /** For a class in a heap dump, or a path to many values: those with the largest retained size, descending. */
  readonly largest?: readonly Instance[];
  /** For a JVM dump: the softly reachable bytes. `bytes` includes them for a whole heap, and otherwise does not. */
  readonly softBytes?: number;
  /** For a JVM dump: the off-heap memory that its objects own, or with `retainedBytes` retain. Not part of `bytes`. */
  readonly nativeBytes?: number;
  /** For a streamed file: the fraction that `tree` and `byType` are extrapolated from. `bytes` counts all of it. */
  readonly detailShare?: number;
  /** Whether the dump is truncated, so that the sizes cover only the part that was written. */
  readonly partial?: boolean;
  /** The `path` option. The tree's paths start with it, and `tree.count` is the number of values that it matched. */
  readonly path?: string;
  /** In a comparison: the later size minus the earlier size. The other size fields describe the later state. */
  readonly growth?: number;
  /** In a comparison of three or more states, where each `growth` counts only what grew in every interval. */
  readonly steady?: SteadyGrowth;
  /** With the option `waste`: the possible savings, by descending `bytes`. */
  readonly waste?: readonly Waste[];
  /** From `explain`: the counts of strings whose representation may retain more than their characters. */
  readonly strings?: { readonly concatenations: number; readonly slices: number };
}

export interface SteadyGrowth {
  readonly intervalCount: number;
  /** The last state's size minus the first's, unfiltered. */
  readonly totalGrowth: number;
  /** From `findLeaks`: the calls of `work` that were measured. Each `growth` and `countGrowth` is then per call. */
  readonly callCount?: number;
}

export interface RetainingPath {
  /** From a global, a module, a class or a thread, such as `app.js.sessions[*].user`. */
  readonly path: string;
  /** The number of instances to which this is the shortest path. */
  readonly count: number;
}

export interface Instance {
  /** Such as `Shop.carts.get("acme")`. */
  readonly path: string;
  readonly type: string;
  /** The retained size. */
  readonly bytes: number;
}

/** In a comparison: the later value minus the earlier value. */
export interface GrowthFields {
  /** The change in `bytes`. */
  readonly growth?: number;
  /** The change in `count`. */
  readonly countGrowth?: number;
}

export interface TypeTotal extends GrowthFields {
  readonly type: string;
  readonly count: number;
  readonly bytes: number;
  /** The paths with the most bytes of this type, descending. They may be deeper than the tree's branches. */
  readonly paths?: readonly string[];
}

/**
 * - `path`: the objects that only one path, or one group of aggregated siblings, retains.
 * - `shared`: objects that several branches of the parent reach, so that dropping one does not free them.
 * - `self`: the shallow size of the parent's objects.
 * - `other`: the children that were too small or too deep to list.
 */
export type BranchKind = "path" | "shared" | "self" | "other";

/** Siblings of different classes may have the same `path`. `kind`, `type` and `detail` distinguish them. */
export interface Branch extends GrowthFields {
  readonly kind: BranchKind;
  /** The last path segment, such as `orders` or `[*]`. Untrusted text: escape it before displaying it. */
  readonly name: string;
  /** From the root, such as `orders[*].items`. Empty for the root. */
  readonly path: string;
  /** For values of several types, the type that retains the most bytes. */
  readonly type: string;
  /** A suffix of the type, such as a function's name and position, or `and others` for mixed types. */
  readonly detail?: string;
  /** The retained size: the bytes that dropping the branch would free. */
  readonly bytes: number;
  /** For a JVM dump: the off-heap memory that dropping the branch would free. Not part of `bytes`. */
  readonly nativeBytes?: number;
  /** The number of values aggregated in this branch. */
  readonly count: number;
  /** The number of objects visited in this branch and its descendants, which indicates its traversal time. */
  readonly objects: number;
  /** For `shared`: up to 50 of the paths that reach it, most direct first. */
  readonly heldBy?: readonly string[];
  /** The number of retaining paths that `heldBy` omits. */
  readonly moreHolders?: number;
  /** In a comparison: the earlier path of its values. A change of path is not growth. */
  readonly movedFrom?: string;
  /**
   * Sorted by descending `bytes + nativeBytes`, or by growth in a comparison. If not empty, they sum to `bytes` and
   * `growth`.
   */
  readonly children: readonly Branch[];
}

/** A category of memory that the value references and that could not be read. */
export interface Unseen {
  /** The category, such as `private fields` or `closure variables`. */
  readonly what: string;
  readonly count: number;
  /** The paths of the first few occurrences. */
  readonly paths: readonly string[];
}

export type WasteKind =
  | "duplicate strings"
  | "slices"
  | "concatenations"
  | "spare room"
  | "empty collections"
  | "boxed numbers"
  | "dictionary mode";

export interface Waste {
  readonly what: WasteKind;
  /** An aggregated path, such as `orders[*].country`. */
  readonly path: string;
  /** The number of values at `path` that the remedy applies to. */
  readonly count: number;
  /** The bytes that the remedy would save. */
  readonly bytes: number;
  /** Whether `bytes` is an upper bound, because a V8 snapshot omits small integers and the lengths of slices. */
  readonly atMost?: boolean;
}

/** Returns the type followed by its `detail`, such as a function's name. */
export function formatFullType({ type, detail }: Pick<Branch, "type" | "detail">): string {
  return detail ? `${type} ${detail}` : type;
}

export function isRemainder({ kind }: Branch): boolean {
  return kind === "self" || kind === "other";
}

export function isReport(value: unknown): value is Report {
  const { tree, byType, unseen } = Object(value);
  return Array.isArray(tree?.children) && Array.isArray(byType) && Array.isArray(unseen);
}
