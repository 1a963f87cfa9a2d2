import type { ClassInfo, InternPool } from "../layout.js";
import type { JavaClass } from "./java-class.js";
import type { PrimitiveType } from "./vm.js";

/** The representation of a value on the JVM. */
export type JvmType =
  DynamicType | PrimitiveSlotType | ScalarType | OptionType | SequenceType | MappingType | ClassType;

/** The types that a JavaScript object can map to. */
export type ObjectType = ScalarType | SequenceType | MappingType | ClassType;

export interface NamedType {
  readonly name: string;
  readonly info: ClassInfo;
}

/** A slot that is undeclared or declared as `Object`. Its type is inferred from the value. */
export interface DynamicType extends NamedType {
  readonly kind: "dynamic";
  /** Whether a plain object in this slot is a record: never, if its keys match the record class, or always. */
  readonly records: "never" | "matching" | "always";
}

export interface PrimitiveSlotType extends NamedType {
  readonly kind: "primitive";
  readonly storage: PrimitiveType;
  /** The wrapper class, used where a reference is required. */
  readonly box: ScalarType;
  accepts(value: unknown): boolean;
}

/** A class constructed from one JavaScript primitive. */
export interface ScalarType extends NamedType {
  readonly kind: "scalar";
  /** Whether it also accepts a Date, as epoch milliseconds. */
  readonly acceptsDate: boolean;
  /** Returns the deep size of an instance for `value`, or `NOT_CONVERTIBLE`. */
  computeSize(value: unknown, pool: InternPool): number;
}

export const NOT_CONVERTIBLE = -1;

/** Scala's `Option`. */
export interface OptionType extends NamedType {
  readonly kind: "option";
  readonly item: JvmType;
}

export interface ContainerType extends NamedType {
  /** Whether its size depends on the keys' hash codes. */
  readonly needsHashCodes?: boolean;
  /** Returns the size of the container with its backing arrays and nodes, excluding its members. */
  computeSize(length: number, pool: InternPool, hashCodes?: Int32Array): number;
}

export interface SequenceType extends NamedType {
  readonly kind: "sequence";
  readonly container: ContainerType;
  readonly item: JvmType;
}

export interface MappingType extends NamedType {
  readonly kind: "mapping";
  readonly container: ContainerType;
  readonly key: JvmType;
  readonly item: JvmType;
  /** For the `Map` interface: the type of a JavaScript Map, whose container differs from a plain object's. */
  readonly typeForMaps: MappingType | undefined;
}

/** A class that the user described, or a tuple. */
export interface ClassType extends NamedType {
  readonly kind: "instance";
  readonly javaClass: JavaClass;
  /** Includes inherited fields. */
  readonly fields: ReadonlyMap<PropertyKey, JvmType>;
  /** The fields whose value is `None`, not null, when the property is missing. */
  readonly optionFields: readonly PropertyKey[];
  readonly ignoreUnknown: boolean;
  /** For a tuple: the field for each array index. */
  readonly elementFields?: readonly string[];
}

/** Returns the box of a primitive type, as required for an erased type argument, and any other type unchanged. */
export function boxType(type: JvmType): JvmType {
  return type.kind === "primitive" ? type.box : type;
}

export function createScalarType(
  { name, info }: JavaClass,
  computeSize: ScalarType["computeSize"],
  acceptsDate = false,
): ScalarType {
  return { kind: "scalar", name, info, acceptsDate, computeSize };
}

export function createSequenceType(container: ContainerType, item: JvmType): SequenceType {
  return { kind: "sequence", name: container.name, info: container.info, container, item };
}

export function createMappingType(
  container: ContainerType,
  key: JvmType,
  item: JvmType,
  typeForMaps?: MappingType,
): MappingType {
  return { kind: "mapping", name: container.name, info: container.info, container, key, item, typeForMaps };
}
