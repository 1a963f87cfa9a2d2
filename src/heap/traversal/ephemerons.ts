import { IntList } from "../../collections/columns.js";
import { Type, V8 } from "../constants/index.js";
import type { HeapMemory } from "../memory/heap-memory.js";
import { isReadOnly, type Ref } from "../memory/page-table.js";

/** After this many passes over the entries they are indexed by key, so that a chain of entries takes linear time. */
const MAX_PASSES = 3;

/** Visits the key of each entry of an EphemeronHashTable, with the slot of its value. */
export function forEachEphemeron(memory: HeapMemory, table: Ref, visit: (key: Ref, valueSlot: Ref) => void): void {
  const end = V8.FixedArray.data + 8 * memory.getLength(table);
  for (let offset = V8.HashTable.prefixStart; offset + 16 <= end; offset += 16) {
    const key = memory.readRef(table, offset);
    const isUsed = isReadOnly(key) ? memory.getType(key) === Type.SYMBOL : true;
    if (isUsed) visit(key, memory.getSlotRef(table, offset + 8));
  }
}

/** The entries of WeakMaps. A value counts once both its table and its key do. */
export class Ephemerons {
  private tables: Ref[] = [];
  private scannedTableCount = 0;
  /** Pairs of a key that does not count so far and the slot of its value. */
  private readonly entries: IntList = new IntList();
  private passCount = 0;
  /** The same by key, after `MAX_PASSES`. */
  private slotsByKey: Map<Ref, Ref[]> | undefined = undefined;

  constructor(
    private readonly memory: HeapMemory,
    private readonly isCounted: (key: Ref) => boolean,
    private readonly markSlot: (slot: Ref) => void,
  ) {}

  /** Whether `onVisited` must be called for every object. */
  get isIndexed(): boolean {
    return this.slotsByKey !== undefined;
  }

  get hasTables(): boolean {
    return this.tables.length > 0;
  }

  /** Starts again with the tables that `isKept` selects. */
  reset(isKept?: (table: Ref) => boolean): void {
    if (this.tables.length > 0) this.tables = isKept ? this.tables.filter(isKept) : [];
    this.scannedTableCount = this.entries.length = this.passCount = 0;
    this.slotsByKey = undefined;
  }

  addTable(table: Ref): void {
    this.tables.push(table);
  }

  onVisited(object: Ref): void {
    for (const slot of this.slotsByKey?.get(object) ?? []) this.markSlot(slot);
  }

  /** Marks the values whose keys count. Call it whenever nothing else is pending. */
  markValues(): void {
    const { entries, tables } = this;
    for (; this.scannedTableCount < tables.length; this.scannedTableCount++) {
      forEachEphemeron(this.memory, tables[this.scannedTableCount], (key, slot) => {
        entries.push(key);
        entries.push(slot);
      });
    }
    if (entries.length === 0) return;
    if (++this.passCount > MAX_PASSES) this.slotsByKey ??= new Map();
    const { items, length } = entries;
    entries.length = 0;
    for (let index = 0; index < length; index += 2) {
      const key = items[index];
      const slot = items[index + 1];
      if (this.isCounted(key)) this.markSlot(slot);
      else if (this.slotsByKey !== undefined) this.slotsByKey.getOrInsert(key, []).push(slot);
      else {
        entries.push(key);
        entries.push(slot);
      }
    }
  }
}
