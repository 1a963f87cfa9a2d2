import { IntList } from "../../collections/columns.js";
import { HeapDumpError } from "../input/dump-error.js";
import type { StreamWindow } from "../input/stream-window.js";
import {
  BACKSLASH,
  CLOSE_BRACKET,
  COMMA,
  createUnexpectedByteError,
  expectCharacter,
  findNonSpace,
  QUOTE,
  ZERO,
} from "./json.js";

/** Consecutive complete strings, as raw bytes of the file. */
interface StringBlock {
  readonly bytes: Buffer;
  readonly offset: number;
  readonly firstIndex: number;
}

/** Replaces each string that a truncated snapshot lacks. */
const MISSING_NAME = "(missing name)";
const CONTEXT = "in the strings";
/** V8 truncates string contents, but not property names. */
const MAX_STRING_BYTES: number = 2 ** 27;

/** The string table. It is decoded lazily, since most of it is string contents that are never needed. */
export class SnapshotStrings {
  private readonly blocks: StringBlock[] = [];
  /** The offset of each string's opening quote in its block. */
  private readonly starts = new IntList();
  private isClosed = false;

  async read(input: StreamWindow): Promise<void> {
    await expectCharacter(input, "[", CONTEXT);
    for (this.readBlock(input); !this.isClosed; this.readBlock(input)) {
      if (input.available > MAX_STRING_BYTES)
        throw input.createError(`corrupt: a string exceeds ${MAX_STRING_BYTES} bytes`);
      // Doubling the window avoids rescanning a long string for each chunk.
      const unread = input.available;
      await input.requireMore(CONTEXT);
      await input.prefetch(2 * unread);
    }
  }

  get count(): number {
    return this.starts.length;
  }

  get(index: number): string {
    if (index >= this.count) return MISSING_NAME;
    const { bytes, offset } = this.findBlock(index);
    const start = this.starts.items[index];
    try {
      return JSON.parse(bytes.toString("utf8", start, findClosingQuote(bytes, start, bytes.length) + 1));
    } catch {
      throw new HeapDumpError(`corrupt: string ${index} is invalid JSON`, offset + start);
    }
  }

  startsWithDigit(index: number): boolean {
    return index < this.count && (this.findBlock(index).bytes[this.starts.items[index] + 1] - ZERO) >>> 0 <= 9;
  }

  /** Returns NaN unless the string is all digits. It allocates nothing, since each table slot has such a name. */
  parseNumber(index: number): number {
    if (index >= this.count) return Number.NaN;
    const { bytes } = this.findBlock(index);
    const start = this.starts.items[index] + 1;
    let cursor = start;
    let value = 0;
    for (; (bytes[cursor] - ZERO) >>> 0 <= 9; cursor++) value = value * 10 + (bytes[cursor] - ZERO);
    return cursor > start && bytes[cursor] === QUOTE ? value : Number.NaN;
  }

  private findBlock(index: number): StringBlock {
    let low = 0;
    let high = this.blocks.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.blocks[middle].firstIndex <= index) low = middle;
      else high = middle - 1;
    }
    return this.blocks[low];
  }

  /** Reads each string in the window that is followed by its delimiter. */
  private readBlock(input: StreamWindow): void {
    const { bytes, end, position: first } = input;
    const firstIndex = this.count;
    let position = first;
    while (!this.isClosed) {
      position = findNonSpace(bytes, position, end);
      if (position === end) break;
      if (bytes[position] !== QUOTE) throw createUnexpectedByteError(input, position, CONTEXT);
      const cursor = findNonSpace(bytes, findClosingQuote(bytes, position, end) + 1, end);
      if (cursor === end) break;
      if (bytes[cursor] !== COMMA && bytes[cursor] !== CLOSE_BRACKET)
        throw createUnexpectedByteError(input, cursor, CONTEXT);
      this.isClosed = bytes[cursor] === CLOSE_BRACKET;
      this.starts.push(position - first);
      position = cursor + 1;
    }
    this.blocks.push({ bytes: Buffer.from(bytes.subarray(first, position)), offset: input.offset, firstIndex });
    input.position = position;
  }
}

/** Returns `end` or more if there is none. */
function findClosingQuote(bytes: Buffer, opening: number, end: number): number {
  let cursor = opening + 1;
  while (cursor < end && bytes[cursor] !== QUOTE) cursor += bytes[cursor] === BACKSLASH ? 2 : 1;
  return cursor;
}
