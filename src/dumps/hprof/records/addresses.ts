import { countBits } from "../../../collections/bits.js";
import { growColumn } from "../../../collections/columns.js";
import { IntPairMap } from "../../../collections/int-pair-map.js";
import { GC_ROOT } from "../../../graph/heap-graph.js";

const WORD_BYTES = 8;
const PAGE_SHIFT = 14;
/** A group is 32 words, with one bit per word. */
const GROUP_SHIFT = 8;
const GROUP_OFFSET_MASK: number = (1 << GROUP_SHIFT) - WORD_BYTES;
const GROUPS_PER_PAGE: number = 1 << (PAGE_SHIFT - GROUP_SHIFT);

/**
 * Maps addresses to nodes. Most collectors dump objects in address order, so a bitmap of object starts suffices: the
 * node is the group's first node plus the count of lower set bits. This has better locality than a hash table, which is
 * used only for out-of-order objects. An address is passed as two 32-bit halves, which V8 does not box.
 */
export class AddressIndex {
  private lowBits = 0;
  /** For each group, its bitmap and its first node. */
  private groups: Int32Array = new Int32Array(2 * GROUPS_PER_PAGE);
  /** The start of each page in `groups`. A page without objects maps to 0, and that page of `groups` is zero. */
  private readonly pages = new IntPairMap();
  private readonly outOfOrder = new IntPairMap();
  private lastHigh = 0;
  private lastPage = -1;
  private lastStart = 0;
  /** These describe the last object that was added in address order. */
  private addedHigh = 0;
  private addedLow = 0;
  private addedGroup = 0;
  private nextNode = -1;

  /** The largest power of two that divides every address. */
  get alignment(): number {
    return this.lowBits & -this.lowBits;
  }

  /** Returns false if the address is a duplicate, null or unaligned. */
  add(high: number, low: number, node: number): boolean {
    // Fast path: the object follows the previous one within the same group.
    const isNext = node === this.nextNode && high === this.addedHigh && low > this.addedLow;
    if (!isNext || ((low ^ this.addedLow) & ~GROUP_OFFSET_MASK) !== 0) return this.addAnywhere(high, low, node);
    this.groups[this.addedGroup] |= 1 << (low >> 3);
    this.lowBits |= low;
    this.addedLow = low;
    this.nextNode = node + 1;
    return true;
  }

  /** Returns `GC_ROOT` for null and for an object that is not in the dump. */
  findNodeByHalves(high: number, low: number): number {
    const group = this.findPageStart(high, low) + getGroupOffset(low);
    const bits = this.groups[group];
    const bit = 1 << (low >> 3);
    if (bits & bit) return this.groups[group + 1] + countBits(bits & ~-bit);
    return bits === 0 ? GC_ROOT : this.outOfOrder.get(high, low);
  }

  findNode(address: number): number {
    return this.findNodeByHalves(Math.floor(address / 2 ** 32), address | 0);
  }

  private addAnywhere(high: number, low: number, node: number): boolean {
    if ((low & (WORD_BYTES - 1)) !== 0 || (high | low) === 0) return false;
    this.lowBits |= low;
    const group = (this.findPageStart(high, low) || this.addPage(high, low)) + getGroupOffset(low);
    const { groups } = this;
    const bits = groups[group];
    const bit = 1 << (low >> 3);
    if (bits === 0) groups[group + 1] = node;
    else if (bits & -bit || groups[group + 1] + countBits(bits) !== node) return this.addOutOfOrder(high, low, node);
    groups[group] = bits | bit;
    this.addedHigh = high;
    this.addedLow = low;
    this.addedGroup = group;
    this.nextNode = node + 1;
    return true;
  }

  private addOutOfOrder(high: number, low: number, node: number): boolean {
    if (this.findNodeByHalves(high, low) !== GC_ROOT) return false;
    this.outOfOrder.add(high, low, node);
    return true;
  }

  private findPageStart(high: number, low: number): number {
    const page = low >>> PAGE_SHIFT;
    if (page !== this.lastPage || high !== this.lastHigh) {
      this.lastPage = page;
      this.lastHigh = high;
      this.lastStart = this.pages.get(high, page);
    }
    return this.lastStart;
  }

  private addPage(high: number, low: number): number {
    const start = 2 * GROUPS_PER_PAGE * (this.pages.size + 1);
    if (start === this.groups.length) this.groups = growColumn(this.groups);
    this.pages.add(high, low >>> PAGE_SHIFT, start);
    this.lastStart = start;
    return start;
  }
}

function getGroupOffset(low: number): number {
  return 2 * ((low >> GROUP_SHIFT) & (GROUPS_PER_PAGE - 1));
}
