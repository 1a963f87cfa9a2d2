import { IntList } from "../../collections/columns.js";
import { TripleList } from "../../collections/triple-list.js";

const END = 0;

/** A bucket queue of edges with their source ordinals, ordered by depth and then first in, first out. */
export class DepthQueue {
  /** These three describe the entry that was dequeued last. */
  depth = 0;
  ordinal = 0;
  edge = 0;
  /** Triples of an ordinal, an edge and the next entry of the same depth. Entry 0 is the sentinel `END`. */
  private readonly entries = new TripleList();
  /** For each depth, its first and its last entry. */
  private readonly ends = new IntList();

  constructor() {
    this.entries.push(END, END, END);
  }

  /** `depth` must be at least that of the last dequeued entry. */
  enqueue(depth: number, ordinal: number, edge: number): void {
    const { entries, ends } = this;
    const entry = entries.length / 3;
    entries.push(ordinal, edge, END);
    while (ends.length <= 2 * depth + 1) ends.push(END);
    if (ends.items[2 * depth] === END) ends.items[2 * depth] = entry;
    else entries.items[3 * ends.items[2 * depth + 1] + 2] = entry;
    ends.items[2 * depth + 1] = entry;
  }

  /** Returns false if the queue is empty. */
  dequeue(): boolean {
    const { entries, ends } = this;
    while (2 * this.depth < ends.length && ends.items[2 * this.depth] === END) this.depth++;
    if (2 * this.depth >= ends.length) return false;
    const index = 3 * ends.items[2 * this.depth];
    this.ordinal = entries.items[index];
    this.edge = entries.items[index + 1];
    ends.items[2 * this.depth] = entries.items[index + 2];
    return true;
  }
}
