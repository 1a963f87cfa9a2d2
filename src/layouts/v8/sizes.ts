import type { Engine } from "../../host/host.js";
import { ceilToPowerOfTwo } from "../power-of-two.js";

/** `{}` and `Object.create` reserve slots for this many fields (`kInitialGlobalObjectUnusedPropertiesCount`). */
export const RESERVED_FIELDS = 4;
const MIN_TABLE_CAPACITY = 4;

/** The sizes of V8's own structures. The files named here are in its `src/objects`. */
export class V8Sizes {
  readonly slot: number;
  /** Hidden class, properties and elements (js-objects.tq). */
  readonly objectHeader: number;
  /** heap-number.h */
  readonly heapNumber: number;
  /** Hidden class, hash and length (string.h). */
  readonly stringHeader: number;
  /** map.tq */
  readonly hiddenClass: number;
  /** js-array.tq */
  readonly array: number;
  /** js-objects.tq */
  readonly date: number;
  /** js-regexp.tq */
  readonly regExp: number;
  /** js-proxy.tq */
  readonly proxy: number;
  /** These three are from js-array-buffer.tq. */
  readonly arrayBuffer: number;
  readonly typedArray: number;
  readonly dataView: number;
  /** The default ten frames, at eight slots each (call-site-info.tq). Once formatted they take about as much. */
  readonly stackTrace: number;
  /** A small integer has 32 bits less this. */
  private readonly smiShift: number;

  constructor({ v8Major, pointerCompression }: Engine) {
    const slot = pointerCompression ? 4 : 8;
    this.slot = slot;
    this.objectHeader = 3 * slot;
    this.array = 4 * slot;
    this.heapNumber = slot + 8;
    this.stringHeader = slot + 8;
    this.hiddenClass = pointerCompression ? 40 : 72;
    // The unboxed time and eight cached parts of it.
    this.date = 11 * slot + 8;
    // Its data, its flags and, until V8 15, its source.
    this.regExp = (v8Major >= 15 ? 5 : 6) * slot;
    this.proxy = 5 * slot;
    // From V8 15, as measured on Deno, each has two more slots.
    const extraBytes = v8Major >= 15 ? 2 * slot : 0;
    this.arrayBuffer = pointerCompression ? 52 : 96 + extraBytes;
    this.typedArray = pointerCompression ? 60 : 104 + extraBytes;
    this.dataView = pointerCompression ? 48 : 88 + extraBytes;
    this.stackTrace = this.computeFixedArraySize(10 * 8);
    this.smiShift = pointerCompression ? 1 : 0;
  }

  /** Whether a number fits in its slot. */
  isSmi(value: number): boolean {
    return (value << this.smiShift) >> this.smiShift === value && (value !== 0 || 1 / value > 0);
  }

  computeStringSize(length: number, isTwoByte: boolean): number {
    const bytes = this.stringHeader + (isTwoByte ? 2 * length : length);
    return (bytes + this.slot - 1) & -this.slot;
  }

  /** bigint.h */
  computeBigIntSize(value: bigint): number {
    const digits = value === 0n ? 0 : Math.ceil((value < 0n ? -value : value).toString(16).length / 16);
    return 2 * this.slot + 8 * digits;
  }

  /** Empty ones are all one shared array (fixed-array.h). */
  computeFixedArraySize(slotCount: number): number {
    return slotCount === 0 ? 0 : (2 + slotCount) * this.slot;
  }

  /** What unboxed doubles take beyond the slots of an array. */
  computeDoubleOverhead(length: number): number {
    return length * (8 - this.slot);
  }

  /** Properties that do not fit in the object go to an array that grows by three (`kFieldsAdded` in js-objects.h). */
  computePropertyArraySize(propertyCount: number): number {
    return this.computeFixedArraySize(3 * Math.ceil(propertyCount / 3));
  }

  /** A fast object that began as `{}`. */
  computeGrownRecordSize(propertyCount: number): number {
    return (
      this.objectHeader +
      RESERVED_FIELDS * this.slot +
      this.computePropertyArraySize(Math.max(0, propertyCount - RESERVED_FIELDS))
    );
  }

  /** dictionary.h, as for `computeNumberDictionarySize`. */
  computeNameDictionarySize(entryCount: number): number {
    return this.computeFixedArraySize(6 + 3 * computeHashCapacity(entryCount));
  }

  computeNumberDictionarySize(entryCount: number): number {
    return this.computeFixedArraySize(4 + 3 * computeHashCapacity(entryCount));
  }

  /** An object's integer keys: a plain array, unless that would be three times as large as a hash table (js-objects.cc). */
  computeElementsSize(entryCount: number, maxIndex: number): number {
    const isSparse = 9 * computeHashCapacity(entryCount) <= maxIndex + 1;
    return isSparse ? this.computeNumberDictionarySize(entryCount) : this.computeFixedArraySize(maxIndex + 1);
  }

  /** A Map's or Set's table: a bucket for every two entries, and a chain link in each (ordered-hash-table.h). */
  computeOrderedTableSize(entryCount: number, slotsPerEntry: number): number {
    const capacity = ceilToPowerOfTwo(entryCount, MIN_TABLE_CAPACITY);
    return this.computeFixedArraySize(3 + capacity / 2 + capacity * (slotsPerEntry + 1));
  }

  /** `EphemeronHashTable` in hash-table.h. */
  computeWeakTableSize(entryCount: number): number {
    return this.computeFixedArraySize(3 + 2 * computeHashCapacity(entryCount));
  }
}

/** `ComputeCapacity` in hash-table-inl.h. */
function computeHashCapacity(entryCount: number): number {
  return ceilToPowerOfTwo(entryCount + (entryCount >> 1), MIN_TABLE_CAPACITY);
}
