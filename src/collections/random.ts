/** Seeded uniform numbers in (0, 1): a Weyl sequence through `mixHash`. */
export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = Math.imul(seed + 1, 0x632be5ab);
  }

  next(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    return ((mixHash(this.state) >>> 0) + 0.5) / 2 ** 32;
  }
}

/** MurmurHash3's 32-bit finalizer (`fmix32`). */
export function mixHash(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}
