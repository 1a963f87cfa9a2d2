import { isPreallocated } from "../../read/array-keys.js";
import type { ObjectDescriptor } from "../../read/object-descriptor.js";
import type { PrimitiveSizer } from "./primitives.js";
import type { V8Sizes } from "./sizes.js";

/** The store in which a built-in keeps its contents. */
export function computeBackingStoreSize(
  sizes: V8Sizes,
  primitives: PrimitiveSizer,
  descriptor: ObjectDescriptor,
  indexCount: number,
): number {
  const { kind, length } = descriptor;
  switch (kind) {
    case "array":
      return descriptor.isSparse && !isPreallocated(descriptor.object, length)
        ? sizes.computeNumberDictionarySize(indexCount)
        : sizes.computeFixedArraySize(length);
    case "map":
      return sizes.computeOrderedTableSize(length, 2);
    case "set":
      return sizes.computeOrderedTableSize(length, 1);
    case "arrayBuffer":
    case "sharedArrayBuffer":
      return length;
    case "weakMap":
    case "weakSet":
      return sizes.computeWeakTableSize(0);
    case "boxed":
      return primitives.computeSize(descriptor.inner);
    case "regExp":
      // Equal patterns share their source and their compiled form.
      return primitives.computeNameSize(descriptor.inner as string);
    default:
      return 0;
  }
}
