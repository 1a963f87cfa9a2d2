import type { ObjectDescriptor } from "../read/object-descriptor.js";
import type { SlotList } from "../read/slots.js";
import type { SlotSizes } from "./slot-sizes.js";

/** The sizes of values on one kind of heap. It is immutable. */
export interface Layout {
  readonly name: string;
  /** Whether private fields, closures and proxy targets exist on this heap. */
  readonly hasHiddenState: boolean;
  /** Whether the symbol keys of plain objects and the named properties of arrays may go unread. */
  readonly isDataOnly?: boolean;
  /** A sizer for one walk. */
  createSizer(pool: InternPool): Sizer;
  /** The class of an object whose fields have been read. */
  getClassInfo(descriptor: ObjectDescriptor, fields: SlotList): ClassInfo;
  /** The class of a primitive. */
  getPrimitiveInfo(value: unknown): ClassInfo;
  /** The name that a Report gives a primitive's type; by default the JavaScript one. */
  getPrimitiveTypeName?(value: unknown): string;
}

/**
 * Sizes objects as the walk reads them. Each object is sized once, and before the objects found through it.
 * A sizer modifies no argument except `slotSizes`.
 * @typeParam State The per-object state, which the walk passes back with each batch of the object's members.
 */
export interface Sizer<State = unknown> {
  /** The part of the total so far that the engine may share with other values or store only once. */
  readonly uncertainBytes?: number;
  /** Starts a walk. Returns the bytes of a primitive root, and 0 for an object. */
  measureRoot(value: unknown): number;
  measureObject(descriptor: ObjectDescriptor, fields: SlotList, slotSizes: SlotSizes): State;
  /**
   * Sizes a batch of the members of an array, a Set, or a Map or table (key, value, key, value).
   * Under a time budget the batch is a sample.
   */
  measureMembers(descriptor: ObjectDescriptor, state: State, batch: SlotList, slotSizes: SlotSizes): void;
  /** The name that a Report gives an object's type; by default that of its JavaScript class. */
  getTypeName?(state: State): string;
  /** Called at the end of the walk. */
  reset?(): void;
}

/** Tracks the values that a heap stores only once, such as interned strings and cached boxes. */
export interface InternPool {
  /**
   * `bytes` on the first call with `token` in this walk, and 0 after that.
   * @param hash Represents `token` where retaining it would take too much memory.
   */
  claimBytes(token: unknown, bytes: number, hash?: number): number;
}

export interface ClassInfo {
  /** The header and the object's own fields, without anything that they refer to. */
  readonly shellSize: number;
  /** The fields that reference other heap objects. */
  readonly pointerFields: readonly (string | symbol)[];
  /** JVM layouts only: the offset of each field. */
  readonly fields?: readonly FieldInfo[];
}

export interface FieldInfo {
  readonly name: string;
  readonly type: string;
  readonly declaredIn: string;
  readonly offset: number;
  readonly bytes: number;
}
