import { getHostSizes } from "../layouts/v8/layout.js";
import { computeSize } from "./measurers.js";
import { parseOptions, type WalkOptions } from "./options.js";

export type EntryOptions = Pick<WalkOptions, "exclude" | "plain">;

const ENTRY_OPTIONS: readonly string[] = ["exclude", "plain"];

/**
 * What an LRU cache spends on an entry, in slots. Its Map takes 3.5 at a load of a quarter to a half, because
 * evicted entries stay until the table is rebuilt, and its five lists take one each and unused capacity.
 * That is 12 to 21 in all.
 */
const SLOTS_PER_ENTRY = 18;

/** The bytes that one entry adds to a cache. Fits `sizeCalculation` of `lru-cache` as it is, and is never 0. */
export function entrySize(value: unknown, key?: unknown, options?: EntryOptions): number {
  return computeSize(value, key, parseOptions(options, ENTRY_OPTIONS, true)) + SLOTS_PER_ENTRY * getHostSizes().slot;
}
