// Formats path segments in JavaScript syntax.
import { computeStringHash } from "../collections/string-hash.js";
import { isIndex } from "./array-keys.js";
import type { ReflectedKind } from "./reflected-kind.js";
import { isObject } from "./slots.js";

const MAX_NAME_LENGTH = 100;
/** Bounds the size of a Report whose keys are whole documents. */
const MAX_KEY_LENGTH = 4096;
const IDENTIFIER = /^(?:#?[A-Za-z_$][\w$]*|\[\[\w+\]\]|\(closure\))$/;

/** Truncates a name that is only displayed. The result is a copy, because a slice would retain the whole string. */
export function truncateName(name: string, maxLength: number = MAX_NAME_LENGTH): string {
  return name.length <= maxLength ? name : [...name.slice(0, maxLength), "…"].join("");
}

/** A key identifies a path, so one that must be truncated gets its hash as a suffix. */
export function formatKey(key: string): string {
  return key.length <= MAX_KEY_LENGTH
    ? key
    : truncateName(key, MAX_KEY_LENGTH) + (computeStringHash(key) >>> 0).toString(16);
}

export function formatFieldSegment(key: PropertyKey): string {
  const text = formatKey(String(key));
  if (typeof key !== "string" || isIndex(key)) return `[${text}]`;
  return IDENTIFIER.test(text) ? `.${text}` : `[${JSON.stringify(text)}]`;
}

/** @param isKeyed Whether the member is the value under `key` in a Map or a dictionary. */
export function formatMemberSegment(kind: ReflectedKind, index: number, isKeyed: boolean, key: unknown): string {
  if (!isKeyed) return `${kind === "array" ? "" : kind === "set" ? ".values()" : ".keys()"}[${index}]`;
  if (kind === "table") return formatFieldSegment(key as string);
  const text = isObject(key) ? "an object" : formatKey(String(key));
  return `.get(${typeof key === "string" ? JSON.stringify(text) : text})`;
}
