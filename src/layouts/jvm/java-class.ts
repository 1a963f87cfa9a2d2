import type { ClassInfo, FieldInfo } from "../layout.js";
import { type PackedClass, packFields } from "./packing.js";
import { type FieldType, getFieldSize, type Vm } from "./vm.js";

export interface DeclaredField {
  readonly name: string;
  /** The type in source syntax. */
  readonly type: string;
  readonly storage: FieldType;
}

/** A class with its field layout on one VM. */
export interface JavaClass extends PackedClass {
  readonly name: string;
  readonly superclass: JavaClass | undefined;
  readonly info: Required<ClassInfo>;
}

export function layOutClass(
  vm: Vm,
  name: string,
  ownFields: readonly DeclaredField[],
  superclass?: JavaClass,
): JavaClass {
  const storageTypes = ownFields.map((field) => field.storage);
  const packed = packFields(vm, storageTypes, superclass, name);
  const fieldInfos = ownFields.map(
    (field, index): FieldInfo =>
      Object.freeze({
        name: field.name,
        type: field.type,
        declaredIn: name,
        offset: packed.offsets[index],
        bytes: getFieldSize(vm, field.storage),
      }),
  );
  const references = ownFields.filter((field) => field.storage === "ref").map((field) => field.name);
  // Frozen, because every caller of classInfo gets this same object.
  const info = Object.freeze({
    shellSize: packed.instanceBytes,
    pointerFields: Object.freeze([...(superclass?.info.pointerFields ?? []), ...references]),
    fields: Object.freeze([...(superclass?.info.fields ?? []), ...fieldInfos].sort((a, b) => a.offset - b.offset)),
  });
  return { ...packed, name, superclass, info };
}

/** For an array, or for null. */
export function createFieldlessInfo(shellSize: number): ClassInfo {
  return Object.freeze({ shellSize, pointerFields: Object.freeze([]), fields: Object.freeze([]) });
}

export function isSubclass(candidate: JavaClass | undefined, ancestor: JavaClass): boolean {
  while (candidate !== undefined && candidate !== ancestor) candidate = candidate.superclass;
  return candidate === ancestor;
}
