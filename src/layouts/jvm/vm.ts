import { parseEnumOption } from "../../validation/arguments.js";

export type Jdk = 8 | 11 | 17 | 21 | 25;

/** The version and flags of a 64-bit HotSpot VM. */
export interface VmOptions {
  /** Default 17. */
  readonly jdk?: Jdk | undefined;
  /** `-XX:+UseCompressedOops`. Default true; HotSpot turns it off for heaps from 32 GB. */
  readonly compressedOops?: boolean | undefined;
  /** `-XX:+UseCompressedClassPointers`. Default true; before JDK 17, only with `compressedOops`. */
  readonly compressedClassPointers?: boolean | undefined;
  /** `-XX:+UseCompactObjectHeaders`, on JDK 25. Default false. */
  readonly compactHeaders?: boolean | undefined;
  /** `-XX:ObjectAlignmentInBytes`: a power of two from 8 to 256. Default 8. */
  readonly alignment?: number | undefined;
}

/** The header, reference and alignment sizes of one VM. */
export interface Vm {
  /** Such as `JDK 25, compact headers`. */
  readonly name: string;
  readonly jdk: Jdk;
  readonly referenceBytes: 4 | 8;
  readonly headerBytes: 8 | 12 | 16;
  /** The header and the length of an array, before any padding for 8-byte elements. */
  readonly arrayHeaderBytes: number;
  readonly alignment: number;
}

export type PrimitiveType = "boolean" | "byte" | "char" | "short" | "int" | "float" | "long" | "double";
export type FieldType = PrimitiveType | "ref";

export const PRIMITIVE_BYTES: Readonly<Record<PrimitiveType, number>> = {
  boolean: 1,
  byte: 1,
  char: 2,
  short: 2,
  int: 4,
  float: 4,
  long: 8,
  double: 8,
};

export const PRIMITIVE_TYPES = Object.keys(PRIMITIVE_BYTES) as readonly PrimitiveType[];

/** From HotSpot's oops/oop.hpp and oops/arrayOop.hpp. */
const MARK_WORD_BYTES = 8;
const ARRAY_LENGTH_BYTES = 4;

export function createVm(options: VmOptions = {}): Vm {
  const jdk = parseEnumOption<Jdk>("jdk", options.jdk, [17, 8, 11, 21, 25]);
  const compressedOops = parseEnumOption("compressedOops", options.compressedOops, [true, false]);
  // UseCompressedClassPointers required UseCompressedOops until JDK-8241825 (HotSpot's arguments.cpp).
  const canCompressClasses = compressedOops || jdk >= 15;
  const compressedClasses = parseEnumOption("compressedClassPointers", options.compressedClassPointers, [
    canCompressClasses,
    !canCompressClasses,
  ]);
  const compactHeaders = parseEnumOption("compactHeaders", options.compactHeaders, [false, true]);
  const alignment = parseEnumOption("alignment", options.alignment, [8, 16, 32, 64, 128, 256]);
  if (compressedClasses && !canCompressClasses) {
    throw new TypeError(`compressedClassPointers requires compressedOops on jdk ${jdk}; received compressedOops false`);
  }
  if (compactHeaders && jdk < 25) throw new TypeError(`compactHeaders requires jdk 25; received jdk ${jdk}`);
  if (compactHeaders && !compressedClasses) {
    throw new TypeError("compactHeaders requires compressedClassPointers; received compressedClassPointers false");
  }

  const headerBytes = compactHeaders ? MARK_WORD_BYTES : compressedClasses ? 12 : 16;
  const lengthEnd = headerBytes + ARRAY_LENGTH_BYTES;
  const nameParts = [
    `JDK ${jdk}`,
    !compressedOops && "uncompressed references",
    !compressedClasses && "uncompressed class pointers",
    compactHeaders && "compact headers",
    alignment !== 8 && `${alignment}-byte alignment`,
  ];
  return Object.freeze({
    name: nameParts.filter(Boolean).join(", "),
    jdk,
    referenceBytes: compressedOops ? 4 : 8,
    headerBytes,
    // Elements had to start on a word boundary until JDK-8139457.
    arrayHeaderBytes: jdk < 25 ? alignUp(lengthEnd, 8) : lengthEnd,
    alignment,
  });
}

/** Rounds up to `alignment`, a power of two. Only the padding uses a 32-bit operator, so 2 GB does not overflow. */
export function alignUp(bytes: number, alignment: number): number {
  return bytes + ((alignment - bytes) & (alignment - 1));
}

export function getFieldSize(vm: Vm, type: FieldType): number {
  return type === "ref" ? vm.referenceBytes : PRIMITIVE_BYTES[type];
}

/** Padding before 8-byte elements needs no term: rounding up the end adds the same 4 bytes. */
export function computeArraySize(vm: Vm, elementBytes: number, length: number): number {
  return alignUp(vm.arrayHeaderBytes + elementBytes * length, vm.alignment);
}

export function computeReferenceArraySize(vm: Vm, length: number): number {
  return computeArraySize(vm, vm.referenceBytes, length);
}

export function isPrimitiveType(name: string): name is PrimitiveType {
  return Object.hasOwn(PRIMITIVE_BYTES, name);
}

/** Returns the name of the wrapper class, such as `java.lang.Integer`. */
export function getBoxClassName(type: PrimitiveType): string {
  const simpleName = type === "int" ? "Integer" : type === "char" ? "Character" : type[0].toUpperCase() + type.slice(1);
  return `java.lang.${simpleName}`;
}

/** Returns the letter for `type` in a field descriptor (JVMS 4.3.2). */
export function getTypeDescriptor(type: PrimitiveType): string {
  return type === "boolean" ? "Z" : type === "long" ? "J" : type[0].toUpperCase();
}
