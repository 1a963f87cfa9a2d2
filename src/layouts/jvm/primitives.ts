import type { ClassLookup } from "./class-library.js";
import { createScalarType, NOT_CONVERTIBLE, type PrimitiveSlotType } from "./types.js";
import type { PrimitiveType } from "./vm.js";
import { getBoxClassName } from "./vm.js";

const { isInteger } = Number;

interface PrimitiveSpec {
  readonly accepts: (value: unknown) => boolean;
  /** Whether `valueOf` caches the boxes from -128 to 127, as in java/lang/Integer.java. */
  readonly isCached: boolean;
}

function createIntegerRangeCheck(min: number, end: number): PrimitiveSpec["accepts"] {
  return (value) =>
    typeof value === "number"
      ? isInteger(value) && value >= min && value < end
      : typeof value === "bigint" && value >= min && value < end;
}

const isNumeric = (value: unknown): boolean => typeof value === "number" || typeof value === "bigint";
const isCodeUnit = createIntegerRangeCheck(0, 2 ** 16);
const isChar = (value: unknown): boolean => (typeof value === "string" ? value.length === 1 : isCodeUnit(value));

const PRIMITIVE_SPECS: Record<PrimitiveType, PrimitiveSpec> = {
  boolean: { accepts: (value) => typeof value === "boolean", isCached: true },
  // Also accepts 128 to 255, because JavaScript's bytes are usually unsigned.
  byte: { accepts: createIntegerRangeCheck(-128, 256), isCached: true },
  char: { accepts: isChar, isCached: true },
  short: { accepts: createIntegerRangeCheck(-(2 ** 15), 2 ** 15), isCached: true },
  int: { accepts: createIntegerRangeCheck(-(2 ** 31), 2 ** 31), isCached: true },
  long: { accepts: createIntegerRangeCheck(-(2 ** 63), 2 ** 63), isCached: true },
  float: { accepts: isNumeric, isCached: false },
  double: { accepts: isNumeric, isCached: false },
};

/** Creates each primitive type and its box type, sized as `valueOf` allocates it. */
export function createPrimitiveTypes(getClass: ClassLookup): Record<PrimitiveType, PrimitiveSlotType> {
  const entries = Object.entries(PRIMITIVE_SPECS).map(
    ([name, { accepts, isCached }], ordinal): [string, PrimitiveSlotType] => {
      const boxClass = getClass(getBoxClassName(name as PrimitiveType));
      const { instanceBytes, info } = boxClass;
      const boxType = createScalarType(boxClass, (value, pool) => {
        if (!accepts(value)) return NOT_CONVERTIBLE;
        if (!isCached) return instanceBytes;
        const number = typeof value === "string" ? value.charCodeAt(0) : Number(value);
        const isShared = name === "byte" || (number >= -128 && number <= 127);
        return isShared ? pool.claimBytes(ordinal * 256 + (number & 255), instanceBytes) : instanceBytes;
      });
      return [name, { kind: "primitive", name, info, storage: name as PrimitiveType, box: boxType, accepts }];
    },
  );
  return Object.fromEntries(entries) as Record<PrimitiveType, PrimitiveSlotType>;
}
