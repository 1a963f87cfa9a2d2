import { MAX_NODES_OR_EDGES } from "../../graph/heap-graph.js";
import { HeapDumpError } from "../input/dump-error.js";

/** The encoding of the nodes or of the edges, which differs between V8 versions. */
export interface TableHeader {
  readonly count: number;
  readonly fields: readonly string[];
  /** The names of the values of the `type` field. */
  readonly kinds: readonly string[];
}

export interface SnapshotHeader {
  readonly nodes: TableHeader;
  readonly edges: TableHeader;
  /** Empty if the snapshot does not describe its locations. */
  readonly locationFields: readonly string[];
  /** Embedder memory that no node represents. */
  readonly extraNativeBytes: number;
}

export const NODE_FIELDS: readonly string[] = ["type", "name", "self_size", "edge_count"];
export const EDGE_FIELDS: readonly string[] = ["type", "name_or_index", "to_node"];
const MAX_FIELDS = 64;
const MAX_KINDS = 256;

export function parseHeader(json: unknown, offset: number): SnapshotHeader {
  const snapshot = Object(json);
  const meta = Object(snapshot.meta);
  const parseTable = (item: string, required: readonly string[]): TableHeader => {
    const createError = (fieldName: string): Error =>
      new HeapDumpError(`corrupt: the header has no valid ${fieldName}`, offset);
    const fields = meta[`${item}_fields`];
    if (!isStringArray(fields, MAX_FIELDS) || !required.every((name) => fields.includes(name))) {
      throw createError(`${item}_fields`);
    }
    const kinds = meta[`${item}_types`]?.[fields.indexOf("type")];
    if (!isStringArray(kinds, MAX_KINDS)) throw createError(`${item}_types`);
    const count = snapshot[`${item}_count`];
    if (typeof count !== "number" || !Number.isInteger(count) || count < 1) throw createError(`${item}_count`);
    if (count > MAX_NODES_OR_EDGES) {
      throw new HeapDumpError(`too large: ${count} ${item}s, over the limit of ${MAX_NODES_OR_EDGES},`, offset);
    }
    return { count, fields, kinds };
  };
  const extraNativeBytes = snapshot.extra_native_bytes;
  return {
    locationFields: isStringArray(meta.location_fields, MAX_FIELDS) ? meta.location_fields : [],
    extraNativeBytes: Number.isSafeInteger(extraNativeBytes) && extraNativeBytes > 0 ? extraNativeBytes : 0,
    nodes: parseTable("node", NODE_FIELDS),
    edges: parseTable("edge", EDGE_FIELDS),
  };
}

function isStringArray(value: unknown, maxLength: number): value is string[] {
  return Array.isArray(value) && value.length <= maxLength && value.every((name) => typeof name === "string");
}
