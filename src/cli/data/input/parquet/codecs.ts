import type { SchemaElement, SchemaTree } from "hyparquet";
import type { DataType } from "../../../../layouts/spark/data-type.js";
import type { Row } from "../../../../layouts/spark/values.js";
import { decodeDecimal, formatJson, narrowInteger } from "./values.js";
import { computeVariantSize } from "./variant.js";

/** Converts the values that hyparquet returns for one node of a schema. */
export interface Codec {
  readonly type: DataType;
  /** Returns the exact value that Spark reads. */
  decode(raw: unknown): unknown;
  formatJson(raw: unknown): string;
}

/** By logical, converted or physical type, as in Spark's ParquetSchemaConverter.scala. */
const KINDS: Record<string, DataType["kind"] | undefined> = {
  STRING: "string",
  UTF8: "string",
  ENUM: "string",
  UUID: "string",
  JSON: "string",
  VARIANT: "variant",
  DECIMAL: "decimal",
  DATE: "date",
  TIMESTAMP: "timestamp",
  TIMESTAMP_MILLIS: "timestamp",
  TIMESTAMP_MICROS: "timestamp",
  INT_8: "byte",
  INT_16: "short",
  UINT_8: "short",
  UINT_32: "long",
  UINT_64: "decimal",
  FLOAT16: "float",
  BOOLEAN: "boolean",
  INT32: "int",
  INT64: "long",
  INT96: "timestamp",
  FLOAT: "float",
  DOUBLE: "double",
  BYTE_ARRAY: "binary",
  FIXED_LEN_BYTE_ARRAY: "binary",
};
/** hyparquet would round a decimal, merge the keys of a map, or discard the original bytes. */
const RAW_ANNOTATIONS = ["DECIMAL", "MAP", "MAP_KEY_VALUE", "JSON", "ENUM", "BSON", "INTERVAL"];

function getAnnotation({ logical_type, converted_type }: SchemaElement): string {
  return logical_type?.type ?? converted_type ?? "";
}

/** Returns the element with which hyparquet returns the values that the codecs expect. */
export function removeLossyAnnotation(element: SchemaElement): SchemaElement {
  const annotation = getAnnotation(element);
  if (!RAW_ANNOTATIONS.includes(annotation)) return element;
  return { ...element, logical_type: undefined, converted_type: KINDS[annotation] === "string" ? "UTF8" : undefined };
}

export function createCodec(node: SchemaTree): Codec {
  const codec = createElementCodec(node);
  return node.element.repetition_type === "REPEATED" ? createArrayCodec(codec, (raw) => raw as unknown[]) : codec;
}

/** Ignores the node's own repetition. */
function createElementCodec(node: SchemaTree): Codec {
  const { element, children } = node;
  const annotation = getAnnotation(element);
  const kind = KINDS[annotation] ?? KINDS[element.converted_type ?? ""] ?? KINDS[element.type ?? ""];
  if (kind !== undefined) return createLeafCodec(kind, element);
  const [repeated] = children;
  if (children.length !== 1 || repeated.element.repetition_type !== "REPEATED") return createStructCodec(children);
  const { name } = repeated.element;
  if (annotation.startsWith("MAP")) return createMapCodec(name, repeated.children);
  if (annotation !== "LIST") return createStructCodec(children);
  // In a legacy list the repeated node is the element. hyparquet returns a struct if that has several fields.
  if (repeated.children.length > 1) return createArrayCodec(createElementCodec(repeated), (raw) => (raw as Row)[name]);
  const isLegacy = repeated.children.length === 0 || name === "array" || name === `${element.name}_tuple`;
  return createArrayCodec(isLegacy ? createElementCodec(repeated) : createCodec(repeated.children[0]), (raw) => raw);
}

function allowNull(type: DataType, decode: Codec["decode"], format: Codec["formatJson"]): Codec {
  return {
    type,
    decode: (raw) => (raw === null || raw === undefined ? null : decode(raw)),
    formatJson: (raw) => (raw === null || raw === undefined ? "null" : format(raw)),
  };
}

function createLeafCodec(kind: DataType["kind"], element: SchemaElement): Codec {
  const { logical_type: logical } = element;
  if (kind === "decimal") {
    const { precision, scale = 0 } = logical?.type === "DECIMAL" ? logical : element;
    const decode = (raw: unknown): unknown => decodeDecimal(raw as bigint, scale);
    return allowNull({ kind, precision, scale }, decode, (raw) => String(decode(raw)));
  }
  if (getAnnotation(element) === "JSON") return allowNull({ kind }, String, (raw) => String(raw).trim());
  // The filler has about the entropy of the encoded value.
  if (kind === "variant")
    return allowNull({ kind }, (raw) => Buffer.alloc(computeVariantSize(raw), formatJson(raw)), formatJson);
  const decode = (raw: unknown): unknown =>
    typeof raw === "bigint" ? narrowInteger(raw) : raw instanceof Uint8Array ? raw.toBase64() : raw;
  return allowNull({ kind }, decode, formatJson);
}

function createArrayCodec(item: Codec, getElements: (raw: unknown) => unknown): Codec {
  return allowNull(
    { kind: "array", item: item.type },
    (raw) => (getElements(raw) as unknown[]).map(item.decode),
    (raw) => `[${(getElements(raw) as unknown[]).map(item.formatJson).join(",")}]`,
  );
}

function createStructCodec(children: readonly SchemaTree[]): Codec {
  const fields = children.map((child) => [child.element.name, createCodec(child)] as const);
  const formatField = (raw: Row, [name, codec]: (typeof fields)[number]): string =>
    `${JSON.stringify(name)}:${codec.formatJson(raw[name])}`;
  return allowNull(
    { kind: "struct", fields: new Map(fields.map(([name, { type }]) => [name, type])) },
    (raw) => Object.fromEntries(fields.map(([name, codec]) => [name, codec.decode((raw as Row)[name])])),
    (raw) => `{${fields.map((field) => formatField(raw as Row, field)).join(",")}}`,
  );
}

/** A map may omit its value field, and then every value is null. */
function createMapCodec(entriesName: string, [keyNode, valueNode]: readonly (SchemaTree | undefined)[]): Codec {
  const [keyName, valueName] = [keyNode?.element.name ?? "", valueNode?.element.name ?? ""];
  const key = createCodec(keyNode as SchemaTree);
  const item = valueNode ? createCodec(valueNode) : allowNull({ kind: "null" }, String, String);
  const getEntries = (raw: unknown): Row[] => (raw as Row)[entriesName] as Row[];
  const formatEntry = (entry: Row): string => {
    const json = key.formatJson(entry[keyName]);
    return `${json.startsWith('"') ? json : JSON.stringify(json)}:${item.formatJson(entry[valueName])}`;
  };
  return allowNull(
    { kind: "map", key: key.type, item: item.type },
    (raw) => new Map(getEntries(raw).map((entry) => [key.decode(entry[keyName]), item.decode(entry[valueName])])),
    (raw) => `{${getEntries(raw).map(formatEntry).join(",")}}`,
  );
}
