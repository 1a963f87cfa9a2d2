import type { JvmType } from "../jvm/types.js";

export type AtomicKind =
  | "boolean"
  | "byte"
  | "short"
  | "int"
  | "long"
  | "float"
  | "double"
  | "decimal"
  | "string"
  | "binary"
  | "variant"
  | "date"
  | "timestamp";

/** A Spark SQL type. `null` means that no value has been observed, and `any` that Spark has no encoder for a class. */
export interface DataType {
  kind: AtomicKind | "null" | "any" | "array" | "map" | "struct";
  hasNulls?: boolean;
  /** Some inferred values have another type, and Spark converts them: to JSON text for a string, otherwise to null. */
  isMixed?: boolean;
  /** Of a decimal. Default 38. */
  precision?: number;
  /** Of a decimal. Default 0. */
  scale?: number;
  /** The type of a map's keys. */
  key?: DataType;
  /** The type of an array's elements, or of a map's values. */
  item?: DataType;
  /** Of a struct. */
  fields?: Map<string, DataType>;
}

export type DataTypeKind = DataType["kind"];

/** The maximum number of parameters of a JVM constructor. */
export const MAX_CLASS_FIELDS = 254;
export const MAX_DECIMAL_PRECISION = 38;
/** `Decimal.MAX_LONG_DIGITS`. */
const MAX_COMPACT_PRECISION = 18;
/** The scale of `DecimalType.SYSTEM_DEFAULT`. */
const BIG_DECIMAL_SCALE = 18;

/** From `encoderFor` in catalyst/ScalaReflection.scala. Other scalar classes are strings. */
const KIND_BY_CLASS: Record<string, AtomicKind | undefined> = {
  Boolean: "boolean",
  Byte: "byte",
  Short: "short",
  Integer: "int",
  Long: "long",
  Float: "float",
  Double: "double",
  BigInt: "decimal",
  BigInteger: "decimal",
  BigDecimal: "decimal",
  Date: "date",
  LocalDate: "date",
  Timestamp: "timestamp",
  Instant: "timestamp",
  LocalDateTime: "timestamp",
};

/** `DataType.defaultSize`. Strings, and the kinds that Spark reads as strings, have 20. */
const DEFAULT_SIZES: Partial<Record<DataType["kind"], number>> = {
  boolean: 1,
  byte: 1,
  short: 2,
  int: 4,
  float: 4,
  date: 4,
  long: 8,
  double: 8,
  timestamp: 8,
  binary: 100,
  variant: 2048,
};
const DEFAULT_STRING_SIZE = 20;

/** @param ancestors The enclosing types. Spark has no type for a recursive class. */
export function toDataType(type: JvmType, ancestors: readonly JvmType[] = []): DataType {
  const convert = (child: JvmType): DataType => toDataType(child, [...ancestors, type]);
  switch (type.kind) {
    case "dynamic":
      return { kind: "any" };
    case "primitive":
      return convert(type.box);
    case "scalar": {
      const name = type.name.replace(/.*\./, "");
      return { kind: KIND_BY_CLASS[name] ?? "string", scale: name === "BigDecimal" ? BIG_DECIMAL_SCALE : 0 };
    }
    case "option":
      return convert(type.item);
    case "sequence":
      return type.name === "byte[]" ? { kind: "binary" } : { kind: "array", item: convert(type.item) };
    case "mapping":
      return { kind: "map", key: convert(type.key), item: convert(type.item) };
    case "instance": {
      if (ancestors.includes(type)) return { kind: "any" };
      const fields = Array.from(type.fields, ([name, field]) => [String(name), convert(field)] as const);
      return { kind: "struct", fields: new Map(fields) };
    }
  }
}

/** Returns a name such as `array<int>`, without a struct's fields. */
export function formatDataType({ kind, key, item }: DataType): string {
  if (item === undefined) return kind === "null" ? "string" : kind;
  return `${kind}<${key ? `${formatDataType(key)}, ` : ""}${formatDataType(item)}>`;
}

/** Whether the unscaled value may exceed a long. */
export function isWideDecimal({ kind, precision = MAX_DECIMAL_PRECISION }: DataType): boolean {
  return kind === "decimal" && precision > MAX_COMPACT_PRECISION;
}

/** The planner's estimate for one value. It is also the exact width of each fixed-width type. */
export function getDefaultSize(type: DataType): number {
  const { kind, key, item, fields } = type;
  if (kind === "decimal") return isWideDecimal(type) ? 16 : 8;
  if (fields) return fields.values().reduce((sum, field) => sum + getDefaultSize(field), 0);
  if (item) return getDefaultSize(item) + (key ? getDefaultSize(key) : 0);
  return DEFAULT_SIZES[kind] ?? DEFAULT_STRING_SIZE;
}

/** Whether a value fits in its 8-byte slot of a row. */
export function isFixedWidth(type: DataType): boolean {
  return type.kind === "decimal" ? !isWideDecimal(type) : (DEFAULT_SIZES[type.kind] ?? Infinity) <= 8;
}
