import { Typed } from "../layouts/jvm/typed.js";
import {
  type DataType,
  type DataTypeKind,
  formatDataType,
  MAX_CLASS_FIELDS,
  MAX_DECIMAL_PRECISION,
} from "../layouts/spark/data-type.js";
import type { Row } from "../layouts/spark/values.js";

export interface Column {
  readonly name: string;
  /** The Spark SQL type, such as `long` or `array<string>`. */
  readonly type: string;
  readonly hasNulls: boolean;
}

/** Beyond this many fields, the keys of an object are data: it is a map, or at the root not a table's row. */
const MAX_FIELDS = 20_000;
/** A deeper value is JSON text. */
const MAX_DEPTH = 32;
const MAX_DECIMAL: bigint = 10n ** BigInt(MAX_DECIMAL_PRECISION);
/** In each list, a kind can represent the values of the kinds before it. Any other pair widens to a string. */
const WIDENING_ORDERS: readonly (readonly DataTypeKind[])[] = [
  ["int", "long", "decimal", "double"],
  ["date", "timestamp"],
];

/** Infers the types of a table's columns from its rows, or only their nullability if a file declares them. */
export class ColumnTypes {
  /** Incremented whenever a type changes. */
  version = 0;
  readonly #row: DataType;
  #fieldCount = 0;

  constructor(
    private readonly declared?: DataType | undefined,
    private readonly inferKind: (value: unknown) => DataTypeKind = inferJsonKind,
    /** The columns whose types do not come from their values. */
    private readonly overrides: ReadonlyMap<string, DataType> = new Map(),
  ) {
    this.#row = declared ?? { kind: "null" };
  }

  /** Returns the columns, or undefined unless every row is a record. */
  getFields(): Map<string, DataType> | undefined {
    const { fields, hasNulls, isMixed } = this.#row;
    if (!fields?.size || hasNulls || isMixed) return undefined;
    return new Map(Array.from(fields, ([name, type]) => [name, { ...type, ...this.overrides.get(name) }]));
  }

  /** Repeats until no type changes, since a new column is null in the rows that precede it. */
  observe(rows: readonly unknown[]): void {
    for (let previousVersion = -1; previousVersion !== this.version;) {
      previousVersion = this.version;
      for (const row of rows) this.#observeValue(row, this.#row, 0);
    }
  }

  #observeValue(value: unknown, type: DataType, depth: number): void {
    if (value === null || value === undefined) this.#setFlag(type, "hasNulls");
    else if (type.kind === "string" && (typeof value === "string" || type.isMixed)) return;
    else if (!this.declared && value === "") this.#observeEmptyString(type);
    else {
      if (!this.declared) this.#widen(type, depth > MAX_DEPTH ? "any" : this.inferKind(value));
      if (type.fields) this.#observeFields(value as Row, type, depth);
      else if (type.item) {
        const isMap = value instanceof Map;
        if (isMap && type.key) for (const key of value.keys()) this.#observeValue(key, type.key, depth + 1);
        for (const item of isMap ? value.values() : Object.values(value))
          this.#observeValue(item, type.item, depth + 1);
      }
    }
  }

  /** Spark infers no type from an empty string. It stays a string unless other values give the column a type. */
  #observeEmptyString(type: DataType): void {
    this.#setFlag(type, "isMixed");
    if (type.kind !== "null") this.#setFlag(type, "hasNulls");
  }

  #observeFields(record: Row, type: DataType, depth: number): void {
    const fields = type.fields as Map<string, DataType>;
    const names = Object.keys(record);
    for (const name of names) {
      let field = fields.get(name);
      if (field === undefined) {
        if (++this.#fieldCount > MAX_FIELDS && (depth === 0 || fields.size > MAX_CLASS_FIELDS)) {
          this.#fieldCount -= fields.size;
          this.#setKind(type, depth === 0 ? "any" : "map");
          return;
        }
        field = { kind: "null" };
        fields.set(name, field);
        this.version++;
      }
      this.#observeValue(record[name], field, depth + 1);
    }
    if (names.length === fields.size || (depth > 0 && fields.size > MAX_CLASS_FIELDS)) return;
    for (const [name, field] of fields)
      if (!field.hasNulls && !Object.hasOwn(record, name)) this.#setFlag(field, "hasNulls");
  }

  #setFlag(type: DataType, flag: "hasNulls" | "isMixed"): void {
    if (!type[flag]) this.version++;
    type[flag] = true;
  }

  #widen(type: DataType, kind: DataTypeKind): void {
    if (kind === type.kind || (kind === "struct" && type.kind === "map")) return;
    const order = WIDENING_ORDERS.find((kinds) => kinds.includes(kind) && kinds.includes(type.kind));
    if (order === undefined) this.#setKind(type, type.kind === "null" ? kind : "any");
    else if (order.indexOf(kind) > order.indexOf(type.kind)) this.#setKind(type, kind);
  }

  /** @param kind `any` stands for a string that holds values of other kinds as JSON text. */
  #setKind(type: DataType, kind: DataTypeKind): void {
    type.kind = kind === "any" ? "string" : kind;
    type.isMixed = kind === "any" || (kind !== "string" && type.isMixed === true);
    type.fields = kind === "struct" ? new Map() : undefined;
    type.key = kind === "map" ? { kind: "string" } : undefined;
    type.item = kind === "map" || kind === "array" ? { kind: "null" } : undefined;
    this.version++;
  }
}

/**
 * Returns a copy of an inferred type in which a type without values is a string, and an empty struct is removed with
 * its field (`canonicalizeType` in catalyst/json/JsonInferSchema.scala).
 */
export function canonicalizeType(type: DataType): DataType | undefined {
  if (type.kind === "null") return { ...type, kind: "string" };
  if (type.item) {
    const item = canonicalizeType(type.item);
    return item && { ...type, item };
  }
  if (!type.fields) return type;
  const fields = new Map<string, DataType>();
  for (const [name, field] of type.fields) {
    const canonical = canonicalizeType(field);
    if (canonical) fields.set(name, canonical);
  }
  return fields.size === 0 ? undefined : { ...type, fields };
}

/** As in catalyst/json/JsonInferSchema.scala: every integer is at least a long, and a date stays a string. */
export function inferJsonKind(value: unknown): DataTypeKind {
  switch (typeof value) {
    case "string":
      return "string";
    case "number":
      return Number.isSafeInteger(value) ? "long" : "double";
    case "bigint":
      if (BigInt.asIntN(64, value) === value) return "long";
      return -MAX_DECIMAL < value && value < MAX_DECIMAL ? "decimal" : "double";
    case "boolean":
      return "boolean";
    default:
      if (Array.isArray(value)) return "array";
      if (value instanceof Typed) return typeof value.value === "bigint" ? "long" : "double";
      if (value instanceof Map) return "map";
      if (value instanceof Date) return "timestamp";
      if (value instanceof Uint8Array) return "binary";
      return Object.prototype.toString.call(value) === "[object Object]" ? "struct" : "any";
  }
}

/** @param observed The types that the rows showed, if `fields` are those of a class. */
export function describeColumns(
  fields: ReadonlyMap<string, DataType>,
  observed: ReadonlyMap<string, DataType> = fields,
): Column[] {
  return [...fields]
    .filter(([name]) => observed.has(name))
    .map(([name, type]) => ({ name, type: formatDataType(type), hasNulls: observed.get(name)?.hasNulls === true }));
}
