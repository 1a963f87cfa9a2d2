import type { Branch } from "../../report.js";
import { escapeUnprintable } from "../../text/escape-unprintable.js";
import { formatBytes } from "../../text/format-numbers.js";
import { describeName, describeOffHeap, describeType } from "../../text/summary.js";
import { getTrend } from "../trend.js";
import { attachTooltip } from "./details.js";
import { createElement, createPathButton } from "./dom.js";
import { describeSharedReferents, formatMainSize } from "./size-labels.js";
import { findNeighbor } from "./tile-navigation.js";
import { layOutTiles, type Tile } from "./tiling.js";
import { formatFullName, type NavigationActions, type TreemapNode } from "./treemap-node.js";
import type { ViewState } from "./view-state.js";

/** Tiles reuse their elements between renders, so that a zoom is a CSS transition. */
export class Treemap {
  readonly #buttons = new Map<TreemapNode, HTMLButtonElement>();
  #tiles: Tile[] = [];
  /** The selected tile, or else the container, which represents the current node. */
  #tabStop: HTMLElement;

  constructor(
    readonly container: HTMLElement,
    readonly actions: NavigationActions,
  ) {
    this.#tabStop = container;
    container.addEventListener("keydown", (event) => this.#handleArrowKey(event));
  }

  render(view: ViewState): void {
    const { current, selected, matches = [] } = view;
    this.#tiles = layOutTiles(view, this.container.clientWidth, this.container.clientHeight);
    const visibleNodes = new Set(this.#tiles.map(({ node }) => node));
    for (const [node, stale] of this.#buttons) {
      if (visibleNodes.has(node)) continue;
      stale.remove();
      this.#buttons.delete(node);
    }
    // A match that has no tile highlights its nearest ancestor that has one.
    const highlighted = new Set(
      matches.flatMap((node) => node.ancestors().filter((ancestor) => visibleNodes.has(ancestor))[0] ?? []),
    );
    // Other tiles are dimmed only if that distinguishes a match from them.
    const isDimming = highlighted.size > 0 && !matches.includes(current);
    for (const { node, left, top, width, height, level, hue, isExpanded } of this.#tiles) {
      const target = this.#buttons.get(node) ?? this.#createTile(node);
      const colour =
        node.data.growth === undefined ? `--hue:${hue}` : `--intensity:${computeChangeIntensity(node.data)}`;
      target.style.cssText = `left:${left}px;top:${top}px;width:${width}px;height:${height}px;--level:${level};${colour}`;
      target.classList.toggle("expanded", isExpanded);
      target.classList.toggle("selected", node === selected);
      target.classList.toggle("match", highlighted.has(node));
      target.classList.toggle("dimmed", isDimming && !node.ancestors().some((ancestor) => highlighted.has(ancestor)));
    }
    this.container.ariaLabel = escapeUnprintable(`Treemap of ${formatFullName(current.data)}`);
    this.#tabStop.tabIndex = -1;
    this.#tabStop = (selected && this.#buttons.get(selected)) ?? this.container;
    this.#tabStop.tabIndex = 0;
  }

  focus(): void {
    this.#tabStop.focus({ preventScroll: true });
  }

  /** Selects the largest tile. */
  selectLargest(): void {
    if (this.#tiles[0]) this.actions.select(this.#tiles[0].node);
  }

  #createTile(node: TreemapNode): HTMLButtonElement {
    const { data } = node;
    const sizeText = formatMainSize(data) + (data.kind === "shared" ? " shared" : "");
    const label = createElement(
      "span",
      "label",
      createElement("span", "name", describeName(data)),
      createElement("span", "size", sizeText),
      ...[describeType(data), describeOffHeap(data), describeSharedReferents(node)]
        .filter(Boolean)
        .map((line) => createElement("span", "type", line)),
      ...(data.growth === undefined ? [] : [createElement("span", "type", `now ${formatBytes(data.bytes)}`)]),
    );
    const tileButton = createPathButton(`tile ${data.kind}`, data.path, () => this.actions.open(node), label);
    tileButton.classList.toggle("zoomable", node.children !== undefined);
    tileButton.dataset.trend = getTrend(data);
    tileButton.ariaLabel = escapeUnprintable(`${formatFullName(data)}, ${sizeText}`);
    tileButton.tabIndex = -1;
    attachTooltip(tileButton, node);
    this.#buttons.set(node, tileButton);
    this.container.append(tileButton);
    return tileButton;
  }

  #handleArrowKey(event: KeyboardEvent): void {
    if (!event.key.startsWith("Arrow") || event.altKey || event.metaKey) return;
    event.preventDefault();
    const siblings = this.#tiles.filter(({ level }) => level === 1);
    const from = siblings.find(({ node }) => this.#buttons.get(node) === event.target);
    const next = from && findNeighbor(from, siblings, event.key);
    if (next) this.actions.select(next.node);
    else if (!from) this.selectLargest();
  }
}

/** Returns 0 for an unchanged branch, up to 1 for an added or removed one. The cube root amplifies small changes. */
function computeChangeIntensity({ bytes, growth = 0 }: Branch): number {
  return growth === 0 ? 0 : Math.cbrt(Math.abs(growth) / Math.max(bytes, bytes - growth));
}
