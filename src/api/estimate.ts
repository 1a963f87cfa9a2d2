import { host } from "#host";
import { modelMeasurer } from "../walk/model-measurer.js";
import { computeSize, selectHeapMeasurer } from "./measurers.js";
import { OPTIONS, type Options, parseOptions } from "./options.js";

/** The bytes that a value holds on the heap: all that it reaches, each object once. */
export function estimate(value: unknown, options?: Options): number {
  const settings = parseOptions(options, OPTIONS);
  if (settings.budgetMs === Number.POSITIVE_INFINITY) return computeSize(value, undefined, settings);
  const deadlineMs = host.now() + settings.budgetMs;
  const result = selectHeapMeasurer(value, settings)?.sample(value, settings, deadlineMs);
  return (result ?? modelMeasurer.sample(value, settings, deadlineMs)).bytes;
}
