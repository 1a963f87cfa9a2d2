import { getHostSizes } from "../layouts/v8/layout.js";
import type { HeapReader } from "./reader.js";
import { DEFAULT_OPTIONS } from "./traversal/traversal.js";

const BUFFER_BYTES = 1001;

/** Whether the reader finds the sizes that the model gives some known objects. */
export function passesSelfTest(reader: HeapReader): boolean {
  const sizes = getHostSizes();
  const value: unknown[] = JSON.parse('[{"a":0.5,"b":"a one-byte string"},[0.5,1.5],"a two-byte \u2019",null,null]');
  value[3] = new ArrayBuffer(BUFFER_BYTES);
  value[4] = new Set().add(value);
  const expectedSizes = [
    sizes.array + sizes.computeFixedArraySize(5),
    sizes.objectHeader + 2 * sizes.slot + sizes.heapNumber + sizes.computeStringSize(17, false),
    sizes.array + sizes.computeFixedArraySize(2),
    sizes.computeStringSize(12, true),
    sizes.arrayBuffer + BUFFER_BYTES,
    sizes.objectHeader + sizes.slot + sizes.computeOrderedTableSize(1, 1),
  ];
  const bytes = reader.read({ value }, DEFAULT_OPTIONS, (traversal) => {
    traversal.finish();
    return traversal.bytes;
  });
  return bytes === expectedSizes.reduce((sum, size) => sum + size);
}
