// Recognizes by reflection what the whole program shares.
import { host } from "#host";
import { type ClassDataAccess, MAX_DESCRIPTION_KEYS } from "../boundaries/class-data.js";
import { isCapitalized, MAX_LABEL_LENGTH, SHARED_TAGS } from "../boundaries/shared-objects.js";
import {
  getEnumerableKeys,
  getOwnPropertyNames,
  getOwnValue,
  getPrototypeOf,
  getPrototypeValue,
  hasOwn,
  isNative,
} from "../host/intrinsics.js";
import { isObject } from "./slots.js";

/** Returns `first` and its prototypes, up to but excluding the first proxy. */
export function listPrototypeChain(first: object | null): object[] {
  const chain: object[] = [];
  for (let link = first; link !== null && !host.isProxy(link); link = getPrototypeOf(link)) chain.push(link);
  return chain;
}

/** Whether the own property `key` shows `object` to be a prototype, a global object or a namespace. */
export function isBoundaryMarker(object: object, key: PropertyKey): boolean {
  if (key !== "constructor" && key !== "globalThis" && key !== Symbol.toStringTag) return false;
  const value = getPrototypeValue(object, key, host.isProxy);
  if (key === "constructor") {
    return typeof value === "function" && !host.isProxy(value) && getOwnValue(value, "prototype") === object;
  }
  return key === "globalThis" ? value === object : SHARED_TAGS.has(value);
}

export function isClassOrBuiltIn(source: string): boolean {
  // Bound functions and a promise's resolvers read as native too, but have no name there.
  if (isNative(source)) return !source.startsWith("function ()");
  return source.startsWith("class ") || source.startsWith("class{");
}

/**
 * Whether a `function` is an ES5 class: its prototype refers back to it and has methods or a parent.
 * One with data of its own must also be capitalized or extend another.
 */
export function isConstructor(callable: object): boolean {
  const prototype = getOwnValue(callable, "prototype");
  if (!isObject(prototype) || host.isProxy(prototype) || getOwnValue(prototype, "constructor") !== callable)
    return false;
  if (getOwnPropertyNames(prototype).length === 1 && getPrototypeOf(prototype) === Object.prototype) return false;
  const name = getOwnValue(callable, "name");
  const parent = getPrototypeOf(callable);
  const extendsClass = parent !== null && !host.isProxy(parent) && hasOwn(parent, "prototype");
  return extendsClass || !hasDataProperties(callable) || (typeof name === "string" && isCapitalized(name));
}

/** Whether a class or a prototype has an enumerable property that may be large. */
export function hasDataProperties(object: object): boolean {
  return getEnumerableKeys(object).some((key) => {
    const value = getOwnValue(object, key);
    return typeof value === "string" ? value.length > MAX_LABEL_LENGTH : isData(value);
  });
}

function isData(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

export const reflectiveAccess: Omit<ClassDataAccess<object>, "exclude"> = {
  listChildren(object) {
    if (host.isProxy(object) || Array.isArray(object) || ArrayBuffer.isView(object)) return [];
    try {
      const keys = getEnumerableKeys(object);
      const isOwner = typeof object === "function" || hasOwn(object, "constructor");
      return keys.length > MAX_DESCRIPTION_KEYS && !isOwner
        ? []
        : keys.map((key) => getOwnValue(object, key)).filter(isData);
    } catch {
      // A module whose exports are not initialized yet.
      return [];
    }
  },
  inheritsFrom: (object, prototype) => listPrototypeChain(object).includes(prototype),
};
