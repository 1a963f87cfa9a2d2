import { growColumn } from "../collections/columns.js";
import type { WasteKind } from "../report/report.js";

const ENTRY_LENGTH = 4;
const INITIAL_CAPACITY = 64;

export interface WasteCause {
  readonly what: WasteKind;
  /** Whether the bytes are only an upper bound. */
  readonly atMost: boolean;
}

export type WasteVisitor = (node: number, cause: WasteCause, bytes: number, count: number) => void;

/** The possible savings by node. A large heap has millions of entries, so they are stored in a typed array. */
export class WasteLog {
  private readonly causes: WasteCause[] = [];
  private entries: Float64Array = new Float64Array(ENTRY_LENGTH * INITIAL_CAPACITY);
  private length = 0;

  /** `bytes` is the total saving for all `count` values. An entry that saves nothing is ignored. */
  add(node: number, what: WasteKind, bytes: number, count = 1, atMost = false): void {
    if (!(bytes > 0)) return;
    let cause = this.causes.findIndex((existing) => existing.what === what && existing.atMost === atMost);
    if (cause < 0) cause = this.causes.push({ what, atMost }) - 1;
    if (this.length === this.entries.length) this.entries = growColumn(this.entries);
    this.entries[this.length++] = node;
    this.entries[this.length++] = cause;
    this.entries[this.length++] = bytes;
    this.entries[this.length++] = count;
  }

  forEach(visit: WasteVisitor): void {
    const { entries, causes } = this;
    for (let index = 0; index < this.length; index += ENTRY_LENGTH) {
      visit(entries[index], causes[entries[index + 1]], entries[index + 2], entries[index + 3]);
    }
  }

  /** Returns a copy with each node mapped by `getOrdinal`, without the entries for which that returns -1. */
  renumber(getOrdinal: (node: number) => number): WasteLog {
    const log = new WasteLog();
    this.forEach((node, { what, atMost }, bytes, count) => {
      const ordinal = getOrdinal(node);
      if (ordinal >= 0) log.add(ordinal, what, bytes, count, atMost);
    });
    return log;
  }
}
