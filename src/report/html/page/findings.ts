import type { Report, Waste } from "../../report.js";
import { sumBy } from "../../text/columns.js";
import { formatBytes, formatCount } from "../../text/format-numbers.js";
import { describeRemedy } from "../../text/remedies.js";
import { createElement, createPathButton, getElement } from "./dom.js";
import { renderBars } from "./size-labels.js";
import { copyPath } from "./status.js";
import { enableArrowNavigation, setTabStop } from "./tab-stop.js";
import type { NavigationActions } from "./treemap-node.js";

/** Renders the lists above the treemap: retaining paths, largest instances and waste. */
export function renderFindings(report: Report, actions: NavigationActions): void {
  const { keptBy = [], largest = [], waste, instances, tree } = report;
  if (keptBy.length > 0) {
    const isPlural = (instances ?? tree.count) > 1;
    const rows = keptBy.map(({ path, count }) => createCopyRow(path, isPlural ? `× ${formatCount(count)}` : "", ""));
    const otherCount = (instances ?? 0) - sumBy(keptBy, ({ count }) => count);
    if (otherCount > 0)
      rows.push(
        createElement("p", "row muted", ...createCells(`× ${formatCount(otherCount)}`, "other paths, or none")),
      );
    addList("retainers", "Kept alive by", rows);
  }
  if (largest.length > 0) {
    const rows = largest.map(({ path, bytes, type }) => createCopyRow(path, formatBytes(bytes), type));
    renderBars(rows, largest, tree.bytes);
    addList("largest", "Largest, by what dropping each would free", rows);
  }
  if (waste) {
    const rows = waste.map((entry) => createWasteRow(entry, report, actions));
    renderBars(rows, waste, tree.bytes);
    addList("waste", waste.length > 0 ? "Waste, by what the remedy would save" : "No waste found", rows);
  }
}

function createWasteRow(
  { what, path, count, bytes, atMost }: Waste,
  report: Report,
  actions: NavigationActions,
): HTMLElement {
  const saving = `${atMost ? "up to " : ""}${formatBytes(bytes)}`;
  const cells = createCells(saving, createElement("code", "", path || "(root)"), ` ${what} × ${formatCount(count)}`);
  const remedy = createElement("span", "remedy", describeRemedy(what, report));
  return createPathButton("row", path, () => actions.openPath(path), ...cells, remedy);
}

/** These paths start outside the tree and have no branch to open, so a click copies them. */
function createCopyRow(path: string, sizeText: string, type: string): HTMLElement {
  const cells = createCells(
    sizeText,
    createElement("code", "", path || "(root)"),
    createElement("span", "muted", ` ${type}`),
  );
  return createPathButton("row", path, () => copyPath(path), ...cells, createElement("span", "copy", "Copy"));
}

function createCells(sizeText: string, ...path: (Node | string)[]): HTMLElement[] {
  return [
    ...(sizeText ? [createElement("span", "numeric wide", sizeText)] : []),
    createElement("span", "path", ...path),
  ];
}

function addList(id: string, title: string, rows: readonly HTMLElement[]): void {
  const list = createElement("ol", "", ...rows.map((row) => createElement("li", "", row)));
  const section = createElement("section", "card", createElement("h2", "", title), list);
  section.id = id;
  section.tabIndex = -1;
  getElement("findings").append(section);
  setTabStop(list);
  enableArrowNavigation(list);
}
