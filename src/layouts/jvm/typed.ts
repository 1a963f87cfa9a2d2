import type { SlotList } from "../../read/slots.js";
import { createArgumentError } from "../../validation/arguments.js";

/** A registered symbol, so that a layout from another copy of the package recognises the wrapper. */
const TYPE: unique symbol = Symbol.for("heapweight.jvm.type");

/** A value annotated with a JVM type. The wrapper itself has size 0. */
export class Typed<T = unknown> {
  readonly value: T;

  constructor(type: string, value: T) {
    this.value = value;
    Object.freeze(Object.assign(this, { [TYPE]: type }));
  }
}

/**
 * Annotates `value` with a Java or Scala type, such as `Long`, `boolean[]` or `TreeMap<String, Order>`.
 * The result has an identity, so a string or number that is wrapped once and used twice counts once.
 */
export function typed<T>(type: string, value: T): Typed<T> {
  if (typeof type !== "string") throw createArgumentError("type", 'a string, such as "Long"', type);
  return new Typed(type, value);
}

/** Symbol keys are read after string keys. */
export const VALUE_SLOT = 0;
export const TYPE_SLOT = 1;

/** A wrapper is never a plain object, so callers may skip this check for plain objects. */
export function isTyped(fields: SlotList): boolean {
  return fields.count === 2 && fields.keys[TYPE_SLOT] === TYPE && typeof fields.values[TYPE_SLOT] === "string";
}
