import type { ClassInfo } from "../layouts/layout.js";
import { isObject } from "../read/slots.js";
import { modelMeasurer } from "../walk/model-measurer.js";
import { selectHeapMeasurer } from "./measurers.js";
import { OPTIONS, type Options, parseOptions } from "./options.js";

/** A value's own size and the fields that reference other heap objects, including private fields. */
export function classInfo(value: unknown, options?: Options): ClassInfo {
  const settings = parseOptions(options, OPTIONS);
  const { layout } = settings;
  if (!isObject(value)) return layout.getPrimitiveInfo(value);
  return selectHeapMeasurer(value, settings)?.getClassInfo(value, layout) ?? modelMeasurer.getClassInfo(value, layout);
}
