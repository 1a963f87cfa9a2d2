import { parseKeyLiteral } from "../layouts/jvm/strings.js";
import { type DataType, isFixedWidth } from "../layouts/spark/data-type.js";
import { getCell, type Row, toText } from "../layouts/spark/values.js";
import { createArgumentError } from "../validation/arguments.js";

type Converter = (value: unknown) => unknown;

/**
 * Returns a function that converts a parsed value to the one that Spark reads for `type`, or undefined if none differs.
 * An object becomes a Map where `type` is a map, since `collect()` creates the keys for each row and interns none.
 */
export function createConverter(type: DataType, fieldName = ""): Converter | undefined {
  const convert = createNonNullConverter(type, fieldName);
  if (convert === undefined && !type.isMixed) return undefined;
  const isString = type.kind === "string";
  // Spark infers no type from an empty string, and then reads it as null in a column of any other type.
  return (value) =>
    value === null || value === undefined || (value === "" && !isString) ? null : convert ? convert(value) : value;
}

function createNonNullConverter(
  { kind, isMixed, key, item, fields }: DataType,
  fieldName: string,
): Converter | undefined {
  if (kind === "string") return isMixed ? toText : undefined;
  if (kind === "float" || kind === "double") return isMixed ? Number : undefined;
  const convertItem = item && createConverter(item, fieldName);
  if (key) {
    const convertKey = createConverter(key, fieldName);
    return (value) => {
      if (typeof value !== "object" || Array.isArray(value))
        throw createArgumentError(`field ${fieldName}`, "a map", value);
      const map = new Map<unknown, unknown>();
      const isMap = value instanceof Map;
      for (const [name, member] of isMap ? value : Object.entries(value as Row)) {
        map.set(isMap ? (convertKey?.(name) ?? name) : parseKey(name, key), convertItem ? convertItem(member) : member);
      }
      return map;
    };
  }
  if (convertItem) return (value) => (Array.isArray(value) ? value.map(convertItem) : value);
  const converters = [...(fields ?? [])].flatMap(([name, field], index) => {
    const convert = createConverter(field, name);
    return convert ? [{ name, index, convert }] : [];
  });
  if (converters.length === 0) return undefined;
  return (value) => {
    if (typeof value !== "object") return value;
    // A tuple may be an array.
    const isTuple = Array.isArray(value);
    const copy = (isTuple ? [...value] : { ...value }) as Row;
    for (const { name, index, convert } of converters) {
      const property = isTuple ? String(index) : name;
      if (getCell(copy, property) !== null) copy[property] = convert(copy[property]);
    }
    return copy;
  };
}

/** Decimals, dates and timestamps stay text, which is exact. */
function parseKey(name: string, type: DataType): unknown {
  if (!isFixedWidth(type) || ["decimal", "date", "timestamp"].includes(type.kind)) return name;
  const literal = parseKeyLiteral(name);
  return (typeof literal === "boolean") === (type.kind === "boolean") ? literal : name;
}
