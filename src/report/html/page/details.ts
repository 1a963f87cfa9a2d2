import {
  formatBytes,
  formatCount,
  formatCountGrowth,
  formatCountWithNoun,
  formatShare,
} from "../../text/format-numbers.js";
import { describeOffHeap, describeRetainers, describeType, MAX_LISTED_RETAINERS } from "../../text/summary.js";
import { getTrend } from "../trend.js";
import { createButton, createElement, createPathButton, getElement } from "./dom.js";
import { report } from "./report-data.js";
import { describeSharedReferents, formatMainSize } from "./size-labels.js";
import { copyPath } from "./status.js";
import {
  findSharedAncestor,
  findSharedReferents,
  formatFullName,
  getQualifyingTypes,
  getRootBranch,
  type NavigationActions,
  type TreemapNode,
} from "./treemap-node.js";

const TOOLTIP_GAP = 14;

/** Renders the details panel. It updates on clicks and keys but not on hover, so that its buttons are reachable. */
export function renderDetails(node: TreemapNode, actions: NavigationActions): void {
  const { path } = node.data;
  const title = createTitle(node);
  if (path) title.append(createButton("copy", () => copyPath(path), "Copy path"));
  const shared = findSharedAncestor(node);
  const retainers = shared ? [createRetainerLinks(shared, node, actions)] : [];
  getElement("details").replaceChildren(
    title,
    createSummary(node),
    ...retainers,
    ...createReferentLinks(node, actions),
  );
}

export function attachTooltip(target: HTMLElement, node: TreemapNode): void {
  const tooltip = getElement("tooltip");
  target.addEventListener("pointermove", ({ pointerType, clientX, clientY }) => {
    if (pointerType === "touch") return;
    const retainers = node.data.kind === "shared" ? describeRetainers(node.data) : describeSharedReferents(node);
    tooltip.replaceChildren(createTitle(node), createSummary(node), createElement("p", "retainers", retainers));
    tooltip.hidden = false;
    const { offsetWidth, offsetHeight } = tooltip;
    const left = Math.min(clientX + TOOLTIP_GAP, document.body.clientWidth - offsetWidth);
    const fitsBelow = clientY + TOOLTIP_GAP + offsetHeight < innerHeight;
    tooltip.style.translate = `${left}px ${fitsBelow ? clientY + TOOLTIP_GAP : clientY - TOOLTIP_GAP - offsetHeight}px`;
  });
  target.addEventListener("pointerleave", hideTooltip);
}

export function hideTooltip(): void {
  getElement("tooltip").hidden = true;
}

function createTitle({ data }: TreemapNode): HTMLElement {
  const size = createElement("strong", "", formatMainSize(data));
  size.dataset.trend = getTrend(data);
  return createElement("p", "title", createElement("code", "", formatFullName(data)), size);
}

function createSummary(node: TreemapNode): HTMLElement {
  const { bytes, growth, countGrowth, movedFrom, objects } = node.data;
  // Steady growth is only a part of the change, so the earlier size does not follow from it.
  const isSteady = report.steady !== undefined;
  const parts = [
    growth !== undefined && `${isSteady ? "now" : `from ${formatBytes(bytes - growth)} to`} ${formatBytes(bytes)}`,
    `${formatShare(bytes, getRootBranch(node).bytes)} of the total`,
    describeOffHeap(node.data),
    describeType(node.data) + (countGrowth ? ` (${formatCountGrowth(countGrowth)})` : ""),
    ...getQualifyingTypes(node).map((type) => `in ${type}`),
    `${formatCountWithNoun(objects, "object")} visited`,
    movedFrom !== undefined && `was at ${movedFrom || "(root)"}`,
  ];
  return createElement("p", "summary", parts.filter(Boolean).join(" · "));
}

/** Lists the first `maxCount` retainers of `shared`, with a button that lists the rest. */
function createRetainerLinks(
  shared: TreemapNode,
  node: TreemapNode,
  actions: NavigationActions,
  maxCount = MAX_LISTED_RETAINERS,
): HTMLElement {
  const { heldBy = [], moreHolders = 0, path } = shared.data;
  // The retainer `index[*]` is the branch `index`.
  const open = (retainer: string): void => actions.openPath(retainer.replace(/\[\*\]$/, ""), shared);
  const links = heldBy
    .slice(0, maxCount)
    .map((retainer) => createPathButton("link", retainer, () => open(retainer), retainer || "(root)"));
  const expand = (): void => {
    const expanded = createRetainerLinks(shared, node, actions, Infinity);
    line.replaceWith(expanded);
    expanded.querySelectorAll("button")[maxCount].focus();
  };
  const restCount = heldBy.length - links.length + moreHolders;
  const rest = `${formatCount(restCount)} more`;
  const end =
    restCount === 0 ? [] : [" and ", heldBy.length > maxCount ? createButton("link expand", expand, rest) : rest];
  const start = shared === node ? "shared by " : `inside ${path}, which is shared by `;
  const line = createElement("p", "retainers", start, ...joinWithCommas(links), ...end);
  return line;
}

function createReferentLinks(node: TreemapNode, actions: NavigationActions): HTMLElement[] {
  const referents = findSharedReferents(node);
  const links = referents.slice(0, MAX_LISTED_RETAINERS).map((shared) => {
    const { path, bytes } = shared.data;
    return createPathButton("link", path, () => actions.open(shared), `${path} (${formatBytes(bytes)})`);
  });
  if (links.length === 0) return [];
  const rest = referents.length > links.length ? ` and ${referents.length - links.length} more` : "";
  return [
    createElement("p", "referents", "also reaches ", ...joinWithCommas(links), rest, ", shared with other paths"),
  ];
}

function joinWithCommas(links: readonly HTMLElement[]): (HTMLElement | string)[] {
  return links.flatMap((link) => [", ", link]).slice(1);
}
