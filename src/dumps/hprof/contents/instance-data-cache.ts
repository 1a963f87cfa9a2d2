import { growColumn } from "../../../collections/columns.js";
import type { StreamWindow } from "../../input/stream-window.js";
import type { ClassLayout, ClassTable } from "../records/classes.js";
import type { HprofObjectTable } from "../records/objects.js";
import { ID_BYTES } from "../records/tags.js";
import { isObjectRecord, readBodyLength, readHeaderLength } from "./record-lengths.js";

/** Stored instead of a length. */
const NOT_CACHED = 255;
/** Three fields, the maximum for a key that a path prints. */
const MAX_INSTANCE_BYTES: number = 3 * ID_BYTES;
const MAX_CACHED_BYTES: number = 2 ** 25;
/** Bulk data is cached up to this size, because the JDK's own strings are bulk data early in the file. */
const MAX_BULK_BYTES: number = 2 ** 21;
/** A class with this many instances is common. A window with this many objects, all common, is bulk data. */
const MIN_COMMON_COUNT = 1024;

/** For each node from `firstNode` to `endNode`, a length byte followed by that many bytes of data. */
interface CacheBlock {
  readonly firstNode: number;
  readonly endNode: number;
  readonly bytes: Buffer;
}

/**
 * Caches short strings and small instances during the first pass over a compressed dump, to avoid decompressing it
 * again for names. Threads and outlier keys lie among objects of many classes, so bulk data is not cached.
 */
export class InstanceDataCache {
  private readonly blocks: CacheBlock[] = [];
  private cachedBytes = 0;
  /** By layout index. */
  private counts: Int32Array = new Int32Array(MIN_COMMON_COUNT);
  private maxBytes: Int32Array = new Int32Array(MIN_COMMON_COUNT);
  private layoutCount = 0;
  private scratch: Buffer = Buffer.alloc(0);

  /** Caches the objects from the last record offset on, which must be in the window of `input`. */
  addWindow(input: StreamWindow, objects: HprofObjectTable, { layouts }: ClassTable): void {
    const { node, offset } = objects.recordOffsets[objects.recordOffsets.length - 1];
    if (node === objects.count || this.cachedBytes > MAX_CACHED_BYTES) return;
    for (; this.layoutCount < layouts.length; this.layoutCount++) this.addLayout(layouts[this.layoutCount]);
    const nodeLayouts = objects.layout.subarray(node, objects.count);
    const isBulk = countRare(nodeLayouts, this.counts) === 0 && nodeLayouts.length >= MIN_COMMON_COUNT;
    if (isBulk && this.cachedBytes > MAX_BULK_BYTES) return;
    if (this.scratch.length < input.end) this.scratch = Buffer.allocUnsafeSlow(input.bytes.length);
    const length = this.copyBodies(input, (offset - input.base) | 0, nodeLayouts);
    const bytes = Buffer.from(this.scratch.subarray(0, length));
    this.blocks.push({ firstNode: node, endNode: objects.count, bytes });
    this.cachedBytes += length;
  }

  /** Calls `visit` for each cached node, and returns the other nodes. `nodes` must be ascending. */
  read(nodes: Int32Array, visit: (node: number, bytes: Buffer, start: number, end: number) => void): Int32Array {
    let [index, next, cursor] = [0, 0, 0];
    return nodes.filter((node) => {
      while (this.blocks[index]?.endNode <= node) index++;
      if (index === this.blocks.length || this.blocks[index].firstNode > node) return true;
      const { firstNode, bytes } = this.blocks[index];
      if (next <= firstNode) [next, cursor] = [firstNode, 0];
      cursor = skipBodies(bytes, cursor, node - next);
      next = node;
      if (bytes[cursor] !== NOT_CACHED) visit(node, bytes, cursor + 1, cursor + 1 + bytes[cursor]);
      return bytes[cursor] === NOT_CACHED;
    });
  }

  private addLayout({ element, dumpedBytes, slots }: ClassLayout): void {
    if (this.layoutCount === this.counts.length)
      [this.counts, this.maxBytes] = [growColumn(this.counts), growColumn(this.maxBytes)];
    const hasPrimitive = dumpedBytes > (slots.length / 3) * ID_BYTES;
    this.maxBytes[this.layoutCount] =
      element === "byte" || element === "char" ? NOT_CACHED - 1 : hasPrimitive ? MAX_INSTANCE_BYTES : -1;
  }

  private copyBodies(input: StreamWindow, first: number, nodeLayouts: Int32Array): number {
    const { scratch, maxBytes } = this;
    const { bytes, end } = input;
    let to = 0;
    for (let index = 0, position = first; index < nodeLayouts.length;) {
      const start = position + readHeaderLength(input, position);
      const length = readBodyLength(input, position);
      if (isObjectRecord(input, position)) {
        const isCached = length <= maxBytes[nodeLayouts[index++]] && start + length <= end;
        scratch[to++] = isCached ? length : NOT_CACHED;
        for (let cursor = start; isCached && cursor < start + length; cursor++) scratch[to++] = bytes[cursor];
      }
      position = start + length;
    }
    return to;
  }
}

function countRare(nodeLayouts: Int32Array, counts: Int32Array): number {
  let rare = 0;
  for (let index = 0; index < nodeLayouts.length; index++) {
    if (counts[nodeLayouts[index]] === MIN_COMMON_COUNT) continue;
    counts[nodeLayouts[index]]++;
    rare++;
  }
  return rare;
}

function skipBodies(bytes: Buffer, first: number, count: number): number {
  let cursor = first;
  for (let remaining = count; remaining > 0; remaining--)
    cursor += bytes[cursor] === NOT_CACHED ? 1 : 1 + bytes[cursor];
  return cursor;
}
