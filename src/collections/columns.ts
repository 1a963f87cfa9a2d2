import { allocateScratchBuffer } from "./scratch.js";

export type TypedColumn = Uint8Array | Int32Array | Uint32Array | Float64Array;

/** Returns a copy with `length` items. The added items use no physical memory until they are written. */
export function growColumn<Items extends TypedColumn>(column: Items, length: number = 2 * column.length): Items {
  const copy = new (column.constructor as new (memory: ArrayBufferLike) => Items)(
    allocateScratchBuffer(length * column.BYTES_PER_ELEMENT),
  );
  copy.set(column);
  return copy;
}

/** A list of ordinals that stays off the JavaScript heap, whose limit a large dump would exceed. */
export class IntList {
  items: Int32Array;
  length = 0;

  constructor(capacity = 256) {
    this.items = new Int32Array(capacity);
  }

  push(item: number): void {
    if (this.length === this.items.length) this.items = growColumn(this.items);
    this.items[this.length++] = item;
  }

  toArray(): Int32Array {
    return this.items.subarray(0, this.length);
  }
}
