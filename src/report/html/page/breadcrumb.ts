import { formatFullType } from "../../report.js";
import { describeName } from "../../text/summary.js";
import { createElement, createPathButton, getElement } from "./dom.js";
import { createSharedTag, formatMainSize } from "./size-labels.js";
import { hasAmbiguousPath, type NavigationActions, type TreemapNode } from "./treemap-node.js";

export function renderBreadcrumb(current: TreemapNode, actions: NavigationActions): void {
  const crumbs = current.ancestors().map((node) => {
    const crumb = createPathButton("name", node.data.path, () => actions.open(node), describeName(node.data));
    if (node === current) crumb.ariaCurrent = "location";
    const type = hasAmbiguousPath(node) ? [createElement("span", "name muted", formatFullType(node.data))] : [];
    return createElement("li", "", crumb, ...type, ...createSharedTag(node.data));
  });
  getElement("breadcrumb").replaceChildren(
    createElement("ol", "", ...crumbs.reverse()),
    createElement("span", "numeric", formatMainSize(current.data)),
  );
}
