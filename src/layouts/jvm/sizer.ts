import { getDateTime, getFunctionSource, hasOwn } from "../../host/intrinsics.js";
import { isIndex } from "../../read/array-keys.js";
import { isClassOrBuiltIn } from "../../read/boundaries.js";
import type { ObjectDescriptor } from "../../read/object-descriptor.js";
import { isHole, isObject, type SlotList } from "../../read/slots.js";
import { clearLastMatch } from "../../read/two-byte.js";
import type { InternPool, Sizer } from "../layout.js";
import { createLayoutError } from "../layout-error.js";
import { OMITTED, type SlotSizes } from "../slot-sizes.js";
import {
  createConversionError,
  createUnsupportedValueError,
  describeObject,
  describePrimitive,
} from "./conversion-errors.js";
import { computeKeyHashCodes } from "./scala/key-hash-codes.js";
import { getBase64ByteLength, parseKeyLiteral } from "./strings.js";
import type { TypeMapper } from "./type-mapper.js";
import { isTyped, TYPE_SLOT, VALUE_SLOT } from "./typed.js";
import {
  type ClassType,
  type JvmType,
  type MappingType,
  NOT_CONVERTIBLE,
  type ScalarType,
  type SequenceType,
} from "./types.js";

const MAX_ARRAY_LENGTH = 2 ** 31 - 1;
const NONE = Symbol("None");

/** Sizes objects for the JVM. The state passed from `measureObject` to `measureMembers` is the object's JVM type. */
export class JvmSizer implements Sizer<JvmType> {
  /** The type of the slot through which each pending object was found, unless that is `Object`. */
  private readonly declaredTypes: Map<object, JvmType> = new Map();
  /** That of the current call's `SlotSizes`. */
  private slotBytes!: number[];

  constructor(
    private readonly mapper: TypeMapper,
    private readonly pool: InternPool,
  ) {}

  measureRoot(value: unknown): number {
    const { root } = this.mapper;
    return isObject(value) ? this.recordDeclaredType(value, root) : this.measurePrimitive(value, root);
  }

  measureObject(descriptor: ObjectDescriptor, fields: SlotList, sizes: SlotSizes): JvmType {
    const { mapper, declaredTypes } = this;
    const { object, kind } = descriptor;
    const declaredType = declaredTypes.size === 0 ? undefined : declaredTypes.get(object);
    if (declaredType !== undefined) declaredTypes.delete(object);
    this.slotBytes = sizes.slotBytes;
    sizes.followsInner = false;
    // The traversal enters a class that is the root, but it maps to a `java.lang.Class`, which is not counted.
    if (kind === "function" && isClassOrBuiltIn(getFunctionSource(object))) {
      for (let index = 0; index < fields.count; index++) this.skipSlot(index);
      sizes.shallowBytes = 0;
      return mapper.builtins.any;
    }
    if (!descriptor.metadata.isPlain && isTyped(fields)) {
      const annotatedType = mapper.getAnnotatedType(fields);
      sizes.shallowBytes = this.measureTyped(fields, annotatedType);
      return annotatedType;
    }
    const type = mapper.getObjectType(descriptor, fields, declaredType ?? mapper.builtins.any);
    if (type.kind === "instance") sizes.shallowBytes = this.measureInstance(descriptor, fields, type);
    else if (type.kind === "mapping" && kind === "object")
      sizes.shallowBytes = this.measureEntries(descriptor, fields, type);
    else sizes.shallowBytes = this.measureBuiltIn(descriptor, fields, type);
    return type;
  }

  measureMembers({ kind }: ObjectDescriptor, objectType: JvmType, batch: SlotList, sizes: SlotSizes): void {
    const type = objectType as SequenceType | MappingType | ClassType;
    this.slotBytes = sizes.slotBytes;
    let bytes = 0;
    for (let index = 0; index < batch.count; index++) {
      const isKey = index % 2 === 0;
      if (type.kind === "sequence") bytes += this.measureSlot(batch, index, type.item);
      else if (type.kind === "instance") {
        if (kind === "array") bytes += this.measureField(batch, index, (type.elementFields as string[])[index], type);
        else if (isKey) this.slotBytes[index] = 0;
        else bytes += this.measureField(batch, index, batch.values[index - 1] as string, type);
      } else if (isKey && kind === "table") {
        this.slotBytes[index] = this.measureKey(batch.values[index] as string, type.key, index + 1);
      } else bytes += this.measureSlot(batch, index, isKey ? type.key : type.item);
    }
    sizes.shallowBytes = bytes;
  }

  getTypeName(type: JvmType): string {
    return type.name;
  }

  reset(): void {
    if (this.declaredTypes.size > 0) this.declaredTypes.clear();
    clearLastMatch();
  }

  /** A wrapped primitive's bytes are attributed to the wrapper, which gives it an identity. */
  private measureTyped(fields: SlotList, type: JvmType): number {
    const value = fields.values[VALUE_SLOT];
    this.skipSlot(TYPE_SLOT);
    if (isObject(value)) return this.measureSlot(fields, VALUE_SLOT, type);
    return this.skipSlot(VALUE_SLOT) + this.measurePrimitive(value, type);
  }

  private measureInstance({ object, kind }: ObjectDescriptor, fields: SlotList, type: ClassType): number {
    let bytes = type.javaClass.instanceBytes;
    for (let index = 0; index < fields.count; index++)
      bytes += this.measureField(fields, index, fields.keys[index], type);
    if (kind === "array") return bytes;
    for (const name of type.optionFields) if (!hasOwn(object, name)) bytes += this.measureNone();
    return bytes;
  }

