import { getHeapMeasurer } from "#heap";
import { getHostLayout } from "../layouts/v8/layout.js";
import { computePlainSize } from "../layouts/v8/plain.js";
import type { Measurer, Settings, Totals } from "../measurement/measurer.js";
import { modelMeasurer } from "../walk/model-measurer.js";

/** The heap reader if it applies and is available. Where it is not, or cannot answer, the caller uses `modelMeasurer`. */
export function selectHeapMeasurer(
  value: unknown,
  { layout }: Pick<Settings, "layout">,
): Measurer<undefined> | undefined {
  // Whether a number is boxed depends on the code that passed it.
  return layout === getHostLayout() && typeof value !== "number" ? getHeapMeasurer() : undefined;
}

export function countValue(value: unknown, key: unknown, settings: Settings): Totals {
  return selectHeapMeasurer(value, settings)?.count(value, key, settings) ?? modelMeasurer.count(value, key, settings);
}

/** The same as bytes alone, which `plain` can give. */
export function computeSize(value: unknown, key: unknown, settings: Settings): number {
  const isPlain =
    settings.isPlain &&
    typeof value === "object" &&
    settings.isExcluded === undefined &&
    settings.layout === getHostLayout();
  return (
    (isPlain ? computePlainSize(value, key, settings.isCacheEntry) : undefined) ??
    countValue(value, key, settings).bytes
  );
}
