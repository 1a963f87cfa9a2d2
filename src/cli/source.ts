import { closeSync, fstatSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import { heapFormatOf } from "../dumps/format.js";
import { withErrorContext } from "./errors.js";

export const FORMATS = ["json", "jsonl", "csv", "tsv", "parquet", "module", "dump"] as const;

export type Format = (typeof FORMATS)[number];
export type DataFormat = Exclude<Format, "module" | "dump">;

/** An opened input. Serializable, so that it can be sent to a child process. */
export interface Source {
  /** For messages and titles. */
  readonly name: string;
  /** Absent for standard input. */
  readonly path?: string;
  readonly fd: number;
  /** For text, `json` is a default that content detection may override. */
  readonly format: Format;
  /** Only for a directory: its data files at any depth, sorted. `format` is that of the first. */
  readonly files?: readonly string[];
  /** Absent for a pipe. */
  readonly diskBytes?: number;
  /** The first bytes of a file; empty for a pipe, which can be read only once. */
  readonly head: Uint8Array;
}

const HEAD_BYTES = 32;
/** The magic number, and the first field of a page's header. */
export const PARQUET_SIGNATURE = "PAR1\x15";

const FORMAT_BY_NAME: readonly (readonly [RegExp, Format])[] = [
  [/\.(jsonl|ndjson|jsonlines|ldjson)(\.(gz|zst|deflate|snappy|lz4|bz2))?$/i, "jsonl"],
  [/\.csv(\.(gz|zst|deflate|snappy|lz4|bz2))?$/i, "csv"],
  [/\.(tsv|tab)(\.(gz|zst|deflate|snappy|lz4|bz2))?$/i, "tsv"],
  [/\.(parquet|parq|pq)$/i, "parquet"],
  [/\.[cm]?[jt]s$/i, "module"],
  [/\.(heapsnapshot|hprof)(\.gz|\.zst)?$/i, "dump"],
];

async function detectFormat(path: string | undefined, head: Buffer): Promise<Format> {
  if (head.toString("latin1").startsWith(PARQUET_SIGNATURE)) return "parquet";
  if (path === undefined) return "json";
  const extensionMatch = FORMAT_BY_NAME.find(([pattern]) => pattern.test(path));
  return extensionMatch?.[1] ?? ((await heapFormatOf(path)) ? "dump" : "json");
}

/** Spark writes a table as a directory tree, and prefixes what is not data with a dot, or with `_` and no `=`. */
function listDataFiles(directory: string): string[] {
  return readdirSync(directory)
    .filter((name) => !/^\.|^_[^=]*$/.test(name))
    .sort()
    .map((name) => join(directory, name))
    .flatMap((path) => (statSync(path).isDirectory() ? listDataFiles(path) : path));
}

async function describeDirectory(
  directory: string,
  explicitFormat: Format | undefined,
): Promise<Omit<Source, "name" | "fd">> {
  const files = listDataFiles(directory);
  if (files.length === 0) throw new Error("is a directory with no data files");
  const { fd, format } = await openSource(files[0], explicitFormat);
  closeSync(fd);
  if (format === "module" || format === "dump") {
    throw new Error(`is a directory, which must contain only data files; ${files[0]} is a ${format}`);
  }
  const diskBytes = files.reduce((sum, file) => sum + statSync(file).size, 0);
  return { format, files, diskBytes, head: new Uint8Array() };
}

export function openSource(path: string | undefined, explicitFormat: Format | undefined): Promise<Source> {
  const name = path ?? "standard input";
  return withErrorContext(name, async () => {
    const fd = path === undefined ? 0 : openSync(path, "r");
    const stats = fstatSync(fd);
    if (stats.isDirectory()) return { name, path, fd, ...(await describeDirectory(name, explicitFormat)) };
    const head = Buffer.alloc(stats.isFile() ? Math.min(HEAD_BYTES, stats.size) : 0);
    if (head.length > 0) readSync(fd, head, 0, head.length, 0);
    const format = explicitFormat ?? (await detectFormat(path, head));
    if ((format === "module" || format === "dump") && (path === undefined || !stats.isFile())) {
      throw new Error(`a ${format} must be named as a file`);
    }
    if (format === "parquet" && !stats.isFile()) throw new Error("Parquet must be named as a file");
    return { name, path, fd, format, head, diskBytes: stats.isFile() ? stats.size : undefined };
  });
}
