import type { HeapSpaceInfo } from "node:v8";
import { formatBytes } from "../../report/text/format-numbers.js";
import { createArgumentError } from "../../validation/arguments.js";

/** The memory that V8's snapshot, its JSON and our columns need for each byte of small objects. */
const SMALL_OBJECT_FACTOR = 18;
/** V8 allocates a kilobyte for the name of each slot of the longest array, a large object of 8 bytes a slot. */
const LARGE_OBJECT_FACTOR = 128;
/** Only a slot that refers to an object is named, and that object has about 32 bytes. */
const MAX_SLOT_NAME_FACTOR = 32;

/** macOS keeps few pages free, and compresses or swaps other processes on demand, so only total memory is a limit. */
function getAvailableMemory(): number {
  return process.platform === "darwin"
    ? Math.max(0, process.getBuiltinModule("node:os").totalmem() - process.memoryUsage.rss())
    : process.availableMemory();
}

/** Throws if a snapshot of the heap with these `spaces` might need more than `availableBytes`. */
export function checkHeadroom(
  availableBytes: number = getAvailableMemory(),
  spaces: readonly HeapSpaceInfo[] = process.getBuiltinModule("node:v8").getHeapSpaceStatistics(),
): void {
  if (typeof availableBytes !== "number" || !(availableBytes >= 0)) {
    throw createArgumentError("availableBytes", "a non-negative number", availableBytes);
  }
  let [smallBytes, largeBytes] = [0, 0];
  for (const { space_name, space_used_size } of spaces) {
    if (space_name.includes("large_object")) largeBytes += space_used_size;
    else smallBytes += space_used_size;
  }
  const requiredBytes =
    SMALL_OBJECT_FACTOR * smallBytes + Math.min(LARGE_OBJECT_FACTOR * largeBytes, MAX_SLOT_NAME_FACTOR * smallBytes);
  if (requiredBytes <= availableBytes) return;
  throw new RangeError(
    `a snapshot of this ${formatBytes(smallBytes + largeBytes)} heap may need ${formatBytes(requiredBytes)} of memory, ` +
      `and ${formatBytes(availableBytes)} is available`,
  );
}
