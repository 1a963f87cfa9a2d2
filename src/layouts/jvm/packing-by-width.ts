import { alignUp, type FieldType, getFieldSize, type Vm } from "./vm.js";

const LONG_BYTES = 8;
/** HotSpot hard-codes the field offsets of these classes: references first, and no gap is filled. */
const FIXED_LAYOUT_CLASSES: ReadonlySet<string> = new Set(
  [
    ...["Boolean", "Character", "Float", "Double", "Byte", "Short", "Integer", "Long", "String", "Throwable", "Class"],
    ...["ClassLoader", "StackTraceElement", "AssertionStatusDirectives", "ref.Reference", "ref.SoftReference"],
  ].map((name) => `java.lang.${name}`),
);

/**
 * Assigns field offsets as HotSpot did up to JDK 14 (`ClassFileParser::layout_fields` in classFileParser.cpp): after
 * the superclass's fields, widest first and references last. Only the gap before the first long is filled.
 */
export function packByWidth(
  vm: Vm,
  types: readonly FieldType[],
  startOffset: number,
  className: string,
): { offsets: number[]; endOffset: number } {
  const isFixed = FIXED_LAYOUT_CLASSES.has(className);
  const getWidth = (index: number): number => getFieldSize(vm, types[index]);
  const getSortKey = (index: number): number => (types[index] !== "ref" ? getWidth(index) : isFixed ? Infinity : 0);
  const order = [...types.keys()].sort((a, b) => getSortKey(b) - getSortKey(a) || a - b);
  const offsets = types.map(() => -1);
  let endOffset = alignUp(startOffset, vm.referenceBytes);

  function assignOffset(index: number): void {
    offsets[index] = alignUp(endOffset, getWidth(index));
    endOffset = offsets[index] + getWidth(index);
  }

  if (!isFixed && order.some((index) => getSortKey(index) === LONG_BYTES)) {
    const gapEnd = alignUp(endOffset, LONG_BYTES);
    for (const index of order) if (endOffset + getWidth(index) <= gapEnd) assignOffset(index);
  }
  for (const index of order) if (offsets[index] < 0) assignOffset(index);
  return { offsets, endOffset };
}
