import { type PackedClass, packFields } from "../../../layouts/jvm/packing.js";
import { alignUp, type FieldType, getFieldSize, type Vm } from "../../../layouts/jvm/vm.js";
import type { DumpedClass } from "../records/classes.js";
import { getContendedGroups, getInjectedFields } from "./vm-fields.js";

/** `-XX:ContendedPaddingWidth`. */
const PADDING_BYTES = 128;
const WORD_BYTES = 8;

interface PaddedClass extends PackedClass {
  /** Whether this class or a superclass has padding, which a subclass must not fill. */
  readonly isPadded: boolean;
}

/** Computes shallow sizes for one VM, since HPROF has only the fields. */
export class InstanceSizer {
  private readonly packings = new Map<DumpedClass, PaddedClass>();

  constructor(private readonly vm: Vm) {}

  /** @param classChain A class, followed by its superclasses. */
  computeInstanceSize(classChain: readonly DumpedClass[]): number {
    let packing: PaddedClass | undefined;
    for (const declaring of classChain.toReversed()) {
      packing = this.packings.getOrInsertComputed(declaring, () => this.pack(declaring, packing));
    }
    return packing?.instanceBytes ?? 0;
  }

  /** The static fields are stored at the end of the `Class` object. */
  computeStaticSize({ statics }: DumpedClass): number {
    const declared = statics.filter((field) => field.type !== "ref" || !field.name.startsWith("<"));
    const bytes = declared.reduce((sum, { type }) => sum + getFieldSize(this.vm, type), 0);
    return alignUp(bytes, this.vm.alignment);
  }

  /** The frames follow the fields, and then a bitmap with a bit per reference slot (`InstanceStackChunkKlass::instance_size`). */
  computeStackChunkSize(fieldsBytes: number, wordCount: number): number {
    const stackBytes = wordCount * WORD_BYTES;
    const bitmapBytes = Math.ceil(stackBytes / this.vm.referenceBytes / 8);
    return alignUp(fieldsBytes + stackBytes + bitmapBytes, this.vm.alignment);
  }

  private pack(declaring: DumpedClass, superclass: PaddedClass | undefined): PaddedClass {
    const { name, fields } = declaring;
    const { vm } = this;
    const { isOnClass, groups } = getContendedGroups(name, vm.jdk);
    const getTypes = (subset: typeof fields): FieldType[] => subset.map(({ type }) => type);
    const ungrouped = fields.filter((field) => !groups.some((group) => group.includes(field.name)));
    let base: PackedClass | undefined = superclass?.isPadded ? addPadding(superclass) : superclass;
    if (isOnClass) base = addPadding(base ?? packFields(vm, []));
    const hasOwnPadding = isOnClass || groups.length > 0;
    const types = [...getTypes(ungrouped), ...getInjectedFields(declaring, vm.jdk)];
    let packed =
      base && base !== superclass && vm.jdk >= 15 ? this.append(types, base) : packFields(vm, types, base, name);
    for (const group of groups) {
      packed = this.append(getTypes(fields.filter((field) => group.includes(field.name))), addPadding(packed));
    }
    // Before JDK 15, the last group and the class each had their own padding at the end.
    const paddings = isOnClass && groups.length > 0 && vm.jdk < 15 ? 2 : Number(hasOwnPadding);
    const instanceBytes = alignUp(packed.endOffset + paddings * PADDING_BYTES, vm.alignment);
    return { ...packed, instanceBytes, isPadded: hasOwnPadding || superclass?.isPadded === true };
  }

  /** After padding, fields are appended widest first, and fill no gaps. */
  private append(types: readonly FieldType[], base: PackedClass): PackedClass {
    const getWidth = (type: FieldType): number => (type === "ref" ? 0 : getFieldSize(this.vm, type));
    const endOffset = types
      .toSorted((a, b) => getWidth(b) - getWidth(a))
      .map((type) => getFieldSize(this.vm, type))
      .reduce((offset, bytes) => alignUp(offset, bytes) + bytes, base.endOffset);
    return { ...base, endOffset };
  }
}

function addPadding(packed: PackedClass): PackedClass {
  return { ...packed, endOffset: packed.endOffset + PADDING_BYTES, gaps: [] };
}
