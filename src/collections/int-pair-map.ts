/** Maps two 32-bit integers to a positive integer. A Map would box its keys, and is limited to 2^24 entries. */
export class IntPairMap {
  size = 0;
  /** Each slot has a value, then the high and the low half of its key. */
  private slots = new Int32Array(3 * 1024);
  private mask = 1023;

  /** Returns 0 if the key is absent. */
  get(high: number, low: number): number {
    return this.slots[this.findSlot(high, low)];
  }

  add(high: number, low: number, value: number): void {
    // A small table grows faster, because rehashing dominates its cost and memory dominates that of a large one.
    if (2 * ++this.size > this.mask) this.reserve(this.size < 2 ** 20 ? 2 * this.size : this.size);
    this.put(high, low, value);
  }

  /** Grows the capacity to hold `size` entries in total. */
  reserve(size: number): void {
    if (2 * size <= this.mask) return;
    const old = this.slots;
    this.mask = -1 >>> Math.clz32(2 * size);
    this.slots = new Int32Array(3 * (this.mask + 1));
    for (let index = 0; index < old.length; index += 3)
      if (old[index] !== 0) this.put(old[index + 1], old[index + 2], old[index]);
  }

  private put(high: number, low: number, value: number): void {
    const index = this.findSlot(high, low);
    this.slots[index] = value;
    this.slots[index + 1] = high;
    this.slots[index + 2] = low;
  }

  private findSlot(high: number, low: number): number {
    const { slots, mask } = this;
    const hash = Math.imul(low ^ Math.imul(high, 0x85ebca6b), 0x9e3779b1);
    for (let slot = hash >>> Math.clz32(mask); ; slot = (slot + 1) & mask) {
      const index = 3 * slot;
      if (slots[index] === 0 || (slots[index + 2] === low && slots[index + 1] === high)) return index;
    }
  }
}
