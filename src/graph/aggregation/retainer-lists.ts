import { growColumn } from "../../collections/columns.js";
import { IntTupleMap } from "../../collections/int-tuple-map.js";

enum RetainerField {
  group = 0,
  segment = 1,
  referenceCount = 2,
  next = 3,
  /** Set only in the first entry of a list. */
  last = 4,
}

const FIELD_COUNT = 5;

/** A group that references a shared group's values through one segment. */
export interface Retainer {
  readonly group: number;
  readonly segment: number;
  readonly referenceCount: number;
}

/**
 * The retainers of each shared group, as linked lists of (group, segment). A list's id is its first entry; 0 is null.
 */
export class RetainerLists {
  private rows: Int32Array;
  private end: number = FIELD_COUNT;
  /** Indexes all entries except the first of each list. */
  private indexByKey: IntTupleMap;

  constructor(expectedCount: number) {
    this.rows = new Int32Array(FIELD_COUNT * (expectedCount + 2));
    this.indexByKey = new IntTupleMap(expectedCount);
  }

  /** Creates a list whose first entry has a reference count of 0. */
  createList(group: number, segment: number): number {
    const retainer = this.end;
    this.end += FIELD_COUNT;
    if (this.end > this.rows.length) this.rows = growColumn(this.rows, 4 * retainer);
    this.rows[retainer + RetainerField.group] = group;
    this.rows[retainer + RetainerField.segment] = segment;
    this.rows[retainer + RetainerField.last] = retainer;
    return retainer;
  }

  addReference(list: number, group: number, segment: number): void {
    const isFirst =
      this.rows[list + RetainerField.group] === group && this.rows[list + RetainerField.segment] === segment;
    const retainer = isFirst ? list : this.indexByKey.add(list, group, segment, 0, this.end);
    if (retainer === this.end) {
      this.createList(group, segment);
      this.rows[this.rows[list + RetainerField.last] + RetainerField.next] = retainer;
      this.rows[list + RetainerField.last] = retainer;
    }
    this.rows[retainer + RetainerField.referenceCount]++;
  }

  /** Frees the index, which only `addReference` needs. */
  releaseIndex(): void {
    this.indexByKey = new IntTupleMap(0);
  }

  toArray(list: number): Retainer[] {
    const { rows } = this;
    const retainers: Retainer[] = [];
    for (let row = list; row !== 0; row = rows[row + RetainerField.next]) {
      retainers.push({
        group: rows[row + RetainerField.group],
        segment: rows[row + RetainerField.segment],
        referenceCount: rows[row + RetainerField.referenceCount],
      });
    }
    return retainers;
  }

  markSegments(isUsed: Uint8Array): void {
    const { rows, end } = this;
    for (let retainer = FIELD_COUNT; retainer < end; retainer += FIELD_COUNT)
      isUsed[rows[retainer + RetainerField.segment]] = 1;
  }
}
