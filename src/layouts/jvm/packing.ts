import { packByWidth } from "./packing-by-width.js";
import { alignUp, type FieldType, getFieldSize, type Vm } from "./vm.js";

/** Unused bytes between two fields. */
export interface FieldGap {
  readonly offset: number;
  readonly bytes: number;
}

export interface PackedClass {
  /** The size of an instance: header, inherited fields, own fields and padding. */
  readonly instanceBytes: number;
  /** The offsets of the class's own fields, in declaration order. */
  readonly offsets: readonly number[];
  /** The offset after the last field. A subclass is packed from this, `gaps` and `endsWithReference`. */
  readonly endOffset: number;
  readonly gaps: readonly FieldGap[];
  readonly endsWithReference: boolean;
}

/**
 * Assigns offsets to instance fields, given in declaration order. `@Contended` is not modelled.
 * @param className Matters only before JDK 15, where a few classes of `java.lang` have a fixed field order.
 */
export function packFields(vm: Vm, types: readonly FieldType[], superclass?: PackedClass, className = ""): PackedClass {
  if (vm.jdk >= 15) return packIntoGaps(vm, types, superclass);
  const { offsets, endOffset } = packByWidth(vm, types, superclass?.endOffset ?? vm.headerBytes, className);
  return { instanceBytes: alignUp(endOffset, vm.alignment), offsets, endOffset, gaps: [], endsWithReference: false };
}

/**
 * Since JDK-8237767 (HotSpot's fieldLayoutBuilder.cpp), each field is assigned to the smallest gap that fits it,
 * including the superclass's gaps, or else appended.
 */
function packIntoGaps(vm: Vm, fieldTypes: readonly FieldType[], superclass: PackedClass | undefined): PackedClass {
  const gaps = [...(superclass?.gaps ?? [])];
  const offsets = fieldTypes.map(() => 0);
  let endOffset = superclass?.endOffset ?? vm.headerBytes;
  let endsWithReference = superclass?.endsWithReference ?? false;

  // Since JDK-8353273, references come first if the superclass ends with a reference.
  for (const index of sortFieldIndexes(vm, fieldTypes, vm.jdk >= 25 && endsWithReference)) {
    const bytes = getFieldSize(vm, fieldTypes[index]);
    const gapIndex = findBestFitGap(gaps, bytes);
    const start = gapIndex < 0 ? endOffset : gaps[gapIndex].offset;
    const offset = alignUp(start, bytes);
    offsets[index] = offset;
    if (gapIndex < 0) {
      gaps.push(...createGap(start, offset));
      endOffset = offset + bytes;
      endsWithReference = fieldTypes[index] === "ref";
    } else {
      const trailingGap = createGap(offset + bytes, start + gaps[gapIndex].bytes);
      gaps.splice(gapIndex, 1, ...createGap(start, offset), ...trailingGap);
    }
  }
  return { instanceBytes: alignUp(endOffset, vm.alignment), offsets, endOffset, gaps, endsWithReference };
}

/** Returns field indexes: primitives by descending width, with ties and references in declaration order. */
function sortFieldIndexes(vm: Vm, types: readonly FieldType[], referencesFirst: boolean): number[] {
  const indexes = [...types.keys()];
  const references = indexes.filter((index) => types[index] === "ref");
  const primitives = indexes
    .filter((index) => types[index] !== "ref")
    .sort((a, b) => getFieldSize(vm, types[b]) - getFieldSize(vm, types[a]));
  return referencesFirst ? [...references, ...primitives] : [...primitives, ...references];
}

/** Returns the index of the smallest gap that fits `bytes` (the last one on a tie), or -1 if none fits. */
function findBestFitGap(gaps: readonly FieldGap[], bytes: number): number {
  let bestIndex = -1;
  for (const [index, gap] of gaps.entries()) {
    const fits = alignUp(gap.offset, bytes) + bytes <= gap.offset + gap.bytes;
    if (fits && (bestIndex < 0 || gap.bytes <= gaps[bestIndex].bytes)) bestIndex = index;
  }
  return bestIndex;
}

function createGap(start: number, end: number): FieldGap[] {
  return end > start ? [{ offset: start, bytes: end - start }] : [];
}
