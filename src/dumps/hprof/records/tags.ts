// HPROF constants, from the format description in HotSpot's heapDumper.cpp.
import { type FieldType, PRIMITIVE_BYTES } from "../../../layouts/jvm/vm.js";

/** Only 64-bit VMs are read. */
export const ID_BYTES = 8;

export const LENGTH_BYTES = 4;
/** The tag, a time and the length. */
export const RECORD_HEADER_BYTES = 9;

export enum RecordTag {
  utf8 = 0x01,
  loadClass = 0x02,
  frame = 0x04,
  stackTrace = 0x05,
  heapDump = 0x0c,
  segment = 0x1c,
  end = 0x2c,
}
/** Records that only the old HPROF agent writes. */
export const IGNORED_TAGS: ReadonlySet<number> = new Set([0x03, 0x06, 0x07, 0x0a, 0x0b, 0x0d, 0x0e]);

export enum HeapRecordTag {
  class = 0x20,
  instance = 0x21,
  objectArray = 0x22,
  primitiveArray = 0x23,
}

export interface RootKind {
  readonly name: string;
  /** The bytes that follow the object id. */
  readonly extraBytes: number;
  /** For a thread's root, the field that follows the thread's serial number. */
  readonly inThread?: "frame" | "stackTrace";
}

export const JNI_GLOBALS = "(JNI globals)";
export const ROOT_KINDS: ReadonlyMap<number, RootKind> = new Map<number, RootKind>([
  [0xff, { name: "(VM roots)", extraBytes: 0 }],
  [0x01, { name: JNI_GLOBALS, extraBytes: ID_BYTES }],
  [0x02, { name: "(JNI locals)", extraBytes: 8, inThread: "frame" }],
  [0x03, { name: "(local variables)", extraBytes: 8, inThread: "frame" }],
  [0x04, { name: "(native stacks)", extraBytes: 4 }],
  [0x05, { name: "(classes)", extraBytes: 0 }],
  [0x06, { name: "(thread blocks)", extraBytes: 4 }],
  [0x07, { name: "(monitors)", extraBytes: 0 }],
  [0x08, { name: "(threads)", extraBytes: 8, inThread: "stackTrace" }],
]);

/** Each object record starts with a tag, the object id and the serial number of a stack trace. */
export const BODY_OFFSET: number = 1 + ID_BYTES + 4;
export const INSTANCE_HEADER_BYTES: number = BODY_OFFSET + ID_BYTES + 4;
export const OBJECT_ARRAY_HEADER_BYTES: number = BODY_OFFSET + 4 + ID_BYTES;
export const PRIMITIVE_ARRAY_HEADER_BYTES: number = BODY_OFFSET + 4 + 1;

export const FIELD_TYPES: ReadonlyMap<number, FieldType> = new Map([
  [2, "ref"],
  [4, "boolean"],
  [5, "char"],
  [6, "float"],
  [7, "double"],
  [8, "byte"],
  [9, "short"],
  [10, "int"],
  [11, "long"],
]);

/** The width of a value in the file, where each reference is an id. */
export function getDumpedSize(type: FieldType): number {
  return type === "ref" ? ID_BYTES : PRIMITIVE_BYTES[type];
}

/** The element width for each HPROF type code. */
export const ELEMENT_BYTES: Uint8Array = new Uint8Array(256).map((_, code) =>
  getDumpedSize(FIELD_TYPES.get(code) ?? "ref"),
);

export function formatHex(value: number): string {
  return `0x${value.toString(16)}`;
}

/** An id is an address, and so is a safe integer. */
export function readId(view: DataView, position: number): number {
  return view.getUint32(position) * 2 ** 32 + view.getUint32(position + 4);
}
