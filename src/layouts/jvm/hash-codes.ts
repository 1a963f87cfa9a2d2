import { mixHash } from "../../collections/random.js";
import { isObject } from "../../read/slots.js";
import type { JvmType } from "./types.js";

const floatView: DataView = new DataView(new ArrayBuffer(8));
const STRING_TYPES: readonly string[] = ["java.lang.String", "java.lang.Character"];
const NUMBER_TYPE = /^java\.lang\.(Byte|Short|Integer|Long|Float|Double)$/;

/**
 * Returns Scala's `key.##`: exact for strings, numbers and booleans (scala/runtime/Statics.java). Other classes have
 * well-distributed hash codes, so a pseudorandom value substitutes for theirs.
 * @param ordinal The key's position in its collection, which seeds the hash code of an object.
 */
export function computeHashCode(key: unknown, type: JvmType, ordinal: number): number {
  if (key === null || key === undefined) return 0;
  if (isObject(key)) return mixHash(ordinal);
  const { name } = type.kind === "primitive" ? type.box : type;
  const isDynamic = type.kind === "dynamic";
  if (isDynamic ? typeof key === "string" : STRING_TYPES.includes(name)) return hashString(String(key));
  if (isDynamic ? typeof key === "boolean" : name === "java.lang.Boolean") return String(key) === "true" ? 1231 : 1237;
  if (!isDynamic && !NUMBER_TYPE.test(name)) return mixHash(hashString(String(key)));
  if (typeof key === "bigint" || (typeof key === "string" && /^-?\d+$/.test(key))) return hashLong(BigInt(key));
  return hashNumber(name === "java.lang.Float" ? Math.fround(Number(key)) : Number(key));
}

/** As in java/lang/String.java. */
export function hashString(text: string): number {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
  return hash;
}

function hashLong(value: bigint): number {
  const low = BigInt.asIntN(32, value);
  return Number(low === value ? low : BigInt.asIntN(32, value ^ (value >> 32n)));
}

/** Equal numbers have equal hash codes: each is hashed as the narrowest type that represents it exactly. */
function hashNumber(value: number): number {
  if ((value | 0) === value) return value | 0;
  if (Number.isInteger(value) && Math.abs(value) < 2 ** 63) return hashLong(BigInt(value));
  if (Math.fround(value) === value) {
    floatView.setFloat32(0, value);
    return floatView.getInt32(0);
  }
  floatView.setFloat64(0, value);
  return floatView.getInt32(0) ^ floatView.getInt32(4);
}
