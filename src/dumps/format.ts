import { stat } from "node:fs/promises";
import { HeapDumpError } from "./input/dump-error.js";
import { withFile } from "./input/file.js";
import type { StreamWindow } from "./input/stream-window.js";

export type HeapFormat = "heapsnapshot" | "hprof";

const SIGNATURE_BYTES = 256;
const SNIFF_CHUNK_BYTES = 4096;
/** Matches the full prefix, so that other JSON with a `snapshot` key is not detected as a snapshot. */
const SNAPSHOT_START = /^((?:\xef\xbb\xbf)?)\s*\{\s*"snapshot"\s*:\s*\{\s*"meta"\s*:\s*\{\s*"node_fields"/;

/** Detects the format of a dump, compressed or not, from its first bytes. Returns undefined for a pipe. */
export async function heapFormatOf(path: string | URL): Promise<HeapFormat | undefined> {
  if (!(await stat(path)).isFile()) return undefined;
  try {
    return await withFile(path, detectFormat, { chunkBytes: SNIFF_CHUNK_BYTES });
  } catch (error) {
    if (error instanceof HeapDumpError) return undefined;
    throw error;
  }
}

/**
 * Consumes a snapshot's byte-order mark.
 * @internal Its parameter type would require `@types/node` in users' projects.
 */
export async function detectFormat(input: StreamWindow): Promise<HeapFormat | undefined> {
  await input.prefetch(SIGNATURE_BYTES);
  const start = input.peekText(SIGNATURE_BYTES);
  if (start.startsWith("JAVA PROFILE ")) return "hprof";
  const [, byteOrderMark] = SNAPSHOT_START.exec(start) ?? [];
  if (byteOrderMark === undefined) return undefined;
  input.position += byteOrderMark.length;
  return "heapsnapshot";
}
