// The size of a VARIANT as Spark's VariantBuilder.java encodes it (VariantEncoding.md in apache/parquet-format).

const MAX_SHORT_STRING_BYTES = 63;
const MAX_SMALL_LENGTH = 255;
/** A row stores the value's length before the value and the metadata. */
const LENGTH_BYTES = 4;

const getUnsignedWidth = (max: number): number => (max < 2 ** 8 ? 1 : max < 2 ** 16 ? 2 : max < 2 ** 24 ? 3 : 4);
const sum = (numbers: readonly number[]): number => numbers.reduce((total, number) => total + number, 0);

/** Works from the decoded value, since a shredded column does not contain the encoded one. */
export function computeVariantSize(value: unknown): number {
  const keys = new Set<string>();
  const valueBytes = computeValueSize(value, keys);
  const keyBytes = sum(Array.from(keys, (key) => Buffer.byteLength(key)));
  const metadataBytes = 1 + getUnsignedWidth(Math.max(keyBytes, keys.size)) * (keys.size + 2) + keyBytes;
  return LENGTH_BYTES + valueBytes + metadataBytes;
}

/** Includes the header byte. Adds the keys of objects to `keys`. */
function computeValueSize(value: unknown, keys: Set<string>): number {
  if (value === null || value === undefined || typeof value === "boolean") return 1;
  if (typeof value === "string" || value instanceof Uint8Array) {
    const bytes = Buffer.byteLength(value);
    return bytes + (typeof value === "string" && bytes <= MAX_SHORT_STRING_BYTES ? 1 : 1 + LENGTH_BYTES);
  }
  if (typeof value !== "object") return 1 + getNumberWidth(value as number | bigint);
  const isArray = Array.isArray(value);
  if (!isArray) for (const key of Object.keys(value)) keys.add(key);
  const idWidth = isArray ? 0 : getUnsignedWidth(keys.size - 1);
  const members = Object.values(value);
  const dataBytes = sum(members.map((member) => computeValueSize(member, keys)));
  const headerBytes = 1 + (members.length > MAX_SMALL_LENGTH ? LENGTH_BYTES : 1);
  return headerBytes + members.length * idWidth + (members.length + 1) * getUnsignedWidth(dataBytes) + dataBytes;
}

/** `parse_json` stores a fraction as a decimal with a scale byte, unless it has an exponent. */
function getNumberWidth(value: number | bigint): number {
  const text = String(value);
  if (/^-?\d+$/.test(text))
    return [1, 2, 4, 8].find((width) => BigInt.asIntN(8 * width, BigInt(text)) === BigInt(text)) ?? 17;
  const digitCount = text.replace(/^-?0?|\./g, "").length;
  return /[a-z]/i.test(text) ? 8 : digitCount <= 9 ? 5 : digitCount <= 18 ? 9 : 17;
}
