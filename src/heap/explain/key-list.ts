import { growColumn, IntList } from "../../collections/columns.js";
import { V8 } from "../constants/index.js";
import type { HeapMemory } from "../memory/heap-memory.js";
import type { Ref } from "../memory/page-table.js";
import { copyBytes, getCharacterBytes, getStringLength, isStringType } from "../objects/strings.js";
import { readValue } from "../objects/values.js";

const { StringType } = V8;
/** A slice of a flattened concatenation of a thin string has this many levels. */
const MAX_INDIRECTIONS = 3;

/**
 * The keys of the members of Maps and tables. A string stays off the JavaScript heap until its name is needed, because
 * thousands of them would cause a full garbage collection in every attempt to read a tree.
 */
export class KeyList {
  /** Triples of a start and an end in `bytes` and the width of a character, or of an index in `values`, 0 and 0. */
  private readonly entries: IntList = new IntList();
  private bytes: Uint8Array = new Uint8Array(256);
  private byteCount = 0;
  private readonly values: unknown[] = [];

  /** Copies the key in `slot`, and returns its index. */
  add(memory: HeapMemory, slot: Ref, isPropertyKey: boolean): number {
    let string = memory.readRef(slot, 0);
    const length = getStringLength(memory, string);
    let offset = 0;
    let type = memory.getType(string);
    // Indirect representations are odd, and have their first part at one offset.
    for (let level = 0; level < MAX_INDIRECTIONS && isStringType(type) && (type & 1) === 1; level++) {
      const isSlice = (type & StringType.representationMask) === StringType.slicedTag;
      if (isSlice) offset += memory.readSmi(string, V8.SlicedString.offset);
      string = memory.readRef(string, V8.ConsString.first);
      type = memory.getType(string);
    }
    const isSequential = isStringType(type) && (type & StringType.representationMask) === StringType.sequentialTag;
    if (!isSequential || offset < 0 || offset + length > getStringLength(memory, string)) {
      const value = readValue(memory, slot);
      return this.addEntry(
        this.values.push(isPropertyKey && typeof value === "number" ? String(value) : value) - 1,
        0,
        0,
      );
    }
    const width = getCharacterBytes(type);
    const start = this.byteCount;
    this.byteCount += width * length;
    if (this.byteCount > this.bytes.length) this.bytes = growColumn(this.bytes, 2 * this.byteCount);
    copyBytes(memory, string, V8.String.chars + width * offset, this.bytes, start, this.byteCount);
    return this.addEntry(start, this.byteCount, width);
  }

  get(index: number): unknown {
    const [start, end, width] = this.entries.items.subarray(3 * index);
    if (width === 0) return this.values[start];
    return Buffer.from(this.bytes.buffer).toString(width === 1 ? "latin1" : "utf16le", start >>> 0, end >>> 0);
  }

  private addEntry(start: number, end: number, width: number): number {
    this.entries.push(start);
    this.entries.push(end);
    this.entries.push(width);
    return this.entries.length / 3 - 1;
  }
}
