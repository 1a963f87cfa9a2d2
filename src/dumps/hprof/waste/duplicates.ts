import { IntPairMap } from "../../../collections/int-pair-map.js";
import { INNER } from "../../../graph/labels.js";
import { findChild, getLayout } from "../dump.js";
import { iterateInstances, type WasteContext } from "./context.js";

/** Longer strings are compared by their size and a prefix of this length. */
export const MAX_HASHED_BYTES: number = 2 ** 26;
const STRING = ["java.lang.String"];
const UNREAD = -1;

export class DuplicateStringFinder {
  /** For each string's backing array, the first array with equal contents. */
  private readonly original: Int32Array;
  private readonly byHash = new IntPairMap();

  constructor(private readonly context: WasteContext) {
    const { dump } = context;
    this.original = new Int32Array(dump.count);
    for (const string of iterateInstances(dump, STRING)) {
      const array = findChild(dump, string, INNER);
      if (getLayout(dump, array).element) this.original[array] = UNREAD;
    }
  }

  needsContents(node: number): boolean {
    return this.original[node] === UNREAD;
  }

  /** Uses two 32-bit hashes, so that a billion strings have less than one expected collision. */
  hash(array: number, bytes: Uint8Array, start: number, end: number): void {
    let high = this.context.graph.selfBytes[array] | 0;
    let low = end - start;
    for (let offset = start; offset < end; offset++) {
      high = Math.imul(high ^ bytes[offset], 0x01000193);
      low = Math.imul(((low << 5) | (low >>> 27)) + bytes[offset], 0x9e3779b1);
    }
    const first = this.byHash.get(high, low);
    if (first === 0) this.byHash.add(high, low, array);
    this.original[array] = first || array;
  }

  check(): void {
    const { dump, graph, retainerCounts, log } = this.context;
    const hasString = new Uint8Array(dump.count);
    for (const string of iterateInstances(dump, STRING)) {
      const array = findChild(dump, string, INNER);
      const original = this.original[array];
      if (original <= 0) continue;
      const bytes = graph.selfBytes[string] + (retainerCounts[array] === 1 ? graph.selfBytes[array] : 0);
      if (hasString[original] === 1) log.add(string, "duplicate strings", bytes);
      hasString[original] = 1;
    }
  }
}
