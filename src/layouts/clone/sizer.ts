import { isEnumerable } from "../../host/intrinsics.js";
import { countIndexes, isIndex } from "../../read/array-keys.js";
import type { ObjectDescriptor } from "../../read/object-descriptor.js";
import type { ReflectedKind } from "../../read/reflected-kind.js";
import { ACCESSOR, type SlotList } from "../../read/slots.js";
import type { InternPool, Sizer } from "../layout.js";
import { createLayoutError } from "../layout-error.js";
import { OMITTED, type SlotSizes } from "../slot-sizes.js";
import { computeBackingStoreSize } from "../v8/backing-store.js";
import { computeInstanceSize } from "../v8/instance-size.js";
import { PrimitiveSizer } from "../v8/primitives.js";
import { ShapeTracker } from "../v8/shapes.js";
import type { V8Sizes } from "../v8/sizes.js";
import { CloneabilityCheck, describeUncloneableValue, UNCLONEABLE_KINDS } from "./cloneability.js";

/** A longer array is a hash table. */
const MAX_FAST_ARRAY_LENGTH: number = 2 ** 25;
/** The most fields that a hidden class can have. */
const MAX_FAST_FIELDS = 1020;

/**
 * Sizes the structured clone of a value. A clone is built one property at a time, shares only keys, boxes
 * every double, and has only the enumerable string-keyed properties of its source.
 */
export class CloneSizer implements Sizer {
  /** The memory of SharedArrayBuffers, which no clone copies. */
  sharedBytes = 0;
  private readonly primitives: PrimitiveSizer;
  private readonly shapes: ShapeTracker;
  private readonly cloneability: CloneabilityCheck = new CloneabilityCheck();

  constructor(
    private readonly sizes: V8Sizes,
    pool: InternPool,
  ) {
    this.primitives = new PrimitiveSizer(sizes, pool);
    this.shapes = new ShapeTracker(sizes, this.primitives);
  }

  measureRoot(value: unknown): number {
    return this.computeCopySize(value, undefined);
  }

  measureObject(descriptor: ObjectDescriptor, fields: SlotList, slotSizes: SlotSizes): void {
    const description = this.cloneability.describeUncloneable(descriptor, fields);
    if (description) throw createLayoutError(`${description} cannot be cloned`);
    const kind = getClonedKind(descriptor);
    slotSizes.shallowBytes = this.computeShallowSize(
      descriptor,
      kind,
      this.measureClonedFields(descriptor.object, kind, fields, slotSizes.slotBytes),
    );
  }

  private computeShallowSize(descriptor: ObjectDescriptor, kind: ReflectedKind, keys: readonly PropertyKey[]): number {
    const { sizes } = this;
    const { length } = descriptor;
    if (kind === "sharedArrayBuffer") {
      this.sharedBytes += length;
      return sizes.arrayBuffer;
    }
    const indexCount = countIndexes(keys, keys.length);
    const namedCount = keys.length - indexCount;
    if (kind === "table") return this.computeRecordSize(descriptor.tableKeys as string[]);
    if (kind === "array")
      return (
        sizes.array + sizes.computePropertyArraySize(namedCount) + this.computeElementsSize(descriptor, indexCount)
      );
    if (kind !== "object")
      return (
        computeInstanceSize(sizes, descriptor, namedCount) +
        computeBackingStoreSize(sizes, this.primitives, descriptor, indexCount)
      );
    const shape = keys
      .slice(indexCount)
      .reduce((parent, key) => parent.getTransition(key), this.shapes.getRoot(undefined));
    return this.computeRecordSize(keys) + this.shapes.claimHiddenClassBytes(shape);
  }

  /** An array's clone is given its whole length before its elements, however few those are. */
  private computeElementsSize(descriptor: ObjectDescriptor, indexCount: number): number {
    const { length } = descriptor;
    if (length > MAX_FAST_ARRAY_LENGTH)
      return this.sizes.computeNumberDictionarySize(descriptor.isSparse ? indexCount : length);
    return this.sizes.computeFixedArraySize(length);
  }

  measureMembers({ kind }: ObjectDescriptor, _state: unknown, { values, count }: SlotList, slotSizes: SlotSizes): void {
    const bytes = slotSizes.slotBytes;
    slotSizes.shallowBytes = 0;
    for (let slot = 0; slot < count; slot++) {
      const value = values[slot];
      const isKey = kind === "set" || (kind !== "array" && slot % 2 === 0);
      if (!isKey || typeof value !== "string") bytes[slot] = this.computeCopySize(value, slot);
      else bytes[slot] = kind === "table" && isIndex(value) ? 0 : this.primitives.computeNameSize(value);
    }
  }

  /** Sizes the fields that a clone has, and returns their keys. */
  private measureClonedFields(
    object: object,
    kind: ReflectedKind,
    { keys, values, count }: SlotList,
    bytes: number[],
  ): PropertyKey[] {
    const hasFields = kind === "object" || kind === "array";
    const cloned: PropertyKey[] = [];
    for (let slot = 0; slot < count; slot++) {
      const key = keys[slot];
      const isCloned = hasFields
        ? typeof key === "string" && isEnumerable(object, key)
        : kind === "error" && (key === "message" || key === "stack" || key === "cause");
      if (isCloned) cloned.push(key);
      if (!isCloned) bytes[slot] = OMITTED;
      else if (key === "stack" && values[slot] === ACCESSOR) bytes[slot] = this.sizes.stackTrace;
      else bytes[slot] = this.computeCopySize(values[slot], slot);
    }
    return cloned;
  }

  private computeCopySize(value: unknown, slot: number | undefined): number {
    const description = describeUncloneableValue(value);
    if (description) throw createLayoutError(`${description} cannot be cloned`, slot);
    return this.primitives.computeSize(value);
  }

  private computeRecordSize(keys: readonly PropertyKey[]): number {
    const { sizes } = this;
    const indexCount = countIndexes(keys, keys.length);
    const namedCount = keys.length - indexCount;
    const bytes =
      namedCount > MAX_FAST_FIELDS
        ? sizes.computeGrownRecordSize(0) + sizes.computeNameDictionarySize(namedCount)
        : sizes.computeGrownRecordSize(namedCount);
    return bytes + this.computeGrownElementsSize(keys, indexCount);
  }

  /** Elements that are stored one by one grow by half and 16 more, until a gap makes them a hash table. */
  private computeGrownElementsSize(keys: readonly PropertyKey[], indexCount: number): number {
    const { sizes } = this;
    let capacity = 0;
    for (let index = 0; index < indexCount; index++) {
      const minCapacity = Number(keys[index]) + 1;
      if (minCapacity - capacity > 1024) return sizes.computeElementsSize(indexCount, Number(keys[indexCount - 1]));
      if (minCapacity > capacity) capacity = minCapacity + Math.floor(minCapacity / 2) + 16;
    }
    return capacity > 5000
      ? Math.min(sizes.computeFixedArraySize(capacity), 3 * sizes.computeNumberDictionarySize(indexCount))
      : sizes.computeFixedArraySize(capacity);
  }
}

/** An object that only inherits from a built-in, like an ES5 error type, is cloned as a record. */
function getClonedKind({ kind, object }: ObjectDescriptor): ReflectedKind {
  return kind in UNCLONEABLE_KINDS || (kind === "error" && !Error.isError(object)) ? "object" : kind;
}
