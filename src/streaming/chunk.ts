import { extendPath } from "../graph/path.js";
import { formatFieldSegment } from "../read/path-segments.js";

/** The keys and indexes that lead from the root to a collection. */
export type KeyPath = readonly (string | number)[];

/**
 * A range of the members of an array or object, as a collection of that type. A member that is split itself is `null` in
 * a chunk of its parent. A value that is not split is one chunk with an empty path.
 */
export interface Chunk {
  readonly path: KeyPath;
  readonly value: unknown;
}

/** The position of a chunk in the whole value. */
export interface ChunkLocation {
  readonly path: KeyPath;
  readonly isArray: boolean;
  /** In the collection's chunks so far. */
  readonly memberCount: number;
}

export function formatPathSegment(key: string | number): string {
  return typeof key === "number" ? `[${key}]` : formatFieldSegment(key);
}

/** Joins two of a Report's paths, which start without a dot. */
export function joinPaths(parentPath: string, childPath: string): string {
  return extendPath(parentPath, childPath === "" || /^[[.]/.test(childPath) ? childPath : `.${childPath}`);
}
