import type { Tile } from "./tiling.js";

type EdgeGetter = (tile: Tile) => readonly [back: number, front: number, sideStart: number, sideEnd: number];

/** A tile's edges, in coordinates whose first axis increases in the key's direction. */
const EDGE_GETTERS: Readonly<Record<string, EdgeGetter>> = {
  ArrowRight: ({ left, top, width, height }) => [left, left + width, top, top + height],
  ArrowLeft: ({ left, top, width, height }) => [-left - width, -left, top, top + height],
  ArrowDown: ({ left, top, width, height }) => [top, top + height, left, left + width],
  ArrowUp: ({ left, top, width, height }) => [-top - height, -top, left, left + width],
};

/** Returns the nearest tile to `from` in the direction of the arrow `key`. */
export function findNeighbor(from: Tile, tiles: readonly Tile[], key: string): Tile | undefined {
  const getEdges = EDGE_GETTERS[key];
  if (!getEdges) return undefined;
  const [, front, start, end] = getEdges(from);
  const candidates = tiles.filter((tile) => {
    const [back, , sideStart, sideEnd] = getEdges(tile);
    return back >= front && sideStart < end && sideEnd > start;
  });
  return candidates.sort((a, b) => getEdges(a)[0] - getEdges(b)[0])[0];
}
