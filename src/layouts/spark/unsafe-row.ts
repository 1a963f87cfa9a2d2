// The sizes of Spark's binary rows, from UnsafeRow.java, UnsafeArrayData.java, UnsafeMapData.java and their writers
// in org/apache/spark/sql/catalyst/expressions.
import { alignUp } from "../jvm/vm.js";
import { type DataType, getDefaultSize, isFixedWidth, isWideDecimal, MAX_CLASS_FIELDS } from "./data-type.js";
import {
  getBinaryLength,
  getStructValues,
  getTwosComplementLength,
  getUtf8Length,
  type Row,
  toText,
  toUnscaled,
} from "./values.js";

export const WORD_BYTES = 8;
/** A row reserves this for a wide decimal, even if it is null. An array stores only the bytes that it needs. */
const WIDE_DECIMAL_BYTES = 16;

const alignToWord = (bytes: number): number => alignUp(bytes, WORD_BYTES);

export function getNullBitmapSize(valueCount: number): number {
  return WORD_BYTES * Math.ceil(valueCount / 64);
}

/** Returns the size of a field in a row: its slot and its variable-length data. */
export function computeFieldSize(value: unknown, type: DataType): number {
  return WORD_BYTES + (isWideDecimal(type) ? WIDE_DECIMAL_BYTES : alignToWord(computeVariableSize(value, type)));
}

/** Returns the size of a value's variable-length data, without padding. */
export function computeVariableSize(value: unknown, type: DataType): number {
  if (value === null || value === undefined) return 0;
  switch (type.kind) {
    case "string":
    case "any":
      return getUtf8Length(toText(value));
    case "binary":
    case "variant":
      return getBinaryLength(value);
    case "decimal":
      return isWideDecimal(type) ? getTwosComplementLength(toUnscaled(value, type.scale)) : 0;
    case "array":
      return computeArrayDataSize(Array.isArray(value) ? value : Object.values(value), type.item as DataType);
    case "map": {
      const map = value as Map<unknown, unknown>;
      const keyBytes = computeArrayDataSize([...map.keys()], type.key as DataType);
      return WORD_BYTES + keyBytes + computeArrayDataSize([...map.values()], type.item as DataType);
    }
    case "struct":
      return computeStructSize(value as Row, type.fields as Map<string, DataType>);
    default:
      return 0;
  }
}

export function getElementWidth(type: DataType): number {
  return isFixedWidth(type) ? getDefaultSize(type) : WORD_BYTES;
}

function computeStructSize(struct: Row, fields: ReadonlyMap<string, DataType>): number {
  let bytes = getNullBitmapSize(fields.size);
  // JSON objects with data for keys are inferred as very wide, sparse structs. Only their own keys are visited.
  if (fields.size > MAX_CLASS_FIELDS) {
    for (const [name, value] of Object.entries(struct)) {
      bytes += computeFieldSize(value, fields.get(name) ?? { kind: "null" }) - WORD_BYTES;
    }
    return bytes + WORD_BYTES * fields.size;
  }
  const values = getStructValues(struct, fields);
  let index = 0;
  for (const type of fields.values()) bytes += computeFieldSize(values[index++], type);
  return bytes;
}

function computeArrayDataSize(values: readonly unknown[], item: DataType): number {
  let bytes = WORD_BYTES + getNullBitmapSize(values.length) + alignToWord(getElementWidth(item) * values.length);
  if (!isFixedWidth(item)) for (const value of values) bytes += alignToWord(computeVariableSize(value, item));
  return bytes;
}
