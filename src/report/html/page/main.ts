import { hierarchy } from "d3-hierarchy";
import { escapeUnprintable } from "../../text/escape-unprintable.js";
import { renderBranchList } from "./branch-list.js";
import { renderBreadcrumb } from "./breadcrumb.js";
import { hideTooltip, renderDetails } from "./details.js";
import { getElement } from "./dom.js";
import { renderFindings } from "./findings.js";
import { report } from "./report-data.js";
import { formatTypeQuery, parseQuery, searchNodes } from "./search.js";
import { copyPath, showStatus } from "./status.js";
import { enableArrowNavigation } from "./tab-stop.js";
import { Treemap } from "./treemap.js";
import {
  findClosestNode,
  formatFullName,
  listPathAliases,
  type NavigationActions,
  type TreemapNode,
} from "./treemap-node.js";
import { TypeTable } from "./type-table.js";
import { formatFragment, resolveFragment } from "./url-fragment.js";
import type { ViewState } from "./view-state.js";

const root: TreemapNode = hierarchy(report.tree, (branch) => branch.children);
const searchInput = getElement<HTMLInputElement>("search");

let view: ViewState = { current: root, area: report.growth === undefined ? "size" : "change" };
/** The URL fragment that the current view corresponds to. */
let currentFragment = location.hash;

const actions: NavigationActions = {
  open: (node) => navigate(createView(node), node),
  openPath(path, excluded) {
    const candidates = root.descendants().filter((node) => !excluded || !node.ancestors().includes(excluded));
    const closest = findClosestNode(path, candidates) ?? root;
    actions.open(closest);
    if (!listPathAliases(closest).includes(escapeUnprintable(path))) showMissingPath(path, closest);
  },
  select(selected) {
    render({ selected });
    treemap.focus();
  },
};
const treemap = new Treemap(getElement("treemap"), actions);
const typeTable = new TypeTable(getElement("types"), report, (type) => {
  runSearch(searchInput.value === formatTypeQuery(type) ? "" : formatTypeQuery(type));
});

function createView(node: TreemapNode): Partial<ViewState> {
  return node.children ? { current: node, selected: undefined } : { current: node.parent ?? root, selected: node };
}

function render(change: Partial<ViewState>): void {
  const { current, matches } = view;
  view = { ...view, ...change };
  hideTooltip();
  renderBreadcrumb(view.current, actions);
  renderDetails(view.selected ?? view.current, actions);
  renderBranchList(view, actions);
  if (view.matches ? view.matches !== matches : matches || view.current !== current)
    getElement("branch-list").scrollTop = 0;
  treemap.render(view);
}

/** Only a zoom adds a history entry. A selection replaces the current entry. */
function navigate(change: Partial<ViewState>, target: TreemapNode): void {
  const isZoom = change.current !== view.current;
  location[isZoom ? "assign" : "replace"](`#${formatFragment(target, root)}`);
  currentFragment = location.hash;
  render(change);
  treemap.focus();
  for (const id of ["chart", "details"]) getElement(id).scrollIntoView({ block: "nearest" });
}

function applyFragment(): void {
  currentFragment = location.hash;
  const { node, missingPath } = resolveFragment(root);
  render(createView(node));
  if (missingPath !== undefined) showMissingPath(missingPath, node);
}

function showMissingPath(path: string, closest: TreemapNode): void {
  showStatus(`This report has no branch ${path}. Showing the closest: ${formatFullName(closest.data)}`);
}

function runSearch(text: string): void {
  searchInput.value = text;
  const query = parseQuery(text, report.byType);
  typeTable.applyQuery(query);
  render({ matches: query && searchNodes(root, query) });
}

function handleKeyDown(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const { key } = event;
  const { current, selected, matches } = view;
  const path = (event.target as HTMLElement).dataset.path ?? (selected ?? current).data.path;
  const isTyping = event.target === searchInput;
  if (isTyping && key === "Enter" && matches?.[0]) actions.open(matches[0]);
  else if (key === "Escape" && searchInput.value) runSearch("");
  else if (isTyping && key === "Escape") treemap.focus();
  else if (isTyping) return;
  else if (key.startsWith("Arrow") && event.target === document.body) treemap.selectLargest();
  else if (key === "/") searchInput.select();
  else if (key.toLowerCase() === "c" && path) copyPath(path);
  else if ((key === "Escape" || key === "Backspace") && current.parent) {
    navigate({ current: current.parent, selected: current }, current.parent);
  } else return;
  event.preventDefault();
}

getElement("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
});
for (const radio of document.querySelectorAll<HTMLInputElement>("[name=area]")) {
  radio.addEventListener("change", () => render({ area: radio.value as ViewState["area"] }));
}
searchInput.addEventListener("input", () => runSearch(searchInput.value));
addEventListener("keydown", handleKeyDown);
addEventListener("hashchange", () => location.hash !== currentFragment && applyFragment());
new ResizeObserver(() => treemap.render(view)).observe(treemap.container);
enableArrowNavigation(getElement("branches"));
renderFindings(report, actions);
applyFragment();
