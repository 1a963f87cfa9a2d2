import { Type, V8 } from "../constants/index.js";

/** How an instance type's size and references are found, like V8's body descriptors. */
export enum Body {
  /** Counted with the size in its map, and not entered. */
  unknown = 0,
  /** Belongs to the program, or is garbage. */
  program = 1,
  fixedSize = 2,
  taggedArray = 3,
  propertyArray = 4,
  sequentialString = 5,
  externalString = 6,
  /** A concatenated, sliced or thin string, which refers to other strings. */
  indirectString = 7,
  byteArray = 8,
  doubleArray = 9,
  bigInt = 10,
  context = 11,
  sloppyArguments = 12,
  ephemeronTable = 13,
}

const TYPE_COUNT = 4096;

/** What the constants say about each instance type, as tables that are indexed by it. */
export class TypeTables {
  readonly bodies: Uint8Array = new Uint8Array(TYPE_COUNT);
  /** Bit n is set if word n of the object must not be traced. */
  readonly untracedWords: Int32Array = new Int32Array(TYPE_COUNT);
  /** The typical size of the native state plus 1, or 0 for a type without any. */
  readonly nativeBytes: Int32Array = new Int32Array(TYPE_COUNT);

  constructor() {
    const { bodies } = this;
    const { representationMask, sequentialTag, externalTag } = V8.StringType;
    for (let type = 0; type < Type.FIRST_NONSTRING; type++) {
      const representation = type & representationMask;
      if (representation === sequentialTag) bodies[type] = Body.sequentialString;
      else bodies[type] = representation === externalTag ? Body.externalString : Body.indirectString;
    }
    for (const [first, last] of V8.fixedSizeTypes) bodies.fill(Body.fixedSize, first, last + 1);
    for (const [first, last] of V8.taggedArrayTypes) bodies.fill(Body.taggedArray, first, last + 1);
    bodies.fill(Body.context, Type.FIRST_CONTEXT, Type.LAST_CONTEXT + 1);
    for (const [first, last] of V8.programTypes) bodies.fill(Body.program, first, last + 1);
    bodies[Type.PROPERTY_ARRAY] = Body.propertyArray;
    bodies[Type.BYTE_ARRAY] = Body.byteArray;
    bodies[Type.FIXED_DOUBLE_ARRAY] = Body.doubleArray;
    bodies[Type.BIGINT] = Body.bigInt;
    bodies[Type.SLOPPY_ARGUMENTS_ELEMENTS] = Body.sloppyArguments;
    bodies[Type.EPHEMERON_HASH_TABLE] = Body.ephemeronTable;
    for (const [type, offsets] of Object.entries(V8.untracedFields)) {
      for (const offset of offsets) this.untracedWords[Number(type)] |= 1 << (offset >> 3);
    }
    this.untracedWords.fill(this.untracedWords[Type.JS_FUNCTION], Type.JS_FUNCTION, Type.JS_CLASS_CONSTRUCTOR + 1);
    for (const [[first, last], bytes] of V8.nativeStateTypes) this.nativeBytes.fill(bytes + 1, first, last + 1);
  }
}

/**
 * How to size an object from its header alone: `fixedBytes`, plus `elementBytes` for each unit of the length in the
 * upper half of its second word, rounded up to a word. Its references are the words from `firstSlot` on.
 */
export interface SizeFormula {
  readonly lengthMask: number;
  readonly elementBytes: number;
  /** 0 if it has no references. */
  readonly firstSlot: number;
}

const ANY_LENGTH = 0x3fffffff;
const HEADER_WORDS: number = V8.FixedArray.data >> 3;
const ONE_BYTE_ELEMENTS: SizeFormula = { lengthMask: ANY_LENGTH, elementBytes: 1, firstSlot: 0 };
const TWO_BYTE_ELEMENTS: SizeFormula = { lengthMask: ANY_LENGTH, elementBytes: 2, firstSlot: 0 };
const DOUBLE_ELEMENTS: SizeFormula = { lengthMask: ANY_LENGTH, elementBytes: 8, firstSlot: 0 };
const TAGGED_ELEMENTS: SizeFormula = { lengthMask: ANY_LENGTH, elementBytes: 8, firstSlot: HEADER_WORDS };
const PROPERTY_ELEMENTS: SizeFormula = { ...TAGGED_ELEMENTS, lengthMask: V8.PropertyArray.lengthMask };

/** The formula of an array-like type, whose fixed part is its header. Undefined for any other type. */
export function getArrayFormula(body: Body, type: number): SizeFormula | undefined {
  switch (body) {
    case Body.sequentialString:
      return type & V8.StringType.oneByteTag ? ONE_BYTE_ELEMENTS : TWO_BYTE_ELEMENTS;
    case Body.byteArray:
      return ONE_BYTE_ELEMENTS;
    case Body.doubleArray:
      return DOUBLE_ELEMENTS;
    case Body.taggedArray:
      return TAGGED_ELEMENTS;
    case Body.propertyArray:
      return PROPERTY_ELEMENTS;
    default:
      return undefined;
  }
}
