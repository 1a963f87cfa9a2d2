import { isWord, MAX_WORD_LENGTH, SHARED_WORD_BYTES } from "../../boundaries/shared-objects.js";
import { LargeSet } from "../../collections/large-set.js";
import { countIndexes, isIndex } from "../../read/array-keys.js";
import type { ObjectDescriptor } from "../../read/object-descriptor.js";
import { isAccessor, isHole, type SlotList } from "../../read/slots.js";
import type { InternPool, Sizer } from "../layout.js";
import type { SlotSizes } from "../slot-sizes.js";
import { computeBackingStoreSize } from "./backing-store.js";
import { computeInstanceSize, computeRecordSize } from "./instance-size.js";
import { PrimitiveSizer } from "./primitives.js";
import { DICTIONARY_SHAPE, FieldRepresentation, MIN_DICTIONARY_KEYS, type Shape, ShapeTracker } from "./shapes.js";
import type { V8Sizes } from "./sizes.js";

/** A fast object that becomes a hash table gets capacity for more keys (`MigrateFastToSlow` in src/objects/js-objects.cc). */
const EXTRA_DICTIONARY_CAPACITY = 2;
/** The elements of an array literal of up to about this length may be shared by all its instances. */
const MAX_LITERAL_LENGTH = 1024;

/** The state of an array whose members have not all been sized. */
interface ElementsState {
  /** While it has had only numbers, its doubles are unboxed. */
  hasOnlyNumbers: boolean;
  doubleCount: number;
}

/** Sizes a value as `JSON.parse` would have stored it: equal short strings once, and no unused capacity. */
export class V8Sizer implements Sizer<ElementsState | undefined> {
  uncertainBytes = 0;
  private remainingWordBytes: number = SHARED_WORD_BYTES;
  private readonly primitives: PrimitiveSizer;
  private readonly shapes: ShapeTracker;
  private readonly accessors: LargeSet = new LargeSet();

  constructor(
    private readonly sizes: V8Sizes,
    pool: InternPool,
  ) {
    this.primitives = new PrimitiveSizer(sizes, pool);
    this.shapes = new ShapeTracker(sizes, this.primitives);
  }

  measureRoot(value: unknown): number {
    return this.primitives.computeSize(value);
  }

  measureObject(descriptor: ObjectDescriptor, fields: SlotList, slotSizes: SlotSizes): ElementsState | undefined {
    const { sizes } = this;
    const { kind, length, tableKeys } = descriptor;
    const keys = tableKeys ?? fields.keys;
    const keyCount = tableKeys?.length ?? fields.count;
    const indexCount = countIndexes(keys, keyCount);
    let bytes =
      indexCount > 0 && !descriptor.isSparse ? sizes.computeElementsSize(indexCount, Number(keys[indexCount - 1])) : 0;
    for (let slot = kind === "object" ? indexCount : fields.count; slot-- > 0;) {
      slotSizes.slotBytes[slot] = this.computeFieldBytes(fields.keys[slot], fields.values[slot], DICTIONARY_SHAPE);
    }
    if (kind === "object") bytes += this.computeRecordBytes(descriptor, fields, indexCount, slotSizes);
    else if (kind === "table") {
      bytes +=
        keyCount > indexCount ? this.computeDictionaryBytes(keyCount - indexCount) : sizes.computeGrownRecordSize(0);
    } else {
      const storeBytes = computeBackingStoreSize(sizes, this.primitives, descriptor, indexCount);
      if (kind === "array" && length <= MAX_LITERAL_LENGTH) this.uncertainBytes += storeBytes;
      bytes += computeInstanceSize(sizes, descriptor, fields.count - indexCount) + storeBytes;
    }
    slotSizes.shallowBytes = bytes;
    return kind === "array" ? { hasOnlyNumbers: true, doubleCount: 0 } : undefined;
  }

  measureMembers(
    descriptor: ObjectDescriptor,
    state: ElementsState | undefined,
    batch: SlotList,
    slotSizes: SlotSizes,
  ): void {
    slotSizes.shallowBytes = state?.hasOnlyNumbers ? this.addNumbers(descriptor, state, batch) : 0;
    for (let slot = 0; slot < batch.count; slot++) {
      const value = batch.values[slot];
      if (state?.hasOnlyNumbers) slotSizes.slotBytes[slot] = 0;
      else if (descriptor.kind === "table" && slot % 2 === 0)
        slotSizes.slotBytes[slot] = this.computeKeyBytes(value as string);
      else slotSizes.slotBytes[slot] = this.computeValueBytes(value);
    }
  }

