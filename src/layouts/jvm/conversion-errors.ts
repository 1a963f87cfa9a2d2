import type { ObjectDescriptor } from "../../read/object-descriptor.js";
import type { ReflectedKind } from "../../read/reflected-kind.js";
import { ACCESSOR } from "../../read/slots.js";
import { createLayoutError, type LayoutError } from "../layout-error.js";
import type { JvmType } from "./types.js";

const KIND_NAMES: Partial<Record<ReflectedKind, string>> = {
  boxed: "boxed primitive",
  table: "object",
  typedArray: "typed array",
};
const LOWER_CASE_KINDS: readonly ReflectedKind[] = ["object", "array", "function", "generator", "iterator"];

/** Omits the content of strings, which may be sensitive. */
export function describePrimitive(value: unknown): string {
  if (value === ACCESSOR) return "a getter, which is never run,";
  return typeof value === "number" || typeof value === "boolean" ? `${value}` : `a ${typeof value}`;
}

export function describeObject({ kind, metadata }: ObjectDescriptor): string {
  if (kind === "object" && !metadata.isPlain) return `an instance of ${metadata.name}`;
  const name = KIND_NAMES[kind] ?? (LOWER_CASE_KINDS.includes(kind) ? kind : kind[0].toUpperCase() + kind.slice(1));
  return `${"aeiouAEIOU".includes(name[0]) ? "an" : "a"} ${name}`;
}

export function createUnsupportedValueError(description: string, slotIndex?: number): LayoutError {
  return createLayoutError(`${description} has no JVM representation`, slotIndex);
}

export function createConversionError(type: JvmType, description: string, slotIndex?: number): LayoutError {
  return createLayoutError(`${description} cannot be converted to ${type.name}`, slotIndex);
}
