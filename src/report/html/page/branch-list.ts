import { type Branch, formatFullType } from "../../report.js";
import { formatBytes, formatCountWithNoun, formatShare } from "../../text/format-numbers.js";
import { describeName, describeOffHeap } from "../../text/summary.js";
import { attachTooltip } from "./details.js";
import { createElement, createPathButton, getElement } from "./dom.js";
import { createSharedTag, describeSharedReferents, formatMainSize, renderBars } from "./size-labels.js";
import { setTabStop } from "./tab-stop.js";
import {
  formatFullName,
  getQualifyingTypes,
  getRootBranch,
  type NavigationActions,
  type TreemapNode,
} from "./treemap-node.js";
import type { ViewState } from "./view-state.js";

const NO_MATCHES_MESSAGE = "The report lists only the larger branches. The rest is counted within them.";
const MIN_DOMINANT_GROWTH_SHARE = 0.95;

/** Renders the children of the current node, or the search matches, including those too small for a tile. */
export function renderBranchList({ current, selected, matches }: ViewState, actions: NavigationActions): void {
  const totalBytes = getRootBranch(current).bytes;
  const createRow = (node: TreemapNode): HTMLElement => {
    const { data } = node;
    const row = createPathButton(
      `row ${data.kind}`,
      data.path,
      () => actions.open(node),
      createElement("span", "name", matches ? formatFullName(data) : describeName(data)),
      ...createSharedTag(data),
      createElement("span", "type", data.detail ? "" : data.type),
      createElement("span", "numeric", formatMainSize(data)),
      data.growth === undefined
        ? createElement("span", "numeric muted", formatShare(data.bytes, totalBytes))
        : createElement("span", "numeric muted wide", formatBytes(data.bytes)),
      ...createSubtitle(node, matches !== undefined),
    );
    if (node === (selected ?? current)) row.ariaCurrent = "true";
    attachTooltip(row, node);
    return row;
  };
  const nodes = matches ?? current.children ?? [current];
  const rows = nodes.map(createRow);
  const branches = nodes.map(({ data }) => data);
  renderBars(rows, branches, matches ? totalBytes : current.data.bytes);

  const title = current.data.growth === undefined ? "Branches" : "Branches, by growth";
  getElement("branches-title").textContent = matches ? formatCountWithNoun(matches.length, "matching path") : title;
  const list = getElement("branches");
  list.replaceChildren(...rows.map((row) => createElement("li", "", row)));
  if (rows.length === 0) list.append(createElement("li", "none", NO_MATCHES_MESSAGE));
  setTabStop(list, list.querySelector("[aria-current]"));
}

/** The row's second line, which wraps, so that a function's name is never truncated. */
function createSubtitle(node: TreemapNode, isMatch: boolean): HTMLElement[] {
  const parts = [
    describeDetail(node),
    ...(isMatch ? getQualifyingTypes(node).map((type) => `in ${type}`) : []),
    describeOffHeap(node.data),
    describeSharedReferents(node),
  ].filter(Boolean);
  return parts.length > 0 ? [createElement("span", "subtitle", parts.join(" · "))] : [];
}

/** In a comparison, a branch without a `detail` shows that of the descendant that has nearly all its growth. */
function describeDetail({ data }: TreemapNode): string {
  const { growth = 0, path } = data;
  const isDominant = (child: Branch): boolean =>
    growth > 0 && child.kind === "path" && (child.growth ?? 0) >= MIN_DOMINANT_GROWTH_SHARE * growth;
  let branch: Branch | undefined = data;
  while (branch && !branch.detail) branch = branch.children.find(isDominant);
  return branch ? `${branch.path.slice(path.length)} ${formatFullType(branch)}`.trim() : "";
}
