import { hasTwoByteCharacter } from "../../read/two-byte.js";
import type { ClassLookup } from "./class-library.js";
import { createScalarType, NOT_CONVERTIBLE, type ScalarType } from "./types.js";
import { computeArraySize, type Vm } from "./vm.js";

/** A `String` and its array: two bytes a character, or since JDK 9 one if all are Latin-1 (java/lang/String.java). */
export function createStringSizer(vm: Vm, getClass: ClassLookup): (text: string) => number {
  const { instanceBytes } = getClass("java.lang.String");
  if (vm.jdk === 8) return (text) => instanceBytes + computeArraySize(vm, 2, text.length);
  // Tests the characters, because V8 may store Latin-1 text as two-byte where the JVM does not.
  return (text) => instanceBytes + computeArraySize(vm, hasTwoByteCharacter(text) ? 2 : 1, text.length);
}

/** Numbers and booleans are converted to text, as when Jackson deserializes a `String` field. */
export function createStringType(getClass: ClassLookup, computeStringSize: (text: string) => number): ScalarType {
  return createScalarType(getClass("java.lang.String"), (value, pool) => {
    if (typeof value === "string")
      return value === "" ? pool.claimBytes("", computeStringSize("")) : computeStringSize(value);
    return typeof value === "symbol" ? NOT_CONVERTIBLE : computeStringSize(`${value}`);
  });
}

/** Returns the decoded length of Base64 `text`. */
export function getBase64ByteLength(text: string): number {
  const padding = text.endsWith("==") ? 2 : text.endsWith("=") ? 1 : 0;
  return Math.floor(((text.length - padding) * 3) / 4);
}

/** Parses `key` as a number or boolean. Returns `key` if it is neither. */
export function parseKeyLiteral(key: string): unknown {
  if (key === "true" || key === "false") return key === "true";
  if (/^-?\d+$/.test(key)) return BigInt(key);
  return key.trim() === "" || Number.isNaN(Number(key)) ? key : Number(key);
}
