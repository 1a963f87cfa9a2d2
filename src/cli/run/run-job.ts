import { detectCompression, TYPICAL_COMPRESSION_RATIO } from "../../dumps/input/compression.js";
import { selectDecompressor } from "../data/input/decompress.js";
import { getHeapLimit } from "../data/input/limits.js";
import type { CommandResult, Job } from "../job.js";

/** About half a second of work, which needs no progress line. */
const MAX_IN_PROCESS_BYTES = 8_000_000;
/** Ten times the heap usage of the densest JSON, per byte of text. */
const HEAP_BYTES_PER_INPUT_BYTE = 300;

/** Avoids the start-up time of a child process for input that cannot exhaust the heap. */
function canRunInProcess({ sources, options }: Job): boolean {
  const [{ name, format, files, head, diskBytes = Infinity }] = sources;
  if (files || options.exact || sources.length > 1) return false;
  const maxBytes = Math.min(MAX_IN_PROCESS_BYTES, getHeapLimit() / HEAP_BYTES_PER_INPUT_BYTE);
  // A dump is parsed into off-heap columns, so an underestimated compression ratio cannot exhaust the heap.
  if (format === "dump") return diskBytes * (detectCompression(head) ? TYPICAL_COMPRESSION_RATIO : 1) <= maxBytes;
  return ["json", "jsonl", "csv", "tsv"].includes(format) && !selectDecompressor(name, head) && diskBytes <= maxBytes;
}

export async function runJob(job: Job): Promise<CommandResult> {
  if (canRunInProcess(job)) return (await import("./execute-job.js")).executeJob(job, () => {});
  return (await import("./child-process.js")).runInChildProcess(job);
}
