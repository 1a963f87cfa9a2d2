import { isWordCharacter, MAX_WORD_LENGTH } from "../../boundaries/shared-objects.js";
import { Type, V8 } from "../constants/index.js";
import type { HeapMemory } from "../memory/heap-memory.js";
import { Page, type Ref } from "../memory/page-table.js";
import { isMapped } from "../source/memory-source.js";

const { StringType } = V8;
/** Keys, names and sources are flat or nearly so. This ends a cycle in garbage. */
const MAX_PARTS = 256;

export function isStringType(type: number): boolean {
  return type >= 0 && type < Type.FIRST_NONSTRING;
}

export function isInternalizedType(type: number): boolean {
  return type >= 0 && type < StringType.notInternalizedTag;
}

export function getCharacterBytes(type: number): 1 | 2 {
  return type & StringType.oneByteTag ? 1 : 2;
}

/** Whether a one-byte string, whose first four words have been copied to `index`, is a word. */
export function isCopiedWord(ints: Int32Array, index: number): boolean {
  const length = ints[index + 3];
  if (length > MAX_WORD_LENGTH) return false;
  for (let offset = 0; offset < length; offset++) {
    if (!isWordCharacter((ints[index + 4 + (offset >> 2)] >> (offset << 3)) & 0xff)) return false;
  }
  return true;
}

/** 0 if `string` is not a string, or its length is garbage. */
export function getStringLength(memory: HeapMemory, string: Ref): number {
  const type = memory.getType(string);
  if (!isStringType(type)) return 0;
  const length = memory.readInt(string, V8.String.length) & 0x3fffffff;
  const isSequential = (type & StringType.representationMask) === StringType.sequentialTag;
  return isSequential && !memory.canHold(string, V8.String.chars + length * getCharacterBytes(type)) ? 0 : length;
}

/** The characters from `start` up to `end`, in any representation. Empty if `string` is not a string. */
export function readString(memory: HeapMemory, string: Ref, start = 0, end: number = 2 ** 30): string {
  let text = "";
  const pending = [string, Math.max(0, start), end];
  for (let partCount = 0; pending.length > 0 && partCount < MAX_PARTS; partCount++) {
    const [part, from, requestedTo] = pending.splice(-3);
    const to = Math.min(requestedTo, getStringLength(memory, part));
    if (from >= to) continue;
    const type = memory.getType(part);
    const representation = type & StringType.representationMask;
    // A slice's parent and a thin string's target have the offset of a concatenation's first part.
    const first = representation & 1 ? memory.readRef(part, V8.ConsString.first) : 0;
    if (representation === StringType.consTag) {
      const firstLength = getStringLength(memory, first);
      pending.push(memory.readRef(part, V8.ConsString.second), Math.max(0, from - firstLength), to - firstLength);
      pending.push(first, from, to);
    } else if (representation & 1) {
      const offset = representation === StringType.slicedTag ? memory.readSmi(part, V8.SlicedString.offset) : 0;
      pending.push(first, from + offset, to + offset);
    } else {
      const width = getCharacterBytes(type);
      const isExternal = representation === StringType.externalTag;
      const address = isExternal ? getExternalData(memory, part) : 0;
      if (isExternal && !isMapped(memory.source, address + width * to - 1)) continue;
      const bytes = Buffer.alloc(width * (to - from));
      if (isExternal) memory.source.copy(bytes, 0, address + width * from, bytes.length);
      else copyBytes(memory, part, V8.String.chars + width * from, bytes, 0, bytes.length);
      text += bytes.toString(width === 1 ? "latin1" : "utf16le");
    }
  }
  return text;
}

/** 0 for an uncached external string, which is too short to have the field. */
function getExternalData(memory: HeapMemory, string: Ref): number {
  const byteSize = 8 * memory.readByte(memory.getMap(string), V8.Map.instanceSizeInWords);
  return byteSize > V8.ExternalString.resourceData ? memory.readRaw(string, V8.ExternalString.resourceData) : 0;
}

/** Fills `target` from `targetStart` up to `targetEnd` with the bytes at `offset` in `object`. */
export function copyBytes(
  memory: HeapMemory,
  object: Ref,
  offset: number,
  target: Uint8Array,
  targetStart: number,
  targetEnd: number,
): void {
  for (let copied = 0; copied < targetEnd - targetStart;) {
    const first = memory.getSlotRef(object, offset + copied);
    const skipped = (offset + copied) & 7;
    const length = Math.min(targetEnd - targetStart - copied, 8 * (Page.words - (first & Page.wordMask)) - skipped);
    const start = 4 * memory.locateRange(first, (skipped + length + 7) >> 3) + skipped;
    const { bytes } = memory;
    for (let index = 0; index < length; index++) target[targetStart + copied + index] = bytes[start + index];
    copied += length;
  }
}
