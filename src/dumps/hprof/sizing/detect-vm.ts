import { createVm, type Jdk, type Vm, type VmOptions } from "../../../layouts/jvm/vm.js";
import { createArgumentError } from "../../../validation/arguments.js";
import type { HprofField } from "../records/class-dump.js";
import type { ClassTable } from "../records/classes.js";
import type { HprofObjectTable } from "../records/objects.js";

const MAX_ALIGNMENT = 256;

/** Validates `overrides` before the file is read. Compatibility with the dump's JDK is checked afterwards. */
export function checkOverrides(overrides: VmOptions): void {
  if (typeof overrides !== "object" || overrides === null) throw createArgumentError("jvm", "an object", overrides);
  createVm({ ...overrides, jdk: overrides.jdk ?? 25 });
}

/**
 * HPROF has no VM flags, but from JDK 7 the static fields of `Unsafe` imply them. For older dumps they are inferred
 * from object spacing. Returns undefined for a dump that is not HotSpot's, unless `overrides.jdk` is set.
 */
export function detectVm(classes: ClassTable, objects: HprofObjectTable, overrides: VmOptions): Vm | undefined {
  const namedUnsafe = classes.findByName("jdk.internal.misc.Unsafe") ?? classes.findByName("sun.misc.Unsafe");
  const unsafe =
    namedUnsafe ?? classes.byId.values().find(({ statics }) => classes.mayLackNames && statics.some(isBaseOffset));
  if (!unsafe && overrides.jdk === undefined) return undefined;
  const arrayStart = unsafe?.statics.find(isBaseOffset);
  const scale = unsafe?.statics.find(({ name }) => name === "ARRAY_OBJECT_INDEX_SCALE");
  const referenceBytes = scale?.value ?? (unsafe && !objects.hasNarrowArray ? 8 : 4);

  const start = arrayStart?.value ?? 16;
  const compactHeaders = overrides.compactHeaders ?? (start === 12 && overrides.compressedClassPointers !== false);
  // Only the newest VMs write objects without the class names, or start the elements off a word boundary.
  const jdk =
    overrides.jdk ??
    (!namedUnsafe || compactHeaders || arrayStart?.type === "long" || start % 8 !== 0 ? 25 : detectJdk(classes));
  const compressedOops = overrides.compressedOops ?? referenceBytes !== 8;
  return createVm({
    jdk,
    compressedOops,
    compressedClassPointers:
      overrides.compressedClassPointers ?? ((compactHeaders || start <= 16) && (compressedOops || jdk >= 17)),
    compactHeaders: compactHeaders && (overrides.compactHeaders ?? jdk === 25),
    alignment: overrides.alignment ?? Math.min(objects.index.alignment, MAX_ALIGNMENT),
  });
}

/** These offsets are equal, and a truncated dump may have the name of only some. */
function isBaseOffset({ name }: HprofField): boolean {
  return /^ARRAY_(?:BOOLEAN|BYTE|SHORT|CHAR|INT|FLOAT)_BASE_OFFSET$/.test(name);
}

/** Returns the nearest JDK version that has a layout. */
function detectJdk(classes: ClassTable): Jdk {
  if (classes.findByName("java.lang.VirtualThread")) return 21;
  // Records were added in JDK 14. This field was added in JDK 15, with the new field layout.
  const hasClassData = classes.findByName("java.lang.Class")?.fields.some(({ name }) => name === "classData") ?? true;
  if (classes.findByName("java.lang.Record") && hasClassData) return 17;
  return classes.findByName("jdk.internal.misc.Unsafe") ? 11 : 8;
}
