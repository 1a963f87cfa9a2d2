import type { Layout } from "../layouts/layout.js";

/** Computes the shallow size of a collection that is read in chunks. */
export interface CollectionSizer {
  /** The type of each chunk. */
  readonly chunkType: string;
  readonly type: string;
  /** Returns the shallow size that was counted for `chunk`. */
  add(chunk: object): number;
  /** The shallow size of the whole collection, which replaces those of its chunks. */
  computeBytes(): number;
}

export interface ChunkTarget {
  /** By default the running V8's. */
  readonly layout?: Layout | undefined;
  createCollectionSizer(isArray: boolean): CollectionSizer;
}
