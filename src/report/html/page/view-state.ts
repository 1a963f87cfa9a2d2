import type { TreemapNode } from "./treemap-node.js";

/** The page's view state. */
export interface ViewState {
  /** The node that fills the treemap. */
  readonly current: TreemapNode;
  /** A child of `current`. */
  readonly selected?: TreemapNode;
  /** The search results, while there is a query. */
  readonly matches?: readonly TreemapNode[];
  /** The quantity that a tile's area represents. `change` is the absolute growth. */
  readonly area: "size" | "change";
}
