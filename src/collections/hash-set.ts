import { allocateScratchIntegers } from "./scratch.js";

const INITIAL_CAPACITY = 16;

/** A set of 32-bit hashes, in eight to sixteen bytes each when large. It holds no reference, so the collector ignores it. */
export class HashSet {
  private slots: Int32Array = new Int32Array(INITIAL_CAPACITY);
  size = 0;

  /** Returns false if `hash` is already in the set. */
  add(hash: number): boolean {
    const { slots } = this;
    const stored = hash || 1;
    const slot = findSlot(slots, stored);
    if (slots[slot] === stored) return false;
    slots[slot] = stored;
    if (++this.size * 2 > slots.length) this.resize(slots.length * (slots.length < 2 ** 20 ? 4 : 2));
    return true;
  }

  has(hash: number): boolean {
    return this.slots[findSlot(this.slots, hash || 1)] !== 0;
  }

  private resize(length: number): void {
    const old = this.slots;
    const slots = allocateScratchIntegers(length);
    for (let slot = 0; slot < old.length; slot++) if (old[slot] !== 0) slots[findSlot(slots, old[slot])] = old[slot];
    this.slots = slots;
  }
}

/** The slot that has the hash, or the empty one for it. The top bits select it, so that a resize writes in order. */
function findSlot(slots: Int32Array, hash: number): number {
  const mask = slots.length - 1;
  // The mask keeps the slot a signed integer for the compiler.
  let slot = (Math.imul(hash, 0x9e3779b1) >> Math.clz32(mask)) & mask;
  while (slots[slot] !== 0 && slots[slot] !== hash) slot = (slot + 1) & mask;
  return slot;
}
