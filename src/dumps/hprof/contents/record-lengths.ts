// The lengths of object and root records, for code that scans records which were already validated.
import type { StreamWindow } from "../../input/stream-window.js";
import {
  BODY_OFFSET,
  ELEMENT_BYTES,
  HeapRecordTag,
  ID_BYTES,
  INSTANCE_HEADER_BYTES,
  OBJECT_ARRAY_HEADER_BYTES,
  PRIMITIVE_ARRAY_HEADER_BYTES,
  ROOT_KINDS,
} from "../records/tags.js";

export function isObjectRecord({ bytes }: StreamWindow, position: number): boolean {
  return bytes[position] >= HeapRecordTag.instance && bytes[position] <= HeapRecordTag.primitiveArray;
}

export function readHeaderLength(input: StreamWindow, position: number): number {
  const tag = input.bytes[position];
  if (tag === HeapRecordTag.instance) return INSTANCE_HEADER_BYTES;
  if (tag === HeapRecordTag.primitiveArray) return PRIMITIVE_ARRAY_HEADER_BYTES;
  if (tag === HeapRecordTag.objectArray) return OBJECT_ARRAY_HEADER_BYTES;
  const root = ROOT_KINDS.get(tag);
  if (root === undefined) throw input.createError("the file changed while it was being read", position);
  return 1 + ID_BYTES + root.extraBytes;
}

export function readBodyLength({ bytes, view }: StreamWindow, position: number): number {
  const tag = bytes[position];
  if (tag === HeapRecordTag.instance) return view.getUint32(position + INSTANCE_HEADER_BYTES - 4);
  if (tag === HeapRecordTag.objectArray) return view.getUint32(position + BODY_OFFSET) * ID_BYTES;
  if (tag !== HeapRecordTag.primitiveArray) return 0;
  return view.getUint32(position + BODY_OFFSET) * ELEMENT_BYTES[bytes[position + PRIMITIVE_ARRAY_HEADER_BYTES - 1]];
}
