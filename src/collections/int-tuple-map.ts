const SLOT_LENGTH = 5;
const MIN_CAPACITY = 16;
/** Below half this capacity the table grows fourfold, because rehashing costs more than the memory. */
const MAX_SPARSE_CAPACITY: number = 2 ** 17;

/** Maps four integers to a positive integer. It is queried for each node, so composite Map keys would be too slow. */
export class IntTupleMap {
  /** Each slot has a value, followed by its key. */
  private slots: Int32Array;
  private mask: number;
  private size = 0;

  constructor(expectedSize: number) {
    const slots = Math.min(Math.max(MIN_CAPACITY, 1 << (32 - Math.clz32(expectedSize))), MAX_SPARSE_CAPACITY);
    this.slots = new Int32Array(SLOT_LENGTH * slots);
    this.mask = slots - 1;
  }

  /** Returns 0 if the key is absent. */
  get(a: number, b: number, c: number, d: number): number {
    return this.slots[this.findSlot(a, b, c, d)];
  }

  /** Stores `value` unless the key is present. Returns the stored value. */
  add(a: number, b: number, c: number, d: number, value: number): number {
    const { slots } = this;
    const index = this.findSlot(a, b, c, d);
    if (slots[index] !== 0) return slots[index];
    slots[index] = value;
    slots[index + 1] = a;
    slots[index + 2] = b;
    slots[index + 3] = c;
    slots[index + 4] = d;
    if (2 * ++this.size > this.mask) this.grow();
    return value;
  }

  private findSlot(a: number, b: number, c: number, d: number): number {
    const { slots, mask } = this;
    const hash = Math.imul(a, 0x85ebca6b) ^ Math.imul(b, 0xc2b2ae35) ^ Math.imul(c, 0x27d4eb2f) ^ d;
    for (let slot = Math.imul(hash, 0x9e3779b1) >>> Math.clz32(mask); ; slot = (slot + 1) & mask) {
      const index = SLOT_LENGTH * slot;
      if (slots[index] === 0) return index;
      if (slots[index + 1] === a && slots[index + 2] === b && slots[index + 3] === c && slots[index + 4] === d)
        return index;
    }
  }

  private grow(): void {
    const old = this.slots;
    const factor = this.mask < MAX_SPARSE_CAPACITY / 2 ? 4 : 2;
    const slots = new Int32Array(factor * old.length);
    this.slots = slots;
    this.mask = factor * (this.mask + 1) - 1;
    for (let from = 0; from < old.length; from += SLOT_LENGTH) {
      if (old[from] === 0) continue;
      const to = this.findSlot(old[from + 1], old[from + 2], old[from + 3], old[from + 4]);
      for (let field = 0; field < SLOT_LENGTH; field++) slots[to + field] = old[from + field];
    }
  }
}
