import { getCloneLayout } from "../layouts/clone/layout.js";
import { CloneSizer } from "../layouts/clone/sizer.js";
import { createArgumentError } from "../validation/arguments.js";
import { Walk } from "../walk/walk.js";
import { parseOptions, type WalkOptions } from "./options.js";

export interface BroadcastOptions extends Omit<WalkOptions, "limit"> {
  /** How many workers or executors get the value. By default 1. */
  readonly copies?: number | undefined;
}

export interface BroadcastSize {
  readonly copies: number;
  readonly bytesPerCopy: number;
  /** The memory of SharedArrayBuffers, which exists once however many threads get it. */
  readonly sharedBytes: number;
  /** All the copies and the shared memory, without the sender's own value. */
  readonly totalBytes: number;
}

const BROADCAST_OPTIONS: readonly string[] = ["copies", "layout", "exclude", "plain"];

/** What a value takes once it has been sent to worker threads or, with a JVM layout, to executors. */
export function broadcastSize(value: unknown, options: BroadcastOptions = {}): BroadcastSize {
  const settings = parseOptions(options, BROADCAST_OPTIONS);
  const { copies = 1 } = options;
  if (!Number.isSafeInteger(copies) || copies < 0)
    throw createArgumentError("copies", "a non-negative integer", copies);
  const walk = new Walk({ ...settings, layout: options.layout ?? getCloneLayout() });
  const bytesPerCopy = walk.start(value).finish().bytes;
  const sharedBytes = walk.sizer instanceof CloneSizer ? walk.sizer.sharedBytes : 0;
  return { copies, bytesPerCopy, sharedBytes, totalBytes: copies * bytesPerCopy + sharedBytes };
}
