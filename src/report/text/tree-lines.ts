import { type Branch, isRemainder } from "../report.js";
import type { StyledLine } from "./ansi.js";
import { type ColumnFormatter, sumBy, sumRows } from "./columns.js";
import { describeName, describeOffHeap, describeRetainers, describeType } from "./summary.js";

export interface TreeLimits {
  readonly depth: number;
  readonly top: number;
  /** Smaller branches are omitted, except for the root's `path` children outside a comparison. */
  readonly minBytes: number;
  /** In a comparison, the levels shown below an entirely new branch, whose rows would displace other growth. */
  readonly newBranchDepth: number;
}

/** A branch is merged into its child's row if the child has at least this fraction of its bytes. */
const MIN_DOMINANT_CHILD_SHARE = 0.95;
const MAX_REPEATED_PREFIX_LENGTH = 30;

export function formatTree(
  root: Branch,
  columns: ColumnFormatter,
  { depth, top, minBytes, newBranchDepth }: TreeLimits,
): StyledLine[] {
  const isComparison = root.growth !== undefined;
  const lines = [columns.formatHeading(isComparison ? "Count" : "Objects", "Path")];

  const selectChildren = ({ children }: Branch, level: number): Branch[] => {
    const isNotable = (child: Branch): boolean =>
      (getRankingBytes(child) > 0 && getRankingBytes(child) >= minBytes) ||
      (!isComparison && level === 1 && child.kind === "path");
    const topChildren = children
      .filter((child) => child.kind !== "other" && isNotable(child))
      .sort((a, b) => getRankingBytes(b) - getRankingBytes(a))
      .slice(0, top);
    if (topChildren.every(({ kind }) => kind === "self")) return [];
    const shown = children.filter((child) => topChildren.includes(child));
    const rest = children.filter((child) => !topChildren.includes(child));
    const { bytes, growth } = sumRows(rest);
    const restBytes = isComparison ? Math.abs(growth) : bytes;
    if (restBytes === 0 || (restBytes < minBytes && !rest.some(isNotable))) return shown;
    if (rest.length === 1) return [...shown, { ...rest[0], children: [] }];
    const objects = sumBy(rest, (child) => child.objects);
    const nativeBytes = sumBy(rest, (child) => child.nativeBytes ?? 0);
    const other = { kind: "other", name: "(other)", path: "", type: "", count: 0, children: [] } as const;
    return [...shown, { ...other, bytes, objects, nativeBytes, ...(isComparison && { growth }) }];
  };

  /** Merges a chain of single dominant children into one row, so that the chain does not exhaust `depth`. */
  const collapseChain = (branch: Branch, level: number): Branch => {
    const [child, ...others] = selectChildren(branch, level + 1);
    if (child?.kind !== "path" || others.length > 0 || !child.path.startsWith(branch.path)) return branch;
    const isSingleValue = isComparison ? Math.abs(branch.countGrowth ?? 0) <= 1 : branch.count <= 1 && child.count <= 1;
    if (!isSingleValue || getRankingBytes(child) < MIN_DOMINANT_CHILD_SHARE * getRankingBytes(branch)) return branch;
    const name = branch.name + child.path.slice(branch.path.length);
    return collapseChain({ ...child, name, movedFrom: child.movedFrom ?? branch.movedFrom }, level);
  };

  const addChildren = (parent: Branch, level: number, lastLevel: number, prefix: string): void => {
    if (level > lastLevel) return;
    selectChildren(parent, level).forEach((child, index, { length }) => {
      const [connector, continuation] = level === 1 ? ["", ""] : index < length - 1 ? ["├ ", "│ "] : ["└ ", "  "];
      const branch = collapseChain(child, level);
      addBranch(branch, parent, prefix + connector, prefix + continuation);
      const limit = branch.growth === branch.bytes ? Math.min(lastLevel, level + newBranchDepth) : lastLevel;
      addChildren(branch, level + 1, limit, prefix + continuation);
    });
  };

  const addBranch = (branch: Branch, parent: Branch, prefix: string, continuationPrefix: string): void => {
    const isShared = branch.kind === "shared";
    const type = describeType(branch);
    const totals = isComparison ? branch : { ...branch, count: branch.objects };
    lines.push([
      ...columns.formatRow(totals, isShared ? "yellow" : isRemainder(branch) ? "dim" : "cyan"),
      [prefix, "dim"],
      [describeName(branch), isRemainder(branch) ? "dim" : "plain"],
      [branch.nativeBytes ? `  + ${describeOffHeap(branch)}` : "", "yellow"],
      [type && `  ${type}`, "dim"],
    ]);
    const notes = [
      isShared && describeRetainers(abbreviateRetainers(branch, parent)),
      branch.movedFrom && `moved from ${branch.movedFrom}`,
    ];
    for (const note of notes) if (note) lines.push([columns.indent, [continuationPrefix, "dim"], [note, "yellow"]]);
  };

  addChildren(root, 1, depth, "");
  if (lines.length === 1) addBranch(root, root, "", "");
  return lines;
}

/** Replaces a long parent path, with which every retainer of a nested branch starts, with an ellipsis. */
function abbreviateRetainers(branch: Branch, { path }: Branch): Branch {
  if (path.length <= MAX_REPEATED_PREFIX_LENGTH) return branch;
  const abbreviate = (retainer: string): string =>
    retainer.startsWith(path) ? `…${retainer.slice(path.length)}` : retainer;
  return { ...branch, heldBy: branch.heldBy?.map(abbreviate) };
}

/** The bytes by which rows are selected. In a comparison, a branch with no growth may have a descendant that grew. */
export function getRankingBytes({ bytes, nativeBytes = 0, growth, children }: Branch): number {
  return growth === undefined ? bytes + nativeBytes : Math.max(Math.abs(growth), ...children.map(getRankingBytes));
}