  /** Sizes the named fields of an ordinary object, and returns its own bytes. */
  private computeRecordBytes(
    descriptor: ObjectDescriptor,
    { keys, values, count }: SlotList,
    indexCount: number,
    slotSizes: SlotSizes,
  ): number {
    const { sizes, shapes } = this;
    const { metadata, firstAccessor } = descriptor;
    const namedCount = count - indexCount;
    // Getters that are made for each object give it a hash table. Shared ones live in its hidden class.
    const hasOwnAccessors = firstAccessor !== undefined && this.accessors.add(firstAccessor);
    const isDictionary = namedCount >= MIN_DICTIONARY_KEYS || metadata.prototype === null;
    let shape = isDictionary ? DICTIONARY_SHAPE : shapes.getRoot(metadata.isPlain ? undefined : metadata);
    let accessorCount = 0;
    let keyBytes = 0;
    for (let slot = indexCount; slot < count; slot++) {
      shape = shape.getTransition(keys[slot]);
      slotSizes.slotBytes[slot] = this.computeFieldBytes(keys[slot], values[slot], shape);
      if (isDictionary) keyBytes += this.computeKeyBytes(keys[slot]);
      if (!isAccessor(values[slot]) || keys[slot] === "stack") continue;
      accessorCount++;
      if (hasOwnAccessors) slotSizes.slotBytes[slot] = 3 * sizes.slot;
    }
    // A wide record has fields instead if its properties were defined, as `Object.fromEntries` does.
    if (isDictionary) return this.addUncertain(this.computeDictionaryBytes(namedCount)) + keyBytes;
    if (hasOwnAccessors) return this.computeDictionaryBytes(namedCount + EXTRA_DICTIONARY_CAPACITY);
    const extraBytes = metadata.isPlain
      ? this.addUncertain(shapes.claimHiddenClassBytes(shape))
      : shapes.computeSlackBytes(shape);
    return computeRecordSize(sizes, metadata, namedCount) + extraBytes - accessorCount * sizes.slot;
  }

  private computeDictionaryBytes(entryCount: number): number {
    return this.sizes.objectHeader + this.sizes.computeNameDictionarySize(entryCount);
  }

  /** Once a field has held a double, and nothing but numbers, it boxes integers too. */
  private computeFieldBytes(key: PropertyKey, value: unknown, shape: Shape): number {
    const { sizes } = this;
    if (typeof value !== "number") {
      shape.representation = FieldRepresentation.tagged;
      return key === "stack" && isAccessor(value) ? this.addUncertain(sizes.stackTrace) : this.computeValueBytes(value);
    }
    const isSmi = sizes.isSmi(value);
    if (!isSmi && shape.representation === FieldRepresentation.smi) shape.representation = FieldRepresentation.double;
    return isSmi && shape.representation !== FieldRepresentation.double ? 0 : this.addUncertain(sizes.heapNumber);
  }

  /** Counts the doubles in a batch. If it has anything but numbers, those of the earlier batches are boxed too. */
  private addNumbers({ object, length }: ObjectDescriptor, state: ElementsState, { values, count }: SlotList): number {
    const { sizes } = this;
    // A frozen array has no unboxed form.
    const computeDoubleBytes = (doubleCount: number): number =>
      doubleCount > 0 && Object.isExtensible(object)
        ? sizes.computeDoubleOverhead(length)
        : doubleCount * sizes.heapNumber;
    const previousCount = state.doubleCount;
    for (let slot = 0; slot < count && state.hasOnlyNumbers; slot++) {
      const value = values[slot];
      if (typeof value !== "number") state.hasOnlyNumbers = isHole(value);
      else if (!sizes.isSmi(value)) state.doubleCount++;
    }
    const bytes = state.hasOnlyNumbers ? computeDoubleBytes(state.doubleCount) : previousCount * sizes.heapNumber;
    return bytes - computeDoubleBytes(previousCount);
  }

  /** The bytes of a primitive beyond its slot; 0 for an object. */
  private computeValueBytes(value: unknown): number {
    if (typeof value === "string" && value.length <= MAX_WORD_LENGTH) return this.computeInternalizedBytes(value);
    return typeof value === "object" ? 0 : this.addUncertain(this.primitives.computeSize(value));
  }

  private computeKeyBytes(key: PropertyKey): number {
    return typeof key === "string" && !isIndex(key) ? this.computeInternalizedBytes(key) : 0;
  }

  private computeInternalizedBytes(text: string): number {
    const bytes = this.primitives.computeNameSize(text);
    const sharedBytes =
      bytes > 0 && this.remainingWordBytes > 0 && isWord(text) ? Math.min(bytes, this.remainingWordBytes) : 0;
    this.remainingWordBytes -= sharedBytes;
    return this.addUncertain(bytes - sharedBytes);
  }

  private addUncertain(bytes: number): number {
    this.uncertainBytes += bytes;
    return bytes;
  }
}
