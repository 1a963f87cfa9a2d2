import { TruncationError } from "../../input/dump-error.js";
import type { StreamWindow } from "../../input/stream-window.js";
import { STACK_TRACE_HEADER_BYTES } from "./roots.js";
import type { HprofTables, SegmentReader } from "./segments.js";
import type { SymbolTable } from "./symbols.js";
import { formatHex, ID_BYTES, IGNORED_TAGS, LENGTH_BYTES, RECORD_HEADER_BYTES, RecordTag } from "./tags.js";

const SIGNATURE = /^JAVA PROFILE 1\.0\.[12]\0/;
const SIGNATURE_BYTES = 19;
/** The signature, the width of an identifier and the time. */
const HEADER_BYTES: number = SIGNATURE_BYTES + 4 + 8;
const MAX_UTF8_RECORD_BYTES: number = ID_BYTES + 0xffff;
const LOAD_CLASS_BYTES: number = 2 * (4 + ID_BYTES);
const FRAME_BYTES: number = 4 * ID_BYTES + 8;
const MAX_STACK_TRACE_BYTES: number = 2 ** 27;

/** Reads the records that follow the header. Throws a `TruncationError` if the file ends before the heap dump does. */
export async function readRecords(
  input: StreamWindow,
  { classes, roots }: HprofTables,
  segments: SegmentReader,
): Promise<void> {
  let isComplete = false;
  // Awaits only when the window is exhausted, since one `await` per short record would dominate the time.
  while (input.available > 0 || (await input.readChunk())) {
    if (input.available < RECORD_HEADER_BYTES) await input.require(RECORD_HEADER_BYTES, "in the head of a record");
    const tag = input.bytes[input.position];
    const length = readRecordLength(input.view, input.position);
    checkRecord(input, tag, length, isComplete);
    if (tag === RecordTag.utf8) {
      if (input.available < RECORD_HEADER_BYTES + length)
        await input.require(RECORD_HEADER_BYTES + length, "in a record");
      readUtf8Records(input, classes.symbols);
      continue;
    }
    input.position += RECORD_HEADER_BYTES;
    if (tag === RecordTag.segment || tag === RecordTag.heapDump) {
      await segments.read(length === 0 && (await isLengthUnset(input)) ? Number.POSITIVE_INFINITY : length);
    } else if (IGNORED_TAGS.has(tag)) {
      await input.skip(length, "in a record");
    } else {
      if (input.available < length) await input.require(length, "in a record");
      const { view, position } = input;
      input.position += length;
      if (tag === RecordTag.frame) roots.addFrame(view, position);
      else if (tag === RecordTag.stackTrace) roots.addStackTrace(view, position, input.position);
      else if (tag === RecordTag.loadClass) classes.addLoadClass(view, position);
    }
    isComplete ||= tag === RecordTag.end || tag === RecordTag.heapDump;
  }
  if (!isComplete) throw new TruncationError("the file ends before the heap dump does", input.offset);
}

/** Up to JDK 11, HotSpot writes a heap record with length 0, and sets the length when the record is complete. */
async function isLengthUnset(input: StreamWindow): Promise<boolean> {
  return !(await input.prefetch(1)) || ![RecordTag.segment, RecordTag.end].includes(input.bytes[input.position]);
}

/** Reads all consecutive UTF8 records in the window. */
function readUtf8Records(input: StreamWindow, symbols: SymbolTable): void {
  const { bytes, view, position, end } = input;
  let offset = position;
  let count = 0;
  for (; offset + RECORD_HEADER_BYTES <= end && bytes[offset] === RecordTag.utf8; count++) {
    const length = readRecordLength(view, offset);
    if (length < ID_BYTES || length > MAX_UTF8_RECORD_BYTES || offset + RECORD_HEADER_BYTES + length > end) break;
    offset += RECORD_HEADER_BYTES + length;
  }
  symbols.add(bytes.subarray(position, offset), count);
  input.position = offset;
}

function readRecordLength(view: DataView, record: number): number {
  return view.getUint32(record + RECORD_HEADER_BYTES - LENGTH_BYTES);
}

export async function readHeader(input: StreamWindow): Promise<void> {
  await input.require(HEADER_BYTES, "in the header");
  const signature = input.peekText(SIGNATURE_BYTES);
  if (!SIGNATURE.test(signature)) throw input.createError(`unsupported HPROF version ${JSON.stringify(signature)}`);
  const idBytes = input.view.getUint32(input.position + SIGNATURE_BYTES);
  if (idBytes !== ID_BYTES) {
    throw input.createError(`not from a 64-bit JVM: identifiers of ${idBytes} bytes`, input.position + SIGNATURE_BYTES);
  }
  input.position += HEADER_BYTES;
}

function checkRecord(input: StreamWindow, tag: number, length: number, isComplete: boolean): void {
  const expectLength = (min: number, max: number): void => {
    if (length < min || length > max)
      throw input.createError(`corrupt: record ${formatHex(tag)} has invalid length ${length}`);
  };
  if (tag === RecordTag.utf8) expectLength(ID_BYTES, MAX_UTF8_RECORD_BYTES);
  else if (tag === RecordTag.loadClass) expectLength(LOAD_CLASS_BYTES, LOAD_CLASS_BYTES);
  else if (tag === RecordTag.frame) expectLength(FRAME_BYTES, FRAME_BYTES);
  else if (tag === RecordTag.stackTrace) expectLength(STACK_TRACE_HEADER_BYTES, MAX_STACK_TRACE_BYTES);
  else if (tag === RecordTag.end) expectLength(0, 0);
  else if (tag === RecordTag.segment || tag === RecordTag.heapDump) {
    if (isComplete) throw input.createError("corrupt: a heap record follows HEAP_DUMP_END");
  } else if (!IGNORED_TAGS.has(tag)) throw input.createError(`corrupt: unknown record ${formatHex(tag)}`);
}
