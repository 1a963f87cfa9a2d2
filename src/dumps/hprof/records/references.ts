import { growColumn } from "../../../collections/columns.js";

/** Addresses are multiples of 8, so the low 3 bits of the low half can store the low 3 bits of the high half. */
const FREE_BITS = 3;
const FREE_MASK: number = (1 << FREE_BITS) - 1;

/**
 * The edges, whose targets are addresses until they are linked. Page faults dominate the time for a large dump, so an
 * address is packed into the 32 bits that its node will use, and zeros are never written to sparse columns.
 */
export class ReferenceTable {
  count = 0;
  /** The packed address, until it is replaced by the node. */
  target: Int32Array;
  label: Int32Array;
  edgeStrength: Uint8Array;
  /** The index of the 32 GB address range. Compressed references reach only range 0. */
  private region: Int32Array;
  private hasRegions = false;

  constructor(
    capacity: number,
    private readonly doubleCapacity: (capacity: number) => number,
  ) {
    this.target = new Int32Array(capacity);
    this.label = new Int32Array(capacity);
    this.edgeStrength = new Uint8Array(capacity);
    this.region = new Int32Array(capacity);
  }

  addAddress(address: number, label: number, edgeStrength: number): void {
    this.add((address / 2 ** 32) | 0, address | 0, label, edgeStrength);
  }

  add(high: number, low: number, label: number, edgeStrength: number): void {
    const edge = this.count++;
    if (edge === this.label.length) this.grow();
    this.target[edge] = (low & ~FREE_MASK) | (high & FREE_MASK);
    this.label[edge] = label;
    if (edgeStrength !== 0) this.edgeStrength[edge] = edgeStrength;
    if (high >> FREE_BITS === 0) return;
    this.region[edge] = high >> FREE_BITS;
    this.hasRegions = true;
  }

  /** Adds an object's non-null fields. `slots` has the offset from `start`, the label and the strength of each. */
  addFields(view: DataView, start: number, slots: Int32Array): void {
    for (let index = 0, { length } = slots; index < length; index += 3) {
      const offset = (start + slots[index]) | 0;
      const high = view.getInt32(offset);
      const low = view.getInt32((offset + 4) | 0);
      if ((high | low) !== 0) this.add(high, low, slots[index + 1], slots[index + 2]);
    }
  }

  getHigh(edge: number): number {
    return (this.hasRegions ? this.region[edge] << FREE_BITS : 0) | (this.target[edge] & FREE_MASK);
  }

  getLow(edge: number): number {
    return this.target[edge] & ~FREE_MASK;
  }

  private grow(): void {
    const capacity = this.doubleCapacity(this.count);
    this.target = growColumn(this.target, capacity);
    this.label = growColumn(this.label, capacity);
    this.edgeStrength = growColumn(this.edgeStrength, capacity);
    this.region = this.hasRegions ? growColumn(this.region, capacity) : new Int32Array(capacity);
  }
}
