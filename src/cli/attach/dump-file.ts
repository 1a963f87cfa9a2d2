import { chownSync, mkdtempDisposableSync, openSync, statfsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { formatBytes } from "../../report/text/format-numbers.js";
import { readOtherOwner, readStatusField, sharesNamespace } from "./procfs.js";

/** Makes the process `pid` write its heap to `path`, which is in its own mount namespace. */
export type DumpWriter = (pid: number, path: string, signal: AbortSignal, onPause: () => void) => Promise<void>;

const TMPFS_MAGIC = 0x01021994;

/**
 * Calls `writeDump` with a path in a directory that only the user of `pid` can access.
 * Returns the descriptor of the file, which is unlinked, so that it is deleted however this process ends.
 */
export async function receiveDump(pid: number, writeDump: (path: string) => Promise<void>): Promise<number> {
  const [root, parent] = sharesNamespace(pid, "mnt") ? ["", resolve(tmpdir())] : [`/proc/${pid}/root`, "/tmp"];
  checkFreeSpace(pid, root + parent);
  using directory = mkdtempDisposableSync(join(root + parent, "heapweight-"));
  const owner = readOtherOwner(pid);
  if (owner) chownSync(directory.path, owner.uid, owner.gid);
  const path = join(directory.path, "dump");
  await writeDump(path.slice(root.length));
  return openSync(path, "r");
}

/** Estimates the size of the dump as the resident memory of `pid`. A file on tmpfs also consumes memory. */
function checkFreeSpace(pid: number, directory: string): void {
  const requiredBytes = 1024 * Number(readStatusField(pid, "RssAnon")[0]);
  const { type, bavail, bsize } = statfsSync(directory);
  const freeBytes = Math.min(bavail * bsize, type === TMPFS_MAGIC ? process.availableMemory() : Infinity);
  if (requiredBytes <= freeBytes) return;
  throw new Error(
    `its dump may need ${formatBytes(requiredBytes)}, and ${directory} has ${formatBytes(freeBytes)} free`,
  );
}
