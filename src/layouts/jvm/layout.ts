import {
  createArgumentError,
  isNonArrayObject,
  parseEnumOption,
  rejectUnknownKeys,
} from "../../validation/arguments.js";
import type { Layout } from "../layout.js";
import { BuiltinTypes, type ContainerOptions } from "./builtins.js";
import { LIST_CHOICES, type ListChoice, MAP_CHOICES } from "./containers.js";
import { type ClassDescription, validateDescriptions } from "./descriptions.js";
import { createFieldlessInfo } from "./java-class.js";
import { createSchema, type Schema } from "./schema.js";
import { JvmSizer } from "./sizer.js";
import { TypeMapper } from "./type-mapper.js";
import { isTyped } from "./typed.js";
import type { ClassType } from "./types.js";
import { createVm, type VmOptions } from "./vm.js";

export interface JvmOptions extends VmOptions, ContainerOptions {
  readonly classes?: readonly ClassDescription[] | undefined;
  /**
   * The class that records map to. Outside other records and declared types, a plain object is a record if it is a
   * member of an array, Set or Map, or if its keys are all fields of the class or include all its fields.
   */
  readonly records?: string | undefined;
}

/** The options of `jvm()` that define the record class. */
export interface DescribedRecords {
  readonly classes: ClassDescription[];
  readonly records: string;
  readonly list?: ListChoice;
}

const OPTION_NAMES: readonly (keyof JvmOptions)[] = [
  "jdk",
  "compressedOops",
  "compressedClassPointers",
  "compactHeaders",
  "alignment",
  "classes",
  "records",
  "list",
  "map",
];

function findRecordClass({ classes }: Schema, name: unknown): ClassType | undefined {
  if (name === undefined) return undefined;
  if (classes.size === 0) throw createArgumentError("records", "undefined when classes is empty", name);
  return classes.get(parseEnumOption("records", name, [...classes.keys()]));
}

/** @internal */
export function createTypeMapper(options: JvmOptions): TypeMapper {
  if (!isNonArrayObject(options as unknown)) throw createArgumentError("the options of jvm()", "an object", options);
  rejectUnknownKeys(options, OPTION_NAMES, "option");
  const builtins = new BuiltinTypes(createVm(options), {
    list: parseEnumOption("list", options.list, LIST_CHOICES),
    map: options.map === undefined ? undefined : parseEnumOption("map", options.map, MAP_CHOICES),
  });
  const schema = createSchema(builtins, validateDescriptions(options.classes ?? []));
  return new TypeMapper(builtins, schema, findRecordClass(schema, options.records));
}

/** Returns the layout of a HotSpot heap. Default: JDK 17, with the objects that Jackson deserializes JSON to. */
export function jvm(options: JvmOptions = {}): Layout {
  const mapper = createTypeMapper(options);
  const { builtins } = mapper;
  return Object.freeze<Layout>({
    name: builtins.vm.name,
    hasHiddenState: false,
    isDataOnly: true,
    createSizer: (pool) => new JvmSizer(mapper, pool),
    getClassInfo: (descriptor, fields) =>
      (isTyped(fields) ? mapper.getAnnotatedType(fields) : mapper.getObjectType(descriptor, fields, mapper.root)).info,
    getPrimitiveInfo: (value) =>
      value === null || value === undefined ? createFieldlessInfo(0) : mapper.getPrimitiveType(value).info,
    getPrimitiveTypeName(value) {
      const isData = value !== undefined && !["object", "function", "symbol"].includes(typeof value);
      return isData ? mapper.getPrimitiveType(value).name : builtins.any.name;
    },
  });
}

/** Validates a parsed class-description file: one class, or an array whose first element is the record class. */
export function parseClasses(json: unknown): DescribedRecords {
  const classes = validateDescriptions(Array.isArray(json) ? json : [json]);
  if (classes.length === 0) throw createArgumentError("classes", "at least one class description", classes);
  const options = { classes, records: classes[0].name };
  jvm(options);
  return options;
}
