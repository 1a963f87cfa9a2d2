import { type HierarchyRectangularNode, hierarchy, treemap, treemapSquarify } from "d3-hierarchy";
import { isRemainder } from "../../report.js";
import type { TreemapNode } from "./treemap-node.js";
import type { ViewState } from "./view-state.js";

export interface Tile {
  readonly node: TreemapNode;
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
  /** 1 for the children of the current node. */
  readonly level: number;
  readonly hue: number;
  /** Whether its children are drawn inside it. */
  readonly isExpanded: boolean;
}

type LayoutNode = HierarchyRectangularNode<TreemapNode>;

const HUES = [250, 165, 65, 310, 25, 205, 125, 345, 280, 95];
const GAP = 3;
const TITLE_HEIGHT = 24;
const MAX_LEVELS = 5;
/** The children of a tile with this fraction of the bytes get distinct hues, to avoid a single-colour treemap. */
const DOMINANT_SHARE = 0.75;

function isExpanded({ children, depth, x0, x1, y0, y1 }: LayoutNode): boolean {
  return children !== undefined && depth < MAX_LEVELS && x1 - x0 > 84 && y1 - y0 > 2.25 * TITLE_HEIGHT;
}

/** Lays out the current node's descendants in a rectangle. Parents precede their children. */
export function layOutTiles({ current, area }: ViewState, width: number, height: number): Tile[] {
  const root = hierarchy(current, (node) => node.children)
    .sum(({ children, data }) => (children ? 0 : area === "size" ? data.bytes : Math.abs(data.growth ?? 0)))
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  if (!root.value) return [];
  const box = treemap<TreemapNode>()
    .tile(treemapSquarify.ratio(1.3))
    .size([width, height])
    .round(true)
    .paddingInner(GAP)
    .paddingOuter(({ depth }) => (depth > 0 ? GAP : 0))
    .paddingTop(({ depth }) => (depth > 0 ? TITLE_HEIGHT : 0))(root);

  const tiles: Tile[] = [];
  let usedHueCount = 0;
  const isDominant = ({ data }: TreemapNode): boolean => data.bytes > current.data.bytes * DOMINANT_SHARE;
  const addTiles = (boxes: LayoutNode[], parentHue: number): void => {
    for (const layoutNode of boxes) {
      const { data: node, x0, x1, y0, y1, depth } = layoutNode;
      if (x1 - x0 < 2 || y1 - y0 < 2) continue;
      const hasOwnHue = isDominant(node.parent ?? node) && !isDominant(node) && !isRemainder(node.data);
      const hue = hasOwnHue ? HUES[usedHueCount++ % HUES.length] : parentHue;
      const size = { width: x1 - x0, height: y1 - y0 };
      tiles.push({
        node,
        left: x0,
        top: y0,
        ...size,
        level: Math.max(depth, 1),
        hue,
        isExpanded: isExpanded(layoutNode),
      });
      if (isExpanded(layoutNode)) addTiles(layoutNode.children ?? [], hue);
    }
  };
  addTiles(box.children ?? [box], HUES[0]);
  return tiles;
}