  private measureField(slots: SlotList, index: number, key: PropertyKey, owner: ClassType): number {
    const type = owner.fields.get(key);
    if (type !== undefined) return this.measureSlot(slots, index, type);
    if (owner.ignoreUnknown || typeof key !== "string") return this.skipSlot(index);
    const reason = `class ${owner.name} has no field ${JSON.stringify(key)} (describe it, or set ignoreUnknown)`;
    throw createLayoutError(reason, index);
  }

  private measureEntries(descriptor: ObjectDescriptor, fields: SlotList, type: MappingType): number {
    let entryCount = 0;
    let bytes = 0;
    for (let index = 0; index < fields.count; index++) {
      const key = fields.keys[index];
      if (typeof key === "string") {
        entryCount++;
        bytes += this.measureKey(key, type.key, index) + this.measureSlot(fields, index, type.item);
      } else this.skipSlot(index);
    }
    return bytes + this.measureContainer(descriptor, fields, type, entryCount);
  }

  /** Named properties of a built-in are skipped, as in `JSON.stringify`. */
  private measureBuiltIn(
    descriptor: ObjectDescriptor,
    fields: SlotList,
    type: ScalarType | SequenceType | MappingType,
  ): number {
    const { object, kind, inner, length } = descriptor;
    let bytes = 0;
    for (let index = 0; index < fields.count; index++) {
      const isElement = descriptor.isSparse && type.kind === "sequence" && isIndex(fields.keys[index]);
      bytes += isElement ? this.measureSlot(fields, index, type.item) : this.skipSlot(index);
    }
    if (type.kind === "scalar")
      return kind === "date" ? this.measureDate(object, type) : this.measurePrimitive(inner, type);
    if (length > MAX_ARRAY_LENGTH)
      throw createUnsupportedValueError(`${describeObject(descriptor)} of length ${length}`);
    return bytes + this.measureContainer(descriptor, fields, type, length);
  }

  private measureContainer(
    descriptor: ObjectDescriptor,
    fields: SlotList,
    type: SequenceType | MappingType,
    length: number,
  ): number {
    const { container } = type;
    if (!container.needsHashCodes) return container.computeSize(length, this.pool);
    const hashCodes = computeKeyHashCodes(descriptor, fields, type.kind === "mapping" ? type.key : type.item);
    return container.computeSize(hashCodes.length, this.pool, hashCodes);
  }

  private measureDate(date: object, type: ScalarType): number {
    const millis = getDateTime(date);
    const bytes = type.acceptsDate ? type.computeSize(millis, this.pool) : NOT_CONVERTIBLE;
    if (bytes !== NOT_CONVERTIBLE) return bytes;
    throw createConversionError(type, Number.isNaN(millis) ? "an invalid Date" : "a Date");
  }

  /** Sets `slotBytes[index]`. Returns the additional bytes of the slot's owner, such as a `Some` wrapper. */
  private measureSlot(slots: SlotList, index: number, type: JvmType): number {
    const value = slots.values[index];
    const isReference = isObject(value);
    this.slotBytes[index] = isReference ? 0 : this.measurePrimitive(value, type, index);
    return isReference ? this.recordDeclaredType(value, type, index) : 0;
  }

  /** Marks slot `index` as not traversed. Returns 0, the bytes that it adds to its owner. */
  private skipSlot(index: number): 0 {
    this.slotBytes[index] = OMITTED;
    return 0;
  }

  /** Records the declared type of `object`. Returns the bytes of the `Some` wrappers around it. */
  private recordDeclaredType(object: object, type: JvmType, slotIndex?: number): number {
    if (type === this.mapper.builtins.any) return 0;
    if (type.kind === "option") return type.info.shellSize + this.recordDeclaredType(object, type.item, slotIndex);
    if (type.kind === "primitive") throw createConversionError(type, "an object", slotIndex);
    this.declaredTypes.getOrInsert(object, type);
    return 0;
  }

  private measurePrimitive(value: unknown, type: JvmType, slotIndex?: number): number {
    if (value === null || value === undefined || isHole(value)) return type.kind === "option" ? this.measureNone() : 0;
    if (type.kind === "dynamic") return this.mapper.getPrimitiveType(value, slotIndex).computeSize(value, this.pool);
    if (type.kind === "option") return type.info.shellSize + this.measurePrimitive(value, type.item, slotIndex);
    if (type.kind === "primitive" && type.accepts(value)) return 0;
    // JSON has no binary type, so Jackson and Spark encode `byte[]` as Base64.
    if (typeof value === "string" && type.name === "byte[]" && type.kind === "sequence") {
      return type.container.computeSize(getBase64ByteLength(value), this.pool);
    }
    const bytes = type.kind === "scalar" ? type.computeSize(value, this.pool) : NOT_CONVERTIBLE;
    if (bytes === NOT_CONVERTIBLE) throw createConversionError(type, describePrimitive(value), slotIndex);
    return bytes;
  }

  /** Sizes a property name as a map key. Jackson interns String keys, and parses keys of other types. */
  private measureKey(key: string, type: JvmType, slotIndex: number): number {
    const { any, scalars, computeStringSize } = this.mapper.builtins;
    // Nearly all keys are repeats, so only a new one is sized.
    if (type === any || type === scalars.String) return this.pool.claimBytes(key, 1) === 0 ? 0 : computeStringSize(key);
    if (type.kind === "scalar") {
      const bytesAsText = type.computeSize(key, this.pool);
      const bytes = bytesAsText === NOT_CONVERTIBLE ? type.computeSize(parseKeyLiteral(key), this.pool) : bytesAsText;
      if (bytes !== NOT_CONVERTIBLE) return bytes;
    }
    throw createConversionError(type, "the key", slotIndex);
  }

  private measureNone(): number {
    return this.pool.claimBytes(NONE, this.mapper.builtins.noneBytes);
  }
}
