import type { Report } from "../report/report.js";
import { aggregateByPath } from "./aggregation/aggregate-by-path.js";
import { GroupBranch } from "./aggregation/group-branch.js";
import { findOutliers } from "./aggregation/outliers.js";
import { ROOT_GROUP } from "./aggregation/path-group-table.js";
import { sumByType, trimTypes } from "./by-type.js";
import { computeDominators } from "./dominance/dominators.js";
import { computeRetainedSizes, type Dominance } from "./dominance/retained-sizes.js";
import { formatPath } from "./path.js";
import type { SpanningTree, UnseenOrdinals } from "./spanning-tree.js";
import { getTotalBytes, trimTree } from "./trim.js";
import { addTypePaths } from "./type-paths.js";
import { attachUntrimmed } from "./untrimmed.js";
import type { WasteLog } from "./waste-log.js";
import { summarizeWaste } from "./waste-summary.js";

export type Analysis = Pick<Report, "objects" | "byType" | "tree" | "unseen" | "nativeBytes" | "waste">;

/** Data that the producer of a spanning tree attaches to its ordinals. */
export interface NodeAnnotations {
  readonly unseenOrdinals?: readonly UnseenOrdinals[];
  /** The off-heap bytes of the ordinals that own any. */
  readonly nativeBytes?: ReadonlyMap<number, number>;
  readonly waste?: WasteLog | undefined;
}

/** The first phase of an analysis. It determines the outliers, whose names the second phase needs. */
export interface DominatorTree extends Dominance {
  readonly outliers: ReadonlySet<number>;
}

export function computeDominatorTree(spanningTree: SpanningTree): DominatorTree {
  const dominator = computeDominators(spanningTree);
  const retained = computeRetainedSizes(spanningTree, dominator);
  return { dominator, retained, outliers: findOutliers(spanningTree, retained) };
}

/** Computes the parts of a Report that depend only on the graph. */
export function analyseTree(
  spanningTree: SpanningTree,
  { unseenOrdinals = [], nativeBytes, waste }: NodeAnnotations,
  dominatorTree: DominatorTree = computeDominatorTree(spanningTree),
): Analysis {
  const aggregation = aggregateByPath(spanningTree, dominatorTree, dominatorTree.outliers, nativeBytes);
  const root = new GroupBranch(aggregation.tree, ROOT_GROUP);
  const byType = addTypePaths(sumByType(spanningTree), spanningTree, aggregation);
  const tree = trimTree(root, getTotalBytes);
  const unseen = unseenOrdinals.map(({ what, count, ordinals }) => ({
    what,
    count,
    paths: [...new Set(ordinals.map((ordinal) => formatPath(spanningTree, ordinal)))],
  }));
  return {
    objects: tree.objects,
    byType: trimTypes(byType),
    tree: attachUntrimmed(tree, { tree: root, byType }),
    unseen,
    ...(root.nativeBytes > 0 && { nativeBytes: root.nativeBytes }),
    ...(waste && { waste: summarizeWaste(waste, aggregation) }),
  };
}
