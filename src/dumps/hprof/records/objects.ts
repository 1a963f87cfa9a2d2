import { growColumn, IntList } from "../../../collections/columns.js";
import { MAX_NODES_OR_EDGES } from "../../../graph/heap-graph.js";
import type { StreamWindow } from "../../input/stream-window.js";
import { AddressIndex } from "./addresses.js";
import { ReferenceTable } from "./references.js";
import { formatHex, readId } from "./tags.js";

/** Below the average file bytes per object or reference in nearly any dump, so that the columns rarely grow. */
const FILE_BYTES_PER_ROW = 32;
/** Untouched pages are not committed, but the OS may reject a very large reservation. */
const MAX_INITIAL_CAPACITY: number = 2 ** 28;

/** The file offset from which the records of `node` and its successors follow, with only root records between. */
export interface RecordOffset {
  readonly node: number;
  readonly file: string | URL;
  readonly offset: number;
}

/** The objects, in file order. */
export class HprofObjectTable {
  count = 0;
  readonly index: AddressIndex = new AddressIndex();
  layout: Int32Array;
  /** The element count of each array. */
  length: Uint32Array;
  firstEdge: Int32Array;

  readonly references: ReferenceTable;
  /** The instances of the layouts with `isTracked`. */
  readonly trackedNodes: IntList = new IntList();
  /** The result of `readCaptured` for each instance whose layout has it. */
  readonly capturedValues: Map<number, number> = new Map();
  readonly truncatedArrays: number[] = [];
  readonly recordOffsets: RecordOffset[] = [];
  /** Whether the spacing of some reference array implies less than 8 bytes per element. */
  hasNarrowArray = false;

  constructor(public input: StreamWindow) {
    const capacity = Math.min(Math.ceil(input.expectedBytes / FILE_BYTES_PER_ROW) + 2, MAX_INITIAL_CAPACITY);
    this.layout = new Int32Array(capacity);
    this.length = new Uint32Array(capacity);
    this.firstEdge = new Int32Array(capacity);
    this.references = new ReferenceTable(capacity, (count) => this.doubleCapacity(count, "references"));
  }

  /** Adds the object whose record is at `position`. The references that are added next belong to it. */
  add(position: number, layout: number, length: number): number {
    const { view } = this.input;
    if (!this.index.add(view.getInt32(position + 1), view.getInt32(position + 5), this.count)) {
      throw this.input.createError(
        `corrupt: invalid or duplicate address ${formatHex(readId(view, position + 1))}`,
        position,
      );
    }
    return this.addUnaddressed(layout, length);
  }

  addUnaddressed(layout: number, length: number): number {
    const node = this.count++;
    if (this.count === this.layout.length) this.growNodes();
    this.layout[node] = layout;
    this.length[node] = length;
    this.firstEdge[node] = this.references.count;
    return node;
  }

  addRecordOffset(file: string | URL, offset: number): void {
    if (this.recordOffsets.at(-1)?.node === this.count) this.recordOffsets.pop();
    this.recordOffsets.push({ node: this.count, file, offset });
  }

  close(): void {
    this.firstEdge[this.count] = this.references.count;
  }

  private growNodes(): void {
    const capacity = this.doubleCapacity(this.count, "objects");
    this.layout = growColumn(this.layout, capacity);
    this.length = growColumn(this.length, capacity);
    this.firstEdge = growColumn(this.firstEdge, capacity);
  }

  private doubleCapacity(capacity: number, itemName: string): number {
    if (capacity >= MAX_NODES_OR_EDGES)
      throw this.input.createError(`too large: over ${MAX_NODES_OR_EDGES} ${itemName}`);
    return Math.min(2 * capacity, MAX_NODES_OR_EDGES);
  }
}
