import type { StreamWindow } from "../input/stream-window.js";
import {
  CLOSE_BRACKET,
  COMMA,
  createUnexpectedByteError,
  expectCharacter,
  findNonSpace,
  skipSpace,
  ZERO,
} from "./json.js";

/** Consumes `count` complete rows. Returns the index of an invalid row, with the cause. */
export type RowSink = (numbers: Float64Array, count: number) => readonly [row: number, cause: string] | undefined;

const ROWS_PER_BATCH = 2048;
const NEWLINE = 0x0a;
const MINUS = 0x2d;
/** A number with this many digits fits in 32 bits. */
const SMALL_DIGITS = 9;
const MAX_DIGITS = 15;
/** Bounds the rescan when the window ends between a number and its comma. */
const MAX_PADDING_BYTES = 4096;

/** The expected row count, if it is known, and the fields of each row. */
interface TableShape {
  readonly count?: number;
  readonly fields: readonly string[];
}

/** Reads a flat array of integers, and passes it to `consume` in batches of rows. */
export async function readRows(
  input: StreamWindow,
  { count, fields }: TableShape,
  name: string,
  consume: RowSink,
): Promise<void> {
  const context = `in the ${name}`;
  await expectCharacter(input, "[", context);
  const width = fields.length;
  if (count === undefined && (await skipSpace(input)) && input.peekText(1) === "]") {
    input.position++;
    return;
  }
  const numbers = new Float64Array(width * ROWS_PER_BATCH);
  /** The low 32 bits of each number's stream offset. */
  const offsets = new Int32Array(numbers.length + 1);
  const getPosition = (index: number): number => (offsets[index] - input.base) | 0;
  for (let rowsRead = 0, isClosed = false; !isClosed;) {
    let length = 0;
    while (!isClosed) {
      length = scanFast(input, numbers, offsets, length);
      input.position = getPosition(length);
      if (length === numbers.length) break;
      const value = readNumber(input, context);
      if (value === undefined) await input.requireMore(context);
      else {
        numbers[length++] = value;
        isClosed = input.bytes[input.position++] === CLOSE_BRACKET;
      }
    }
    rowsRead += length / width;
    if (count !== undefined && (rowsRead > count || isClosed !== (rowsRead === count))) {
      throw input.createError(`corrupt: the number of ${name} differs from the header's ${count}`);
    }
    const invalidRow = consume(numbers, length / width);
    if (invalidRow) throw input.createError(`corrupt: ${invalidRow[1]}`, getPosition(invalidRow[0] * width));
  }
}

/** Reads one number in any form, and stops at its delimiter. Returns undefined if the window ends before that. */
function readNumber(input: StreamWindow, context: string): number | undefined {
  const { bytes, end } = input;
  const start = findNonSpace(bytes, input.position, end);
  input.position = start;
  const isNegative = start < end && bytes[start] === MINUS;
  const firstDigit = isNegative ? start + 1 : start;
  let cursor = firstDigit;
  let value = 0;
  for (; cursor < end && (bytes[cursor] - ZERO) >>> 0 <= 9; cursor++) value = value * 10 + (bytes[cursor] - ZERO);
  const digits = cursor - firstDigit;
  if (digits > MAX_DIGITS) throw input.createError(`corrupt: a number has ${digits} digits ${context}`);
  cursor = findNonSpace(bytes, cursor, end);
  if (cursor === end && cursor - start < MAX_PADDING_BYTES) return undefined;
  if (cursor === end || digits === 0 || (bytes[cursor] !== COMMA && bytes[cursor] !== CLOSE_BRACKET)) {
    throw createUnexpectedByteError(input, Math.min(cursor, end - 1), context);
  }
  input.position = cursor;
  // From V8 13, an index of 2^31 or more is written as a signed integer.
  return isNegative ? -value >>> 0 : value;
}

/**
 * Reads numbers while they are small and followed by a comma, as nearly all are. Returns the new count;
 * `offsets[count]` is the offset at which it stopped. No code may follow the loop: V8 compiles it through OSR
 * during the first call, and would deoptimize at each exit into code that has not run yet.
 */
function scanFast(
  { bytes, base, end, position: start }: StreamWindow,
  numbers: Float64Array,
  offsets: Int32Array,
  first: number,
): number {
  const safeEnd = (end - SMALL_DIGITS - 2) | 0;
  const lowBase = base | 0;
  let count = first;
  for (let position = start | 0; ; count++) {
    offsets[count] = (lowBase + position) | 0;
    if (count === numbers.length || position >= safeEnd) break;
    let value = bytes[position] - ZERO;
    if (value >>> 0 > 9) break;
    let cursor = (position + 1) | 0;
    let byte = bytes[cursor];
    // Half of all numbers have one digit.
    if (byte !== COMMA) {
      for (
        const last = (position + SMALL_DIGITS) | 0;
        (byte - ZERO) >>> 0 <= 9 && cursor < last;
        byte = bytes[++cursor]
      ) {
        value = (Math.imul(value, 10) + byte - ZERO) | 0;
      }
      if (byte === NEWLINE) byte = bytes[++cursor];
      if (byte !== COMMA) break;
    }
    numbers[count] = value;
    position = (cursor + 1) | 0;
  }
  return count;
}
