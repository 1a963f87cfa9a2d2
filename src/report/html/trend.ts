import type { GrowthFields } from "../report.js";

/** Returns the `data-trend` attribute, which selects the colour of a change. */
export function getTrend({ growth }: GrowthFields): "grew" | "shrank" | "same" | "" {
  if (growth === undefined) return "";
  return growth > 0 ? "grew" : growth < 0 ? "shrank" : "same";
}
