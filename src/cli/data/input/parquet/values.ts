// Exact conversions of Parquet's physical values.
import { CYCLE_DAYS, CYCLE_YEARS, DAY_MS } from "../../../../layouts/spark/values.js";

const DAY_NANOS = BigInt(DAY_MS) * 1_000_000n;
/** A decimal of up to this many significant digits survives conversion to a double. */
const MAX_EXACT_DIGITS = 15;

/** Returns ISO text, with an expanded year outside 0 to 9999. */
export function formatDate(days: number): string {
  const cycles = Math.floor(days / CYCLE_DAYS);
  const text = new Date((days - cycles * CYCLE_DAYS) * DAY_MS).toISOString();
  if (cycles === 0) return text.slice(0, 10);
  const year = Number(text.slice(0, 4)) + cycles * CYCLE_YEARS;
  const sign = year < 0 ? "-" : year > 9999 ? "+" : "";
  return sign + String(Math.abs(year)).padStart(sign ? 6 : 4, "0") + text.slice(4, 10);
}

/**
 * Returns ISO text with 3, 6 or 9 fractional digits, as many as the value needs.
 * @param value A count of `unitNanos` since the epoch: an integer, or 12 little-endian bytes.
 */
export function formatTimestamp(value: bigint | Uint8Array, unitNanos: bigint): string {
  const nanos = (value instanceof Uint8Array ? toBigInt(value.toReversed()) : BigInt(value)) * unitNanos;
  const remainder = nanos % DAY_NANOS;
  const nanosOfDay = Number(remainder) + (remainder < 0n ? Number(DAY_NANOS) : 0);
  const days = Number(nanos / DAY_NANOS) - (remainder < 0n ? 1 : 0);
  const time = new Date(Math.floor(nanosOfDay / 1e6)).toISOString().slice(10, -1);
  const subMillis = nanosOfDay % 1e6;
  const digits = subMillis === 0 ? "" : String(1e6 + subMillis).slice(1, subMillis % 1000 === 0 ? 4 : 7);
  return `${formatDate(days)}${time}${digits}Z`;
}

/** @param bytes Big-endian two's complement. */
function toBigInt(bytes: Uint8Array): bigint {
  return BigInt.asIntN(8 * bytes.length, BigInt(`0x0${bytes.toHex()}`));
}

export function narrowInteger(value: bigint): number | bigint {
  const number = Number(value);
  return Number.isSafeInteger(number) ? number : value;
}

/** Returns a number if that is exact, and otherwise a bigint or text. */
export function decodeDecimal(raw: number | bigint | Uint8Array, scale: number): number | bigint | string {
  const unscaled = raw instanceof Uint8Array ? toBigInt(raw) : BigInt(raw);
  const narrowed = narrowInteger(unscaled);
  if (scale === 0) return narrowed;
  if (typeof narrowed === "number" && Math.abs(narrowed) < 10 ** MAX_EXACT_DIGITS && scale <= 22)
    return narrowed / 10 ** scale;
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, "0");
  const text = `${unscaled < 0n ? "-" : ""}${digits.slice(0, -scale)}.${digits.slice(-scale)}`.replace(/\.?0*$/, "");
  return digits.replace(/^0+|0+$/g, "").length <= MAX_EXACT_DIGITS ? Number(text) : text;
}

/** Formats a value as in Spark's JSON, with every digit of a long. */
export function formatJson(value: unknown): string {
  if (value === null || value === undefined) return "null";
  // JSON has no NaN, but a literal that overflows is a double too.
  if (typeof value === "number") return Number.isFinite(value) ? String(value) : "1e999";
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || value instanceof Date) return JSON.stringify(value);
  if (value instanceof Uint8Array) return `"${value.toBase64()}"`;
  if (Array.isArray(value) || ArrayBuffer.isView(value))
    return `[${Array.from(value as unknown[], formatJson).join(",")}]`;
  return `{${Object.entries(value)
    .map(([key, member]) => `${JSON.stringify(key)}:${formatJson(member)}`)
    .join(",")}}`;
}
