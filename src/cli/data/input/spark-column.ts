// The inference of a column's type from text, as in catalyst/csv/CSVInferSchema.scala with default options.
import { type DataType, type DataTypeKind, MAX_DECIMAL_PRECISION } from "../../../layouts/spark/data-type.js";

const INTEGER = /^[+-]?\d+$/;
/** What Java's `Double.parseDouble` accepts, apart from hexadecimal, and Spark's own names for infinity. */
const DOUBLE = /^(?:\s*[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?[dDfF]?|NaN|Infinity)\s*|-?Inf)$/;
const DATE = /^\d{4}-\d\d-\d\d$/;
const TIME = String.raw`(\d\d?)(?::(\d\d?)(?::(\d\d?)(\.\d*)?)?)? ?(Z|UTC|GMT|[+-]\d\d?(?::?\d\d)?)?`;
/** Any trailing fields may be omitted, or else the date (`stringToTimestamp` in SparkDateTimeUtils.scala). */
const TIMESTAMP = new RegExp(
  String.raw`^(?:(\d{4})(?:-(\d\d?)(?:-(\d\d?))?)?)?(?:(?:^T|^(?=\d+:)|(?<=-\d+-\d+)[T ])${TIME})?$`,
);
const BOOLEAN = /^(?:true|false)$/i;
/** An integer of up to this many characters fits in an int, or is a safe integer. */
const [MAX_INT_LENGTH, MAX_SAFE_LENGTH] = [9, 15];
const NUMERIC_KINDS: readonly DataTypeKind[] = ["int", "long", "decimal", "double"];
const TEMPORAL_KINDS: readonly DataTypeKind[] = ["date", "timestamp"];

/** Infers the type that Spark gives to a column of text cells, and converts cells to values of that type. */
export class SparkColumn {
  readonly type: DataType = { kind: "null" };

  /** @param infersBooleans False for a partition column. */
  constructor(private readonly infersBooleans = true) {}

  /** Widens the type to hold `cell`, which is not empty. Returns whether the type changed. */
  observe(cell: string): boolean {
    const { type } = this;
    if (type.kind === "string") return false;
    const kind = this.#inferKind(cell);
    if (kind === type.kind) return false;
    const order = [NUMERIC_KINDS, TEMPORAL_KINDS].find((kinds) => kinds.includes(kind) && kinds.includes(type.kind));
    if (order && order.indexOf(kind) < order.indexOf(type.kind)) return false;
    type.kind = order || type.kind === "null" ? kind : "string";
    return true;
  }

  convert(cell: string): unknown {
    switch (this.type.kind) {
      case "int":
      case "long":
      case "decimal":
        return cell.length <= MAX_SAFE_LENGTH ? Number(cell) : BigInt(cell);
      case "double":
        return Number.parseFloat(cell.replace(/Inf$/, "Infinity"));
      case "boolean":
        return cell.length === "true".length;
      case "timestamp":
        return toIsoTimestamp(cell);
      default:
        return cell;
    }
  }

  /** Like Spark, it tries only the current kind and those after it. */
  #inferKind(cell: string): DataTypeKind {
    const current = this.type.kind;
    if (current === "null" || NUMERIC_KINDS.includes(current)) {
      if (current !== "double" && INTEGER.test(cell)) return inferIntegerKind(cell);
      if (DOUBLE.test(cell)) return "double";
    }
    if (current !== "boolean" && toIsoTimestamp(cell)) return DATE.test(cell) ? "date" : "timestamp";
    return this.infersBooleans && BOOLEAN.test(cell) ? "boolean" : "string";
  }
}

function inferIntegerKind(cell: string): DataTypeKind {
  if (cell.length <= MAX_INT_LENGTH) return "int";
  if (cell.length <= MAX_SAFE_LENGTH) return (Number(cell) | 0) === Number(cell) ? "int" : "long";
  const integer = BigInt(cell);
  if (BigInt.asIntN(64, integer) === integer) return BigInt.asIntN(32, integer) === integer ? "int" : "long";
  return cell.replace(/^[+-]?0*/, "").length <= MAX_DECIMAL_PRECISION ? "decimal" : "double";
}

/** Returns undefined unless `cell` is a valid timestamp. */
function toIsoTimestamp(cell: string): string | undefined {
  const match = TIMESTAMP.exec(cell.trim());
  if (!match?.[0]) return undefined;
  const [, year = "1970", month = "1", day = "1", hour = "0", minute = "0", second = "0", fraction = "", zone = ""] =
    match;
  const leapDays = +year % 4 === 0 && (+year % 100 !== 0 || +year % 400 === 0) ? 1 : 0;
  const dayCount = +month === 2 ? 28 + leapDays : 30 + ((+month + Math.floor(+month / 8)) % 2);
  if (+month < 1 || +month > 12 || +day < 1 || +day > dayCount || +hour > 23 || +minute > 59 || +second > 59)
    return undefined;
  const pad = (digits: string): string => digits.padStart(2, "0");
  const [, sign, zoneHour, zoneMinute = "00"] = /^([+-])(\d\d?):?(\d\d)?$/.exec(zone) ?? [];
  const offset = sign ? `${sign}${pad(zoneHour)}:${zoneMinute}` : "Z";
  return `${year}-${pad(month)}-${pad(day)}T${pad(hour)}:${pad(minute)}:${pad(second)}${fraction.replace(/^\.$/, "")}${offset}`;
}
