/** A Set throws past 2^24 entries, and each doubling stalls the thread. */
const MAX_ITEMS_PER_SET: number = 2 ** 23;

/** A set without Set's limit on the number of items. */
export class LargeSet {
  size = 0;
  private newestSet: Set<unknown> = new Set();
  private readonly fullSets: Set<unknown>[] = [];

  has(item: unknown): boolean {
    return this.newestSet.has(item) || this.isInFullSet(item);
  }

  /** False if the set had the item already. */
  add(item: unknown): boolean {
    const { newestSet } = this;
    const previousSize = newestSet.size;
    if (this.isInFullSet(item) || newestSet.add(item).size === previousSize) return false;
    if (++this.size % MAX_ITEMS_PER_SET === 0) {
      this.fullSets.push(newestSet);
      this.newestSet = new Set();
    }
    return true;
  }

  private isInFullSet(item: unknown): boolean {
    for (let index = 0; index < this.fullSets.length; index++) if (this.fullSets[index].has(item)) return true;
    return false;
  }
}
