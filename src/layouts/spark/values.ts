// The JavaScript representations of Spark SQL values. A decimal is a number, a bigint or exact text; a date or timestamp
// is ISO text, a Date or epoch milliseconds; binary data is a Uint8Array or Base64 text; a map is a Map.
import { getBase64ByteLength } from "../jvm/strings.js";
import type { DataType } from "./data-type.js";

export type Row = Record<string, unknown>;
export type Rows = readonly Row[];

export const DAY_MS = 86_400_000;
/** The Gregorian calendar repeats every 400 years, which extends the range of `Date`. */
export const CYCLE_YEARS = 400;
export const CYCLE_DAYS = 146_097;
const ISO_TIMESTAMP = /^([+-]?\d{4,})(-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?)(?:\.(\d*))?(.*))?$/;
const DECIMAL_TEXT = /^([+-]?)(\d*)\.?(\d*)(?:e([+-]?\d{1,3}))?$/i;

/** Reads own properties only, so that a missing column named `constructor` is null too. */
export function getCell(row: Row, name: string): unknown {
  return Object.hasOwn(row, name) ? (row[name] ?? null) : null;
}

/** A tuple may be an array. */
export function getStructValues(struct: unknown, fields: ReadonlyMap<string, DataType>): readonly unknown[] {
  return Array.isArray(struct) ? struct : Array.from(fields.keys(), (name) => getCell(struct as Row, name));
}

/** Text without a time zone is UTC. Returns undefined for an invalid value. */
export function toEpochMicros(value: unknown): bigint | undefined {
  const match = typeof value === "string" ? ISO_TIMESTAMP.exec(value) : null;
  const [, year, monthAndDay, time = "00:00", fraction = "", zone] = match ?? [];
  const cycles = match ? Math.floor((Number(year) - 2000) / CYCLE_YEARS) : 0;
  const millis = match
    ? Date.parse(`${Number(year) - cycles * CYCLE_YEARS}${monthAndDay}T${time}${zone || "Z"}`)
    : Math.floor(Number(value));
  if (!Number.isFinite(millis)) return undefined;
  const totalMillis = BigInt(millis) + BigInt(cycles * CYCLE_DAYS) * BigInt(DAY_MS);
  return totalMillis * 1000n + BigInt(fraction.slice(0, 6).padEnd(6, "0"));
}

/** Returns `value` × 10^`scale`, truncated. */
export function toUnscaled(value: unknown, scale = 0): bigint {
  const [, sign = "", whole = "", fraction = "", exponent = 0] = DECIMAL_TEXT.exec(String(value)) ?? [];
  const length = Math.max(0, whole.length + Number(exponent) + scale);
  return BigInt(`${sign}0${(whole + fraction).padEnd(length, "0").slice(0, length)}`);
}

/** Returns the integer that Spark stores for a value of an integral, boolean, temporal or decimal type. */
export function toStoredInteger(value: unknown, { kind, scale }: DataType): bigint {
  if (kind === "timestamp") return toEpochMicros(value) ?? 0n;
  if (kind === "date") return (toEpochMicros(value) ?? 0n) / BigInt(1000 * DAY_MS);
  return typeof value === "boolean" || Number.isInteger(value) ? scaleInteger(value, scale) : toUnscaled(value, scale);
}

function scaleInteger(value: unknown, scale: number | undefined): bigint {
  return scale ? BigInt(value as number) * 10n ** BigInt(scale) : BigInt(value as number);
}

/** The length of `BigInteger.toByteArray()`. */
export function getTwosComplementLength(integer: bigint): number {
  return Math.floor((integer < 0n ? ~integer : integer).toString(2).length / 8) + 1;
}

export function getBinaryLength(value: unknown): number {
  return typeof value === "string" ? getBase64ByteLength(value) : (value as Uint8Array).length;
}

/** Returns a string unchanged, and any other value as JSON text. */
export function toText(value: unknown): string {
  if (typeof value !== "object") return String(value);
  return JSON.stringify(value, (_, member) => {
    if (member instanceof Map) return [...member];
    return typeof member === "bigint" ? String(member) : member;
  });
}

/** Each half of a surrogate pair counts as two of its four bytes. */
export function getUtf8Length(text: string): number {
  let bytes = text.length;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    if (unit > 0x7f) bytes += unit > 0x7ff && (unit & 0xf800) !== 0xd800 ? 2 : 1;
  }
  return bytes;
}
