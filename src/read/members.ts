import {
  getMapEntries,
  getOwnPropertyDescriptor,
  getProperty,
  getSetValues,
  hasOwn,
  lookUpGetter,
} from "../host/intrinsics.js";
import type { ObjectDescriptor } from "./object-descriptor.js";
import { ACCESSOR, HOLE, type SlotList } from "./slots.js";

/** How many members are read before their contents. It bounds the work list, and the work between two pauses. */
export const MEMBER_BATCH_SIZE = 64;

export function hasMembers({ kind, length, isSparse }: ObjectDescriptor): boolean {
  return length > 0 && (kind === "array" ? !isSparse : kind === "map" || kind === "set" || kind === "table");
}

/** How many slots of a batch one member takes. */
export function getSlotsPerMember({ kind }: ObjectDescriptor): 1 | 2 {
  return kind === "map" || kind === "table" ? 2 : 1;
}

/** An index in an array, Set, Map or table. It never passes the length that the collection had when it was read. */
export class MemberCursor {
  index = 0;
  private readonly iterator: Iterator<unknown> | undefined;
  private prefetched: { readonly firstIndex: number; readonly members: readonly unknown[] } | undefined = undefined;

  constructor(readonly descriptor: ObjectDescriptor) {
    const { kind, object } = descriptor;
    this.iterator = kind === "map" ? getMapEntries(object) : kind === "set" ? getSetValues(object) : undefined;
  }

  /** Lets `index` be set to any of the next members, of which it returns the count. A Map or Set has at most `maxCount`. */
  prefetch(maxCount: number): number {
    const { iterator, index } = this;
    const count = this.descriptor.length - index;
    if (iterator === undefined) return count;
    const members: unknown[] = [];
    while (members.length < Math.min(count, maxCount)) members.push(iterator.next().value);
    this.prefetched = { firstIndex: index, members };
    return members.length;
  }

  /** Replaces the contents of `batch` with up to `maxCount` members. */
  read(batch: SlotList, maxCount: number): void {
    const { object, kind, length, metadata, tableKeys } = this.descriptor;
    const { iterator, prefetched } = this;
    const { values } = batch;
    const end = Math.min(length, this.index + maxCount);
    const isOrdinaryArray = kind === "array" && metadata.prototype === Array.prototype;
    let count = 0;
    for (let { index } = this; index < end; index++) {
      if (isOrdinaryArray) values[count++] = readElement(object, index);
      else if (iterator === undefined) {
        if (tableKeys) values[count++] = tableKeys[index];
        values[count++] = readOwn(object, tableKeys ? tableKeys[index] : index);
      } else {
        const { done, value } = (
          prefetched ? { value: prefetched.members[index - prefetched.firstIndex] } : iterator.next()
        ) as IteratorResult<unknown[]>;
        if (done) break;
        if (kind === "map") values[count++] = value[0];
        values[count++] = kind === "map" ? value[1] : value;
      }
    }
    this.index = end;
    batch.count = count;
  }
}

/**
 * For an array with the built-in prototype. It takes a third of the time of a descriptor. Optimized code that reads
 * `array[index]` from arrays of several kinds would box their doubles permanently.
 */
function readElement(array: object, index: number): unknown {
  try {
    const value = lookUpGetter(array, index) === undefined ? getProperty(array, index) : ACCESSOR;
    return value === undefined && !hasOwn(array, index) ? HOLE : value;
  } catch {
    // The trap of a proxy that the host cannot detect.
    return ACCESSOR;
  }
}

/** The value of an own property, `ACCESSOR` or `HOLE`. */
export function readOwn(object: object, key: PropertyKey): unknown {
  const descriptor = getOwnPropertyDescriptor(object, key);
  if (descriptor === undefined) return HOLE;
  const { value } = descriptor;
  return value === undefined && !("value" in descriptor) ? ACCESSOR : value;
}
