import { getTypedArrayName } from "../../host/intrinsics.js";
import type { ObjectDescriptor } from "../../read/object-descriptor.js";
import type { SlotList } from "../../read/slots.js";
import { createLayoutError } from "../layout-error.js";
import type { BuiltinTypes } from "./builtins.js";
import {
  createConversionError,
  createUnsupportedValueError,
  describeObject,
  describePrimitive,
} from "./conversion-errors.js";
import { isSubclass } from "./java-class.js";
import type { Schema } from "./schema.js";
import { TYPE_SLOT } from "./typed.js";
import {
  type ClassType,
  createSequenceType,
  type DynamicType,
  type JvmType,
  type MappingType,
  type ObjectType,
  type ScalarType,
  type SequenceType,
} from "./types.js";
import type { PrimitiveType } from "./vm.js";

/** The JVM types of JavaScript containers in a slot with no declared type. */
interface DefaultContainerTypes {
  readonly array: SequenceType;
  readonly set: SequenceType;
  readonly map: MappingType;
  readonly object: MappingType;
}

/** By the name of a typed array. Those of one byte per element have `byte`. */
const ELEMENT_TYPES: Record<string, PrimitiveType | undefined> = {
  Int16Array: "short",
  Uint16Array: "char",
  Float16Array: "short",
  Int32Array: "int",
  Uint32Array: "int",
  Float32Array: "float",
  Float64Array: "double",
  BigInt64Array: "long",
  BigUint64Array: "long",
};
/** `JSON.stringify` writes numbers from this magnitude with an exponent, which Jackson parses as a Double. */
const MIN_EXPONENT_NOTATION = 1e21;

/** Maps JavaScript values to JVM types. */
export class TypeMapper {
  /** The slot type of the root value. */
  readonly root: DynamicType;
  /** The type of a plain object in a slot that has no declared type and cannot contain a record. */
  readonly plainObject: MappingType;
  readonly #defaultsOutsideRecords: DefaultContainerTypes;
  readonly #defaults: DefaultContainerTypes;
  readonly #primitiveArrays: Record<string, SequenceType>;

