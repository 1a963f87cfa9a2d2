/** Registered, so that a layout from another bundle or copy of the package is understood. */
const LAYOUT_ERROR: unique symbol = Symbol.for("heapweight.layoutError");

export interface LayoutError extends TypeError {
  /** The index of the slot that holds the value; undefined if the value is the current object or the root. */
  readonly slot: number | undefined;
}

/** A sizer throws this for a value that has no representation on its heap. The caller gets a TypeError with the path. */
export function createLayoutError(reason: string, slot?: number): LayoutError {
  return Object.assign(new TypeError(reason), { slot, [LAYOUT_ERROR]: true });
}

export function isLayoutError(error: unknown): error is LayoutError {
  return error instanceof TypeError && LAYOUT_ERROR in error;
}
