/** A sentinel in `slotBytes`: the value does not exist on this heap, so the walk does not follow it. */
export const OMITTED = -1;

/** A sizer's result for one object, or for one batch of a collection's members. The walk reuses it. */
export class SlotSizes {
  /** The object itself and its backing stores. For a batch of members, what they add to that. */
  shallowBytes = 0;
  /** For each slot: what a primitive takes beyond the slot, 0 for an object, or `OMITTED`. */
  readonly slotBytes: number[] = [0];
  /** False if a view's buffer is part of `shallowBytes`, or does not exist on this heap. */
  followsInner = true;
}