  /** @param record The class that records map to. */
  constructor(
    readonly builtins: BuiltinTypes,
    private readonly schema: Schema,
    readonly record: ClassType | undefined,
  ) {
    const { any, containers } = builtins;
    const createDefaults = (member: DynamicType, property: DynamicType): DefaultContainerTypes => ({
      array: createSequenceType(builtins.parsedList, member),
      set: createSequenceType(containers.HashSet, member),
      map: builtins.createMapType(any, member).typeForMaps as MappingType,
      object: builtins.createMapType(any, property),
    });
    this.root = record === undefined ? any : { ...any, records: "matching" };
    this.#defaultsOutsideRecords = createDefaults({ ...any, records: "always" }, this.root);
    this.#defaults = createDefaults(any, any);
    this.plainObject = this.#defaults.object;
    this.#primitiveArrays = Object.fromEntries(
      Object.values(builtins.primitives).map((type) => [type.name, builtins.createArrayType(type)]),
    );
  }

  /** A number maps to the class that Jackson selects for its JSON text. */
  getPrimitiveType(value: unknown, slotIndex?: number): ScalarType {
    const { primitives, scalars } = this.builtins;
    if (typeof value === "string") return scalars.String;
    if (typeof value === "boolean") return primitives.boolean.box;
    if (typeof value === "bigint") return scalars.BigInteger;
    if (typeof value !== "number") throw createUnsupportedValueError(describePrimitive(value), slotIndex);
    if ((value | 0) === value) return primitives.int.box;
    if (value % 1 !== 0 || Math.abs(value) >= MIN_EXPONENT_NOTATION) return primitives.double.box;
    return primitives.long.accepts(value) ? primitives.long.box : scalars.BigInteger;
  }

  getAnnotatedType(fields: SlotList): JvmType {
    try {
      return this.schema.resolveType(fields.values[TYPE_SLOT] as string);
    } catch (error) {
      throw error instanceof TypeError ? createLayoutError(error.message) : error;
    }
  }

  getObjectType(descriptor: ObjectDescriptor, fields: SlotList, slotType: JvmType): ObjectType {
    const type =
      slotType.kind === "dynamic"
        ? this.#inferType(descriptor, fields, slotType)
        : this.#matchDeclaredType(descriptor, slotType);
    if (type !== undefined) return type;
    throw slotType.kind === "dynamic"
      ? createUnsupportedValueError(describeObject(descriptor))
      : createConversionError(slotType, describeObject(descriptor));
  }

  #inferType(descriptor: ObjectDescriptor, fields: SlotList, slotType: DynamicType): ObjectType | undefined {
    const defaults = slotType.records === "never" ? this.#defaults : this.#defaultsOutsideRecords;
    switch (descriptor.kind) {
      case "object":
      case "table":
        return (
          this.#findBoundClass(descriptor) ?? this.#matchRecordClass(descriptor, fields, slotType) ?? defaults.object
        );
      case "array":
        return defaults.array;
      case "set":
        return defaults.set;
      case "map":
        return defaults.map;
      case "typedArray":
        return this.#primitiveArrays[ELEMENT_TYPES[getTypedArrayName(descriptor.object) as string] ?? "byte"];
      case "arrayBuffer":
      case "sharedArrayBuffer":
        return this.#primitiveArrays.byte;
      case "date":
        return this.builtins.scalars.Date;
      case "boxed":
        return this.getPrimitiveType(descriptor.inner);
      default:
        return undefined;
    }
  }

  #matchDeclaredType(descriptor: ObjectDescriptor, declared: JvmType): ObjectType | undefined {
    switch (descriptor.kind) {
      case "object":
      case "table": {
        if (declared.kind === "mapping") return declared;
        if (declared.kind !== "instance") return undefined;
        const actual = this.#findBoundClass(descriptor) ?? declared;
        return isSubclass(actual.javaClass, declared.javaClass) ? actual : undefined;
      }
      case "array":
        if (declared.kind === "instance")
          return declared.elementFields?.length === descriptor.length ? declared : undefined;
        return declared.kind === "sequence" ? declared : undefined;
      case "set":
        return declared.kind === "sequence" ? declared : undefined;
      case "map":
        return declared.kind === "mapping" ? (declared.typeForMaps ?? declared) : undefined;
      case "typedArray":
        return declared.kind === "sequence" && declared.item.kind === "primitive" ? declared : undefined;
      case "arrayBuffer":
      case "sharedArrayBuffer":
        return declared.kind === "sequence" && declared.item === this.builtins.primitives.byte ? declared : undefined;
      case "date":
      case "boxed":
        return declared.kind === "scalar" ? declared : undefined;
      default:
        return undefined;
    }
  }

  /** Matches direct instances only, because traversing the prototype chain could run a proxy trap. */
  #findBoundClass({ metadata }: ObjectDescriptor): ClassType | undefined {
    return metadata.isPlain ? undefined : this.schema.boundClasses.get(metadata.prototype);
  }

  #matchRecordClass(descriptor: ObjectDescriptor, fields: SlotList, slotType: DynamicType): ClassType | undefined {
    const { record } = this;
    if (record === undefined || slotType.records === "never" || !descriptor.metadata.isPlain) return undefined;
    if (slotType.records === "always") return record;
    const keys = descriptor.tableKeys ?? fields.keys;
    const keyCount = descriptor.tableKeys?.length ?? fields.count;
    let matchCount = 0;
    for (let index = 0; index < keyCount; index++) if (record.fields.has(keys[index])) matchCount++;
    return matchCount > 0 && (matchCount === keyCount || matchCount === record.fields.size) ? record : undefined;
  }
}
