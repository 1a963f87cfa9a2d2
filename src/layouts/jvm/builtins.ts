import { createBigNumberTypes } from "./big-numbers.js";
import { type ClassLookup, createClassLookup } from "./class-library.js";
import {
  type ContainerTypes,
  createArrayContainer,
  createContainerTypes,
  type ListChoice,
  type MapChoice,
} from "./containers.js";
import { createPrimitiveTypes } from "./primitives.js";
import { createStringSizer, createStringType } from "./strings.js";
import { createTemporalTypes } from "./temporal-types.js";
import {
  type ContainerType,
  createMappingType,
  createScalarType,
  createSequenceType,
  type DynamicType,
  type JvmType,
  type MappingType,
  NOT_CONVERTIBLE,
  type PrimitiveSlotType,
  type ScalarType,
  type SequenceType,
} from "./types.js";
import { getFieldSize, type PrimitiveType, type Vm } from "./vm.js";

export interface ContainerOptions {
  /** The container for arrays and for fields declared as `List<T>`. Default `ArrayList`. */
  readonly list?: ListChoice | undefined;
  /** The container for objects, Maps and `Map<K, V>` fields. Default `LinkedHashMap` (objects), `HashMap` (Maps). */
  readonly map?: MapChoice | undefined;
}

const UUID_PATTERN = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** The JDK and Scala types that need no class description, laid out for one VM. */
export class BuiltinTypes {
  readonly getClass: ClassLookup;
  readonly containers: ContainerTypes;
  readonly primitives: Record<PrimitiveType, PrimitiveSlotType>;
  readonly scalars: Record<"String" | "BigInteger" | "Date" | "UUID" | "Enum", ScalarType>;
  /** The size of Scala's `None`. */
  readonly noneBytes: number;
  readonly any: DynamicType;
  readonly computeStringSize: (text: string) => number;
  /** The container for a field declared as `List<T>`. */
  readonly list: ContainerType;
  /** The container for an array with no declared type. */
  readonly parsedList: ContainerType;
  readonly #mapChoice: MapChoice | undefined;

  constructor(
    readonly vm: Vm,
    { list = "ArrayList", map }: ContainerOptions,
  ) {
    const getClass = createClassLookup(vm);
    const uuid = getClass("java.util.UUID");
    const { name, info } = getClass("java.lang.Object");
    this.getClass = getClass;
    this.containers = createContainerTypes(vm, getClass);
    this.primitives = createPrimitiveTypes(getClass);
    this.computeStringSize = createStringSizer(vm, getClass);
    this.scalars = {
      String: createStringType(getClass, this.computeStringSize),
      UUID: createScalarType(uuid, (value) =>
        typeof value === "string" && UUID_PATTERN.test(value) ? uuid.instanceBytes : NOT_CONVERTIBLE,
      ),
      // Enum constants are static fields of their class, so they are not counted.
      Enum: createScalarType(getClass("java.lang.Enum"), () => 0),
      ...createBigNumberTypes(vm, getClass, this.computeStringSize),
      ...createTemporalTypes(getClass),
    };
    this.noneBytes = getClass("scala.None$").instanceBytes;
    this.any = { kind: "dynamic", name, info, records: "never" };
    this.list = this.containers[list];
    this.parsedList = list === "ArrayList" ? this.containers.parsedList : this.list;
    this.#mapChoice = map;
  }

  createArrayType(item: JvmType): SequenceType {
    const storage = item.kind === "primitive" ? item.storage : "ref";
    return createSequenceType(createArrayContainer(this.vm, item.name, getFieldSize(this.vm, storage)), item);
  }

  /** Returns the type of a `Map<K, V>`, whose implementation `options.map` selects. */
  createMapType(key: JvmType, item: JvmType): MappingType {
    const typeForMaps = createMappingType(this.containers[this.#mapChoice ?? "HashMap"], key, item);
    return createMappingType(this.containers[this.#mapChoice ?? "LinkedHashMap"], key, item, typeForMaps);
  }
}
