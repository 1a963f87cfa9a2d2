import type { DataType } from "../layouts/spark/data-type.js";
import { getStructValues } from "../layouts/spark/values.js";

/**
 * A `BigDecimal` that is constructed from short text is compact. Spark's encoders give it a scale of 18, and then it
 * needs a `BigInteger` of up to this value (`DecimalType.SYSTEM_DEFAULT` in sql/types/DecimalType.scala).
 */
export const MAX_UNSCALED_VALUE: bigint = 10n ** 38n;

export function hasDecimals({ kind, key, item, fields }: DataType): boolean {
  return kind === "decimal" || [key, item, ...(fields?.values() ?? [])].some((child) => child && hasDecimals(child));
}

export function countDecimals(value: unknown, { kind, key, item, fields }: DataType): number {
  if (value === null || value === undefined) return 0;
  let count = kind === "decimal" ? 1 : 0;
  if (key && item) {
    for (const entry of value as Map<unknown, unknown>)
      count += countDecimals(entry[0], key) + countDecimals(entry[1], item);
  } else if (item) for (const element of Object.values(value)) count += countDecimals(element, item);
  else if (fields) {
    const values = getStructValues(value, fields);
    for (const [index, type] of [...fields.values()].entries()) count += countDecimals(values[index], type);
  }
  return count;
}
