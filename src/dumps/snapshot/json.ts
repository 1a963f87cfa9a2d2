// A minimal streaming JSON scanner, since a snapshot may exceed the maximum string length.
import { HeapDumpError } from "../input/dump-error.js";
import type { StreamWindow } from "../input/stream-window.js";

export const QUOTE = 0x22;
export const COMMA = 0x2c;
export const ZERO = 0x30;
export const BACKSLASH = 0x5c;
export const CLOSE_BRACKET = 0x5d;
const COLON = 0x3a;
const OPEN_BRACKET = 0x5b;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
const MAX_SMALL_VALUE_BYTES: number = 2 ** 20;

export function findNonSpace(bytes: Buffer, position: number, end: number): number {
  for (let cursor = position; cursor < end; cursor++) {
    const byte = bytes[cursor];
    if (byte !== 0x0a && byte !== 0x20 && byte !== 0x0d && byte !== 0x09) return cursor;
  }
  return end;
}

/** Skips whitespace. Returns false at the end of the file. */
export async function skipSpace(input: StreamWindow): Promise<boolean> {
  do {
    input.position = findNonSpace(input.bytes, input.position, input.end);
  } while (input.available === 0 && (await input.readChunk()));
  return input.available > 0;
}

/** Consumes the next character, which must be in `allowed`. */
export async function expectCharacter(input: StreamWindow, allowed: string, context: string): Promise<string> {
  await skipSpace(input);
  await input.require(1, context);
  const character = input.peekText(1);
  if (!allowed.includes(character)) throw createUnexpectedByteError(input, input.position, context);
  input.position++;
  return character;
}

export function createUnexpectedByteError(input: StreamWindow, position: number, context: string): Error {
  return input.createError(
    `corrupt: unexpected 0x${input.bytes.toString("hex", position, position + 1)} ${context}`,
    position,
  );
}

/** Parses a key or the header. */
export async function readSmallValue(input: StreamWindow, context: string): Promise<unknown> {
  await skipSpace(input);
  const start = input.offset;
  const parts: Buffer[] = [];
  await skipValue(input, context, (part) => {
    parts.push(Buffer.from(part));
    if (input.offset - start > MAX_SMALL_VALUE_BYTES)
      throw new HeapDumpError(`corrupt: a value exceeds ${MAX_SMALL_VALUE_BYTES} bytes ${context}`, start);
  });
  try {
    return JSON.parse(Buffer.concat(parts).toString());
  } catch {
    throw new HeapDumpError(`corrupt: invalid JSON ${context}`, start);
  }
}

/** Advances to the delimiter that follows a value. `onPart` receives the value's bytes in each window. */
export async function skipValue(input: StreamWindow, context: string, onPart?: (part: Buffer) => void): Promise<void> {
  let [depth, isInString, isEscaped] = [0, false, false];
  const findDelimiter = ({ bytes, position, end }: StreamWindow): number => {
    for (let cursor = position; cursor < end; cursor++) {
      const byte = bytes[cursor];
      if (isInString) {
        isInString = isEscaped || byte !== QUOTE;
        isEscaped = !isEscaped && byte === BACKSLASH;
      } else if (byte === QUOTE) isInString = true;
      else if (byte === OPEN_BRACKET || byte === OPEN_BRACE) depth++;
      else if (byte === CLOSE_BRACKET || byte === CLOSE_BRACE) depth--;
      if (depth < 0 || (depth === 0 && !isInString && (byte === COMMA || byte === COLON))) return cursor;
    }
    return end;
  };
  do {
    await input.require(1, context);
    const start = input.position;
    input.position = findDelimiter(input);
    onPart?.(input.bytes.subarray(start, input.position));
  } while (input.available === 0);
}
