import { Type, V8 } from "../constants/index.js";
import type { HeapMemory } from "../memory/heap-memory.js";
import type { Ref } from "../memory/page-table.js";
import { isPrivateName } from "./properties.js";
import { isStringType, readString } from "./strings.js";

const MAX_BIGINT_HALVES = 32;
const ANY_OBJECT: object = {};
const ODDBALLS: Readonly<Record<string, unknown>> = { true: true, false: false, null: null };

/** Whether the program can hold an object of this type in a variable. */
export function isValueType(type: number): boolean {
  return type >= Type.FIRST_JS_RECEIVER || (type >= 0 && type <= Type.ODDBALL);
}

/** A copy of a property key, which for a symbol has only the same description. Undefined for V8's own symbols. */
export function readPropertyKey(memory: HeapMemory, key: Ref): string | symbol | undefined {
  if (memory.getType(key) !== Type.SYMBOL) return readString(memory, key);
  const description = readString(memory, memory.readRef(key, V8.Symbol.description));
  if (isPrivateName(memory, key) && description.startsWith("#")) return description;
  if (description === "error_stack_symbol") return "stack";
  return memory.readInt(key, V8.Symbol.flags) & V8.Symbol.isPrivateMask ? undefined : Symbol(description);
}

/** A copy of the primitive in a slot, or an empty object in place of any object. */
export function readValue(memory: HeapMemory, slot: Ref): unknown {
  const value = memory.readRef(slot, 0);
  const type = memory.getType(value);
  if (value === 0) return memory.readSmi(slot, 0);
  if (isStringType(type) || type === Type.SYMBOL) return readPropertyKey(memory, value);
  if (type === Type.ODDBALL) return ODDBALLS[readString(memory, memory.readRef(value, V8.Oddball.toString), 0, 9)];
  if (type === Type.HEAP_NUMBER) {
    const halves = Int32Array.of(0, 4).map((offset) => memory.readInt(value, V8.HeapNumber.value + offset));
    return new Float64Array(halves.buffer)[0];
  }
  if (type !== Type.BIGINT) return ANY_OBJECT;
  const bitField = memory.readInt(value, V8.BigInt.bitField);
  let magnitude = 0n;
  for (let index = Math.min(MAX_BIGINT_HALVES, 2 * (bitField >>> V8.BigInt.lengthShift)); index-- > 0;) {
    magnitude = (magnitude << 32n) | BigInt(memory.readInt(value, V8.BigInt.digits + 4 * index) >>> 0);
  }
  return bitField & 1 ? -magnitude : magnitude;
}
