import type { InternPool } from "../layout.js";
import type { ClassLookup } from "./class-library.js";
import { createScalarType, NOT_CONVERTIBLE, type ScalarType } from "./types.js";
import { computeArraySize, type Vm } from "./vm.js";

type BigNumberName = "BigInteger" | "BigDecimal" | "ScalaBigInt" | "ScalaBigDecimal";

const DEFAULT_CONTEXT = Symbol("MathContext.DECIMAL128");
const HALF_EVEN = Symbol("RoundingMode.HALF_EVEN");
const ZERO_MAGNITUDE = Symbol("BigInteger.ZERO.mag");
const INTEGER_PATTERN = /^[+-]?\d+$/;
const DECIMAL_PATTERN = /^[+-]?((?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE][+-]?\d+)?)$/;
/** `new BigDecimal(text)` allocates a `BigInteger` for longer text, excluding the sign (BigDecimal.java). */
const MAX_COMPACT_DECIMAL_LENGTH = 18;
/** From scala/math/BigInt.scala. */
const MAX_CACHED_BIG_INT = 1024n;
/** A value with more digits allocates its own `MathContext` (`exact` in scala/math/BigDecimal.scala). */
const DEFAULT_PRECISION = 34;
const HEX_DIGITS_PER_INT = 8;

function toBigInt(value: unknown): bigint | undefined {
  if (typeof value === "bigint") return value;
  const isInteger = typeof value === "string" ? INTEGER_PATTERN.test(value) : Number.isInteger(value);
  return isInteger ? BigInt(value as string | number) : undefined;
}

/** Sizes the arbitrary-precision types as their `String` constructors allocate them. */
export function createBigNumberTypes(
  vm: Vm,
  getClass: ClassLookup,
  computeStringSize: (text: string) => number,
): Record<BigNumberName, ScalarType> {
  const integerClass = getClass("java.math.BigInteger");
  const decimalClass = getClass("java.math.BigDecimal");
  const scalaInteger = getClass("scala.math.BigInt");
  const scalaDecimal = getClass("scala.math.BigDecimal");
  const contextBytes = getClass("java.math.MathContext").instanceBytes;
  const roundingBytes = getClass("java.math.RoundingMode").instanceBytes + computeStringSize("HALF_EVEN");

  function computeBigIntegerSize(value: bigint, pool: InternPool): number {
    if (value === 0n) return integerClass.instanceBytes + pool.claimBytes(ZERO_MAGNITUDE, computeArraySize(vm, 4, 0));
    const hexDigits = (value < 0n ? -value : value).toString(16).length;
    return integerClass.instanceBytes + computeArraySize(vm, 4, Math.ceil(hexDigits / HEX_DIGITS_PER_INT));
  }

  function computeBigDecimalSize([, unsigned, integerPart, fraction = ""]: RegExpExecArray, pool: InternPool): number {
    const isCompact = unsigned.length <= MAX_COMPACT_DECIMAL_LENGTH;
    return decimalClass.instanceBytes + (isCompact ? 0 : computeBigIntegerSize(BigInt(integerPart + fraction), pool));
  }

  return {
    BigInteger: createScalarType(integerClass, (value, pool) => {
      const integer = toBigInt(value);
      return integer === undefined ? NOT_CONVERTIBLE : computeBigIntegerSize(integer, pool);
    }),
    BigDecimal: createScalarType(decimalClass, (value, pool) => {
      const match = DECIMAL_PATTERN.exec(String(value));
      return match === null ? NOT_CONVERTIBLE : computeBigDecimalSize(match, pool);
    }),
    ScalaBigInt: createScalarType(scalaInteger, (value, pool) => {
      const integer = toBigInt(value);
      if (integer === undefined) return NOT_CONVERTIBLE;
      const isCached = integer >= -MAX_CACHED_BIG_INT && integer <= MAX_CACHED_BIG_INT;
      const { instanceBytes } = scalaInteger;
      return isCached ? pool.claimBytes(integer, instanceBytes) : instanceBytes + computeBigIntegerSize(integer, pool);
    }),
    ScalaBigDecimal: createScalarType(scalaDecimal, (value, pool) => {
      const match = DECIMAL_PATTERN.exec(String(value));
      if (match === null) return NOT_CONVERTIBLE;
      const precision = (match[2] + (match[3] ?? "")).replace(/^0+/, "").length;
      const context = precision > DEFAULT_PRECISION ? contextBytes : pool.claimBytes(DEFAULT_CONTEXT, contextBytes);
      return (
        scalaDecimal.instanceBytes +
        computeBigDecimalSize(match, pool) +
        context +
        pool.claimBytes(HALF_EVEN, roundingBytes)
      );
    }),
  };
}
