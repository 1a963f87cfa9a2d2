/** The values that were just read from an object. The lists are reused, and may be longer than `count`. */
export class SlotList {
  count = 0;
  /** Property keys. Not filled in for the members of a collection. The reader may swap in the engine's own list. */
  keys: PropertyKey[] = [];
  readonly values: unknown[] = [undefined];

  add(key: PropertyKey, value: unknown): void {
    this.keys[this.count] = key;
    this.values[this.count++] = value;
  }
}

/** A sentinel for an accessor property's value, which is never read. */
export const ACCESSOR: unique symbol = Symbol.for("heapweight.accessor");

/** A sentinel for a missing array element. */
export const HOLE: unique symbol = Symbol.for("heapweight.hole");

/** Checking the type first avoids the engine's slow generic comparison. */
export function isHole(value: unknown): boolean {
  return typeof value === "symbol" && value === HOLE;
}

export function isAccessor(value: unknown): boolean {
  return typeof value === "symbol" && value === ACCESSOR;
}

export function isObject(value: unknown): value is object {
  return typeof value === "object" ? value !== null : typeof value === "function";
}
