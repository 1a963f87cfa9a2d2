import { growColumn } from "./columns.js";

const INITIAL_LENGTH: number = 3 * 1024;

/** A list of integer triples. Where V8 inlines it, one `push` is a third of the code of three. */
export class TripleList {
  items: Int32Array = new Int32Array(INITIAL_LENGTH);
  length = 0;

  push(first: number, second: number, third: number): void {
    const index = this.length;
    if (index === this.items.length) this.items = growColumn(this.items);
    const { items } = this;
    items[index] = first;
    items[index + 1] = second;
    items[index + 2] = third;
    this.length = index + 3;
  }
}
