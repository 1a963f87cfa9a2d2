import { allocateScratchBuffer } from "./scratch.js";

const INITIAL_CAPACITY = 64;

/** A hash map from non-zero 32-bit keys to 32-bit values. It allocates nothing on the JavaScript heap per entry. */
export class IntMap {
  size = 0;
  /** Pairs of a key and a value, with linear probing. */
  private entries: Int32Array = new Int32Array(2 * INITIAL_CAPACITY);

  /** 0 if the key is absent. */
  get(key: number): number {
    return this.entries[this.findIndex(key) + 1];
  }

  set(key: number, value: number): void {
    const { entries } = this;
    const index = this.findIndex(key);
    entries[index + 1] = value;
    if (entries[index] !== 0) return;
    entries[index] = key;
    if (4 * ++this.size > entries.length) this.grow();
  }

  forEach(visit: (key: number, value: number) => void): void {
    const { entries } = this;
    for (let index = 0; index < entries.length; index += 2) {
      if (entries[index] !== 0) visit(entries[index], entries[index + 1]);
    }
  }

  clear(): void {
    if (this.size === 0) return;
    this.size = 0;
    if (this.entries.length > 16 * INITIAL_CAPACITY) this.entries = new Int32Array(2 * INITIAL_CAPACITY);
    else this.entries.fill(0);
  }

  private findIndex(key: number): number {
    const { entries } = this;
    const mask = entries.length - 2;
    let index = (Math.imul(key, 0x9e3779b1) >>> Math.clz32(mask)) & mask;
    while (entries[index] !== key && entries[index] !== 0) index = (index + 2) & mask;
    return index;
  }

  private grow(): void {
    const previous = this.entries;
    this.entries = new Int32Array(allocateScratchBuffer(2 * previous.byteLength));
    this.size = 0;
    for (let index = 0; index < previous.length; index += 2) {
      if (previous[index] !== 0) this.set(previous[index], previous[index + 1]);
    }
  }
}
