import { type DeclaredField, layOutClass } from "../java-class.js";
import { boxType, type ClassType, type JvmType } from "../types.js";
import type { Vm } from "../vm.js";
import { getTypeDescriptor, type PrimitiveType } from "../vm.js";

export const MAX_TUPLE_ARITY = 22;
/** The types that `Tuple2` is `@specialized` for (scala/Tuple2.scala). */
const SPECIALIZED_TYPES: readonly PrimitiveType[] = ["int", "long", "double", "char", "boolean"];

/** The class of the expression `(a, b)`. It accepts an array, or an object with the keys `_1`, `_2` and so on. */
export function createTupleType(vm: Vm, items: readonly JvmType[]): ClassType {
  const name = `scala.Tuple${items.length}`;
  const names = items.map((_, index) => `_${index + 1}`);
  const references = names.map((field): DeclaredField => ({ name: field, type: "Object", storage: "ref" }));
  const descriptors = items.map((item) =>
    item.kind === "primitive" && SPECIALIZED_TYPES.includes(item.storage) ? getTypeDescriptor(item.storage) : undefined,
  );
  const isSpecialized = items.length === 2 && descriptors.every(Boolean);
  let javaClass = layOutClass(vm, name, references);
  if (isSpecialized) {
    const specializedFields = items.map(({ name: type }, index) => ({
      name: `${names[index]}$mc${descriptors[index]}$sp`,
      type,
      storage: type,
    }));
    javaClass = layOutClass(
      vm,
      `${name}$mc${descriptors.join("")}$sp`,
      specializedFields as DeclaredField[],
      javaClass,
    );
  }
  return {
    kind: "instance",
    name,
    info: javaClass.info,
    javaClass,
    fields: new Map(items.map((item, index) => [names[index], isSpecialized ? item : boxType(item)])),
    optionFields: names.filter((_, index) => items[index].kind === "option"),
    ignoreUnknown: false,
    elementFields: names,
  };
}
