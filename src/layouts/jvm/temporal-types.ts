import type { InternPool } from "../layout.js";
import type { ClassLookup } from "./class-library.js";
import { createScalarType, NOT_CONVERTIBLE, type ScalarType } from "./types.js";

type TemporalTypeName = "Date" | "SqlDate" | "Timestamp" | "Instant" | "LocalDate" | "LocalDateTime";

const HOUR_MS = 3_600_000;
/** Shared instances, from java/time/Instant.java and java/time/LocalTime.java. */
const EPOCH = Symbol("Instant.EPOCH");
const WHOLE_HOURS = Array.from({ length: 24 }, () => Symbol("LocalTime.HOURS"));
const ISO_DATE = /^\d{4}-\d\d-\d\d/;
/** May exceed the range of `Date`. No size depends on the year, so any leap year can replace it. */
const EXPANDED_YEAR = /^[+-]\d{6,}/;
const ENDS_WITHOUT_ZONE = /[T ][\d:.]+$/;

/** Text without a time zone is parsed as UTC, so that the size is the same on every machine. */
function toMillis(value: unknown): number {
  if (typeof value === "number" || typeof value === "bigint") return Number(value);
  if (typeof value !== "string") return Number.NaN;
  if (!ISO_DATE.test(value)) return EXPANDED_YEAR.test(value) ? toMillis(value.replace(EXPANDED_YEAR, "2000")) : NaN;
  return Date.parse(ENDS_WITHOUT_ZONE.test(value) ? `${value}Z` : value);
}

export function createTemporalTypes(getClass: ClassLookup): Record<TemporalTypeName, ScalarType> {
  const dateBytes = getClass("java.time.LocalDate").instanceBytes;
  const timeBytes = getClass("java.time.LocalTime").instanceBytes;

  function createTemporalType(
    name: string,
    computeSize = (instanceBytes: number, _millis: number, _pool: InternPool): number => instanceBytes,
  ): ScalarType {
    const javaClass = getClass(name);
    const computeValueSize: ScalarType["computeSize"] = (value, pool) => {
      const millis = toMillis(value);
      return Number.isFinite(millis) ? computeSize(javaClass.instanceBytes, millis, pool) : NOT_CONVERTIBLE;
    };
    return createScalarType(javaClass, computeValueSize, true);
  }

  return {
    Date: createTemporalType("java.util.Date"),
    SqlDate: createTemporalType("java.sql.Date"),
    Timestamp: createTemporalType("java.sql.Timestamp"),
    Instant: createTemporalType("java.time.Instant", (instanceBytes, millis, pool) =>
      millis === 0 ? pool.claimBytes(EPOCH, instanceBytes) : instanceBytes,
    ),
    LocalDate: createTemporalType("java.time.LocalDate"),
    LocalDateTime: createTemporalType("java.time.LocalDateTime", (instanceBytes, millis, pool) => {
      const isShared = millis % HOUR_MS === 0;
      return (
        instanceBytes +
        dateBytes +
        (isShared ? pool.claimBytes(WHOLE_HOURS.at((millis / HOUR_MS) % 24), timeBytes) : timeBytes)
      );
    }),
  };
}
