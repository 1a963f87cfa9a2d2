import { getMapEntries, getOwnValue, getSetValues } from "../../../host/intrinsics.js";
import type { ObjectDescriptor } from "../../../read/object-descriptor.js";
import type { SlotList } from "../../../read/slots.js";
import { computeHashCode } from "../hash-codes.js";
import type { JvmType } from "../types.js";

/** Returns the hash codes of all distinct keys. Reads the collection itself, because member batches may be sampled. */
export function computeKeyHashCodes(descriptor: ObjectDescriptor, fields: SlotList, type: JvmType): Int32Array {
  return new Int32Array(listKeys(descriptor, fields).map((key, index) => computeHashCode(key, type, index)));
}

function listKeys(
  { kind, object, length, tableKeys, isSparse }: ObjectDescriptor,
  fields: SlotList,
): readonly unknown[] {
  if (tableKeys) return tableKeys;
  if (kind === "object") return fields.keys.slice(0, fields.count).filter((key) => typeof key === "string");
  if (kind === "array" && isSparse) return [...new Set(fields.values.slice(0, fields.count))];
  if (kind === "map") return Array.from(getMapEntries(object), ([key]) => key);
  if (kind === "set") return [...getSetValues(object)];
  return [...new Set(Array.from({ length }, (_, index) => getOwnValue(object, index)))];
}
