// From JDK 22, HotSpot writes the objects to FILE.p0, FILE.p1 and so on. It then appends each to FILE and deletes it.
import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { fileURLToPath } from "node:url";

/** Long enough to be unique, whether it is compressed or not. */
const SIGNATURE_BYTES = 256;

/** Returns the paths of the segment files that a JVM left beside `file`, in the order in which it merges them. */
export async function listSegmentFiles(file: string | URL): Promise<string[]> {
  const path = file instanceof URL ? fileURLToPath(file) : file;
  const prefix = `${basename(path)}.p`;
  const names = await readdir(dirname(path)).catch(() => []);
  const suffixes = names.filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));
  return suffixes
    .filter((suffix) => /^\d+$/.test(suffix))
    .sort((a, b) => Number(a) - Number(b))
    .map((suffix) => `${path}.p${suffix}`);
}

/** If the JVM stopped while it appended `segmentFile` to `file`, returns the offset at which that copy starts. */
export async function findPartialCopy(file: string | URL, segmentFile: string): Promise<number | undefined> {
  const signature = Buffer.concat(await createReadStream(segmentFile, { end: SIGNATURE_BYTES - 1 }).toArray());
  if (signature.length === 0) return undefined;
  let offset = Math.max(0, (await stat(file)).size - (await stat(segmentFile)).size);
  let overlap = Buffer.alloc(0);
  for await (const chunk of createReadStream(file, { start: offset })) {
    const window = Buffer.concat([overlap, chunk]);
    const index = window.indexOf(signature);
    if (index >= 0) return offset + index;
    overlap = window.subarray(-SIGNATURE_BYTES);
    offset += window.length - overlap.length;
  }
  return undefined;
}
