/** Evidence of sharing: the bytes that pairs of undrawn chunks have in common, and how many draws that rests on. */
class Overlap {
  bytes = 0;
  drawCount = 0;
  private lastRoot = 0;

  add(bytes: number, root: number): void {
    this.bytes += bytes;
    if (root !== this.lastRoot) this.drawCount++;
    this.lastRoot = root;
  }

  /** @param deviation In standard errors. */
  getBytes(deviation: number): number {
    return this.bytes * Math.exp(deviation / Math.sqrt(this.drawCount || 1));
  }
}

/**
 * The sampled objects of one type in one field. How many were in exactly one, two and three draws tells how many
 * distinct ones the value has (Chao and Lin, 2012), which detects a shared pool at any depth.
 */
export class ObjectKind {
  /** What those in one draw would represent beside themselves, if no two chunks shared any. */
  unseenBytes = 0;
  private singleCount = 0;
  private doubleCount = 0;
  private tripleCount = 0;
  private readonly drawnOverlap: Overlap = new Overlap();
  private readonly probedOverlap: Overlap = new Overlap();

  addSingle(unseenBytes: number, otherSlotCount: number, root: number): void {
    this.singleCount++;
    this.unseenBytes += unseenBytes;
    if (otherSlotCount > 0) this.probedOverlap.add((unseenBytes * otherSlotCount) / 2, root);
  }

  addRepeated(drawCount: number, overlapBytes: number, root: number): void {
    if (drawCount === 3) this.tripleCount++;
    if (drawCount !== 2) return;
    this.doubleCount++;
    this.drawnOverlap.add(overlapBytes, root);
  }

  /**
   * The share of `unseenBytes` that is in distinct objects.
   * @param deviation By how many standard errors the sharing exceeds what was observed.
   */
  computeDistinctShare(deviation: number): number {
    const { unseenBytes, singleCount, doubleCount, tripleCount, drawnOverlap, probedOverlap } = this;
    if (!(unseenBytes > 0)) return 1;
    if (probedOverlap.drawCount > drawnOverlap.drawCount && probedOverlap.bytes > drawnOverlap.bytes / 4) {
      return unseenBytes / (unseenBytes + 2 * probedOverlap.getBytes(deviation));
    }
    if (doubleCount === 0) return 1;
    // A pool's singles follow from its doubles and triples. A significant excess of singles is not from the pool.
    const error = Math.sqrt(4 / doubleCount + 1 / (tripleCount + 1) + 1 / singleCount);
    const likelyTripleCount = deviation < 0 ? tripleCount + 1 : tripleCount;
    const poolSingleCount = ((2 * doubleCount ** 2) / (3 * likelyTripleCount)) * Math.exp((deviation + 1) * error);
    const poolBytes = unseenBytes * Math.min(1, poolSingleCount / singleCount);
    return 1 - (poolBytes / unseenBytes) * (1 - poolBytes / (poolBytes + 2 * drawnOverlap.getBytes(deviation)));
  }
}
