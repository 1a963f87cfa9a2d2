import { IntMap } from "./int-map.js";

const GENERATION_SIZE = 8191;

/** The 32-bit keys that were added or found most recently: at least `GENERATION_SIZE`, and at most twice as many. */
export class RecentSet {
  private current: IntMap = new IntMap();
  private previous: IntMap = new IntMap();

  has(key: number): boolean {
    if (this.current.get(key || 1) !== 0) return true;
    if (this.previous.get(key || 1) === 0) return false;
    this.add(key);
    return true;
  }

  add(key: number): void {
    if (this.current.size === GENERATION_SIZE) [this.previous, this.current] = [this.current, new IntMap()];
    this.current.set(key || 1, 1);
  }
}
