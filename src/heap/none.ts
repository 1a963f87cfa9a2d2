import type { Measurer } from "../measurement/measurer.js";

/** A browser's build has no heap reader. */
export function getHeapMeasurer(): Measurer<undefined> | undefined {
  return undefined;
}
