import {
  createArgumentError,
  isNonArrayObject,
  parseEnumOption,
  rejectUnknownKeys,
  withTypeErrorContext,
} from "../../validation/arguments.js";
import type { Language } from "./type-resolver.js";
import { isClassName } from "./type-syntax.js";
import { isPrimitiveType } from "./vm.js";

/** A Java or Scala class. Without `bind` it is plain JSON. */
export interface ClassDescription {
  readonly name: string;
  /** The name of the superclass, which must also be described. */
  readonly extends?: string | undefined;
  /** Instance fields in declaration order, each with its type in source syntax. */
  readonly fields: Readonly<Record<string, string>>;
  /** Decides whether `Long` is a box or a primitive. Default: Scala if some field has a type only Scala has. */
  readonly language?: Language | undefined;
  /** Ignore properties that have no matching field, instead of throwing. */
  readonly ignoreUnknown?: boolean | undefined;
  /** The JavaScript class whose direct instances map to this class. */
  readonly bind?: (abstract new (...args: never[]) => unknown) | undefined;
}

const DESCRIPTION_KEYS = ["name", "extends", "fields", "language", "ignoreUnknown", "bind"];

/** Validates the structure of each description. `createSchema` validates field types and superclasses. */
export function validateDescriptions(descriptions: unknown): ClassDescription[] {
  if (!Array.isArray(descriptions))
    throw createArgumentError("classes", "an array of class descriptions", descriptions);
  return Array.from(descriptions, (description: unknown, index) => {
    if (!isNonArrayObject(description)) {
      throw createArgumentError(`classes[${index}]`, "an object with a name and fields", description);
    }
    const { name } = description;
    if (typeof name !== "string" || !isClassName(name) || isPrimitiveType(name)) {
      throw createArgumentError(`classes[${index}].name`, 'a class name, such as "Order"', name);
    }
    withTypeErrorContext(`class ${name}`, () => validateMembers(description));
    return description as unknown as ClassDescription;
  });
}

function validateMembers(description: Record<string, unknown>): void {
  const { fields, bind } = description;
  rejectUnknownKeys(description, DESCRIPTION_KEYS, "key");
  parseEnumOption("language", description.language, ["java", "scala"]);
  parseEnumOption("ignoreUnknown", description.ignoreUnknown, [false, true]);
  if (description.extends !== undefined && typeof description.extends !== "string") {
    throw createArgumentError("extends", "a class name", description.extends);
  }
  if (bind !== undefined && (typeof bind !== "function" || typeof bind.prototype !== "object")) {
    throw createArgumentError("bind", "a JavaScript class", bind);
  }
  if (!isNonArrayObject(fields)) {
    throw createArgumentError("fields", 'an object of names and types, such as { "id": "long" }', fields);
  }
  for (const [field, type] of Object.entries(fields)) {
    if (typeof type !== "string")
      throw createArgumentError(`the type of field ${JSON.stringify(field)}`, "a string", type);
  }
}
