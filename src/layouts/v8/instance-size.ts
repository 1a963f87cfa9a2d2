import { hasOwn } from "../../host/intrinsics.js";
import type { ClassMetadata } from "../../read/class-metadata.js";
import type { ObjectDescriptor } from "../../read/object-descriptor.js";
import { RESERVED_FIELDS, type V8Sizes } from "./sizes.js";

/** The object itself with its named properties, in the fast form. */
export function computeRecordSize(sizes: V8Sizes, { isPlain }: ClassMetadata, propertyCount: number): number {
  return sizes.objectHeader + sizes.slot * (propertyCount === 0 && isPlain ? RESERVED_FIELDS : propertyCount);
}

/** The same for any kind, without the backing store of its members. */
export function computeInstanceSize(sizes: V8Sizes, descriptor: ObjectDescriptor, propertyCount: number): number {
  const { kind, metadata } = descriptor;
  if (kind === "object") return computeRecordSize(sizes, metadata, propertyCount);
  // These and subclasses have in-object slots for their fields. Other built-ins have none.
  const hasInObjectSlots = kind === "error" || kind === "regExp" || !metadata.isBuiltIn;
  return (
    computeBuiltInSize(sizes, descriptor) +
    (hasInObjectSlots ? sizes.slot * propertyCount : sizes.computePropertyArraySize(propertyCount))
  );
}

function computeBuiltInSize(sizes: V8Sizes, { kind, object }: ObjectDescriptor): number {
  const { slot, objectHeader } = sizes;
  switch (kind) {
    case "array":
    case "date":
    case "regExp":
    case "proxy":
    case "arrayBuffer":
    case "typedArray":
    case "dataView":
      return sizes[kind];
    case "sharedArrayBuffer":
      return sizes.arrayBuffer;
    case "function":
      return objectHeader + (hasOwn(object, "prototype") ? 5 : 4) * slot;
    case "promise":
    case "iterator":
      return objectHeader + 3 * slot;
    case "generator":
      return objectHeader + 7 * slot;
    case "table":
      return objectHeader;
    default:
      return objectHeader + slot;
  }
}
