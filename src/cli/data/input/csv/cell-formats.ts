import type { DataType } from "../../../../layouts/spark/data-type.js";
import { isJson } from "../format.js";

/** Converts a cell to JSON, or returns undefined if the cell does not have this format. */
export type CellFormat = (cell: string) => string | undefined;

const MISSING = /^(?:|NA|N\/A|#N\/A|#[A-Z/0]+[!?]|NULL|None|nil|NaN|\\N|-|\?)$/i;
const SHORT_NUMBER = /^-?(?:0|[1-9]\d{0,14})(?:\.\d*[1-9])?$/;
/** JSON has no infinity, but a literal that overflows is a double too. */
const INFINITY = /^[-+]?inf(?:inity)?$/i;
/** Zip codes, phone numbers and the like, which are text. */
const NUMERIC_CODE = /^(?:0\d|\+\d{7})/;
const TIME_OF_DAY = /(?:[T ]+(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?))?$/.source;
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

const NEEDS_ESCAPES = /[^ !#-[\]-\uffff]/;

export const TEXT_FORMAT: CellFormat = (cell) =>
  cell === "" ? "null" : NEEDS_ESCAPES.test(cell) ? JSON.stringify(cell) : `"${cell}"`;

/** Outside a text column, `NA` and similar markers are null, and surrounding whitespace is ignored. */
function allowMissing(format: CellFormat): CellFormat {
  return (cell) => format(cell) ?? (MISSING.test(cell.trim()) ? "null" : format(cell.trim()));
}

function createBooleanFormat(truePattern: RegExp, falsePattern: RegExp): CellFormat {
  return allowMissing((cell) => (truePattern.test(cell) ? "true" : falsePattern.test(cell) ? "false" : undefined));
}

/** @param type The declared type, if any. With one, leading zeros are allowed, and a decimal keeps every digit. */
function createNumberFormat(point: "." | ",", type: DataType | undefined): CellFormat {
  const group = `[${point === "." ? "," : "."}' \u00a0\u202f]`;
  const whole = `\\d+|[1-9]\\d{0,2}(?:${group}\\d{3})+`;
  const pattern = new RegExp(`^[-+]?(?:(?:${whole})(?:[${point}]\\d*)?|[${point}]\\d+)(?:[eE][-+]?\\d+)?$`);
  const groups = new RegExp(group, "g");
  return allowMissing((cell) => {
    if (point === "." && cell.length < 16 && SHORT_NUMBER.test(cell)) return cell;
    if (INFINITY.test(cell)) return "1e999";
    if (!pattern.test(cell) || (type === undefined && NUMERIC_CODE.test(cell))) return undefined;
    const digits = cell.replace(groups, "").replace(",", ".");
    if (/^[-+]?\d+$/.test(digits)) return String(BigInt(digits));
    const number = Number(digits);
    if (type?.kind === "decimal" && digits.length > 16) return `"${digits}"`;
    return Number.isFinite(number) ? String(number) : digits.replace(/^\+/, "");
  });
}

/** Converts to ISO text. The order of day and month does not affect the size. */
function createDateFormat(pattern: RegExp, [yearGroup, monthGroup, dayGroup]: readonly number[]): CellFormat {
  const withTime = new RegExp(`^${pattern.source}${TIME_OF_DAY}`, "i");
  return allowMissing((cell) => {
    const match = withTime.exec(cell);
    if (match === null) return undefined;
    const month = Number(match[monthGroup]) || MONTHS.indexOf(match[monthGroup].slice(0, 3).toLowerCase()) + 1;
    const day = Number(match[dayGroup]);
    if (month < 1 || month > 12 || day < 1 || day > 31) return undefined;
    const time = match[4] === undefined ? "" : `T${match[4].padStart(2, "0")}${match[5]}`;
    return `"${match[yearGroup]}-${String(month).padStart(2, "0")}-${String(day).padStart(2, "0")}${time}"`;
  });
}

const ISO_DATE_FORMAT = allowMissing((cell) =>
  /^\d{4}-\d\d-\d\d(?:[T ][\d:.Z+-]+)?$/.test(cell) ? `"${cell}"` : undefined,
);
const DATE_FORMATS: readonly CellFormat[] = [
  ISO_DATE_FORMAT,
  createDateFormat(/(\d{4})[-/.](\d\d?)[-/.](\d\d?)/, [1, 2, 3]),
  createDateFormat(/(\d\d?)[-/.](\d\d?)[-/.](\d{4})/, [3, 2, 1]),
  createDateFormat(/(\d\d?)[-/.](\d\d?)[-/.](\d{4})/, [3, 1, 2]),
  createDateFormat(/(\d\d?)[- ]([a-z]{3,9})\.?[- ](\d{4})/, [3, 2, 1]),
  createDateFormat(/([a-z]{3,9})\.? (\d\d?),? (\d{4})/, [3, 1, 2]),
];

/**
 * Returns the candidate formats of a column, most likely first. Without a declared type, the last is text.
 * @param prefersComma Whether `1,234` is a fraction instead of an integer.
 */
export function getCellFormats(type: DataType | undefined, prefersComma: boolean): CellFormat[] {
  const [withPoint, withComma] = [createNumberFormat(".", type), createNumberFormat(",", type)];
  const numberFormats = prefersComma ? [withComma, withPoint] : [withPoint, withComma];
  switch (type?.kind) {
    case undefined:
    case "any":
      return [...numberFormats, createBooleanFormat(/^true$/i, /^false$/i), ...DATE_FORMATS, TEXT_FORMAT];
    case "boolean":
      return [createBooleanFormat(/^(?:true|t|yes|y|1)$/i, /^(?:false|f|no|n|0)$/i)];
    case "date":
    case "timestamp":
      return [...DATE_FORMATS, withPoint];
    case "string":
    case "binary":
      return [TEXT_FORMAT];
    case "array":
    case "map":
    case "struct":
      return [allowMissing((cell) => (/^\s*[[{]/.test(cell) && isJson(cell) ? cell : undefined))];
    default:
      return numberFormats;
  }
}

/** `1.234` and `1,234` are disambiguated by the file's other numbers, or else by its delimiter. */
export function hasDecimalComma(cells: readonly string[], delimiter: string): boolean {
  const [withPoint, withComma] = [createNumberFormat(".", undefined), createNumberFormat(",", undefined)];
  const requiresFormat = (one: CellFormat, other: CellFormat): boolean =>
    cells.some((cell) => one(cell) !== undefined && other(cell) === undefined);
  return !requiresFormat(withPoint, withComma) && (delimiter === ";" || requiresFormat(withComma, withPoint));
}
