import { IntPairMap } from "../../../collections/int-pair-map.js";
import { addSyntheticLabel, EdgeStrength } from "../../../graph/heap-graph.js";
import { ELEMENT, type Labels } from "../../../graph/labels.js";
import { HeapDumpError } from "../../input/dump-error.js";
import type { StreamWindow } from "../../input/stream-window.js";
import { readClassDump } from "./class-dump.js";
import { CLASS_LAYOUT, type ClassTable } from "./classes.js";
import type { HprofObjectTable } from "./objects.js";
import type { HprofRootTable } from "./roots.js";
import {
  BODY_OFFSET,
  ELEMENT_BYTES,
  formatHex,
  HeapRecordTag,
  ID_BYTES,
  INSTANCE_HEADER_BYTES,
  OBJECT_ARRAY_HEADER_BYTES,
  PRIMITIVE_ARRAY_HEADER_BYTES,
  ROOT_KINDS,
  readId,
} from "./tags.js";

/** A record's length has 32 bits, and HotSpot truncates an array to the last element that fits. */
const FULL_RECORD_BYTES: number = 2 ** 32 - 1 - ID_BYTES;
/** The approximate distance between record offsets, which bounds the bytes scanned to reread one object. */
const RECORD_OFFSET_INTERVAL: number = 2 ** 15;
const CONTEXT = "in the heap's objects";

/** The tables that the first pass fills from all files of a dump. */
export interface HprofTables {
  readonly labels: Labels;
  readonly classes: ClassTable;
  readonly roots: HprofRootTable;
  readonly objects: HprofObjectTable;
  /** Called while the records from the last record offset on are still in the window. */
  onWindow(input: StreamWindow): void;
}

/** Reads the records inside the heap dump's segments. */
export class SegmentReader {
  /** These two describe the rest of an array that extends past the window. */
  private remainingElements = 0;
  private bytesToSkip = 0;
  private pendingNulls = 0;
  private endOffset = 0;
  private file: string | URL = "";
  private readonly layoutIndexes = new IntPairMap();
  private readonly loaderLabel: number;
  private readonly classLabel: number;

  constructor(
    private input: StreamWindow,
    private readonly tables: HprofTables,
  ) {
    this.loaderLabel = addSyntheticLabel(tables.labels, "(loader)");
    this.classLabel = addSyntheticLabel(tables.labels, "(class)");
  }

  /** Switches to the next file of the dump, and discards an array in which the previous file ended. */
  openFile(file: string | URL, input: StreamWindow): void {
    this.file = file;
    this.input = this.tables.objects.input = input;
    this.remainingElements = this.bytesToSkip = 0;
  }

  async read(length: number): Promise<void> {
    const { input } = this;
    const endOffset = input.offset + length;
    this.endOffset = endOffset;
    while (input.offset < endOffset) {
      const start = input.offset;
      this.readWindow();
      this.tables.onWindow(input);
      if (this.bytesToSkip > 0) {
        await input.skip(this.bytesToSkip, CONTEXT);
        this.bytesToSkip = 0;
      }
      if (input.offset === start) await input.requireMore(CONTEXT);
    }
  }

  /** Stops at a record that extends past the window. */
  private readWindow(): void {
    const { input } = this;
    const { bytes } = input;
    const end = Math.min(input.end, this.endOffset - input.base) | 0;
    let position = this.readElements(input.position | 0);
    const stop = input.canSeek ? Math.min(end, position + RECORD_OFFSET_INTERVAL) : end;
    this.tables.objects.addRecordOffset(this.file, input.base + position);
    while (position < stop && this.remainingElements === 0 && this.bytesToSkip === 0) {
      const tag = bytes[position];
      let next: number;
      if (tag === HeapRecordTag.instance) next = this.readInstance(position);
      else if (tag === HeapRecordTag.primitiveArray) next = this.readPrimitiveArray(position);
      else if (tag === HeapRecordTag.objectArray) next = this.readObjectArray(position);
      else if (tag === HeapRecordTag.class) next = this.readClass(position);
      else next = this.readRoot(position);
      if (next === position) break;
      if (next > end) throw createOverrunError(input.base + position);
      position = next;
    }
    input.position = position;
  }

  // The next methods return the end of their record, or `position` if it extends past the window.

  private readInstance(position: number): number {
    const { input } = this;
    const { classes, objects } = this.tables;
    const { view, end } = input;
    const fieldsOffset = position + INSTANCE_HEADER_BYTES;
    if (fieldsOffset > end) return position;
    const layoutIndex = this.readLayoutIndex(position + BODY_OFFSET, position);
    const { name, slots, dumpedBytes, retainedClassId, isTracked, readCaptured } = classes.layouts[layoutIndex];
    const length = view.getUint32(fieldsOffset - 4);
    if (length !== dumpedBytes) {
      throw input.createError(
        `corrupt: INSTANCE_DUMP of ${name} has length ${length}, expected ${dumpedBytes},`,
        position,
      );
    }
    if (fieldsOffset + dumpedBytes > end) return position;
    const node = objects.add(position, layoutIndex, 0);
    if (isTracked) objects.trackedNodes.push(node);
    if (readCaptured) objects.capturedValues.set(node, Math.max(0, Number(readCaptured(view, fieldsOffset))));
    objects.references.addFields(view, fieldsOffset, slots);
    if (retainedClassId !== 0) objects.references.addAddress(retainedClassId, this.classLabel, EdgeStrength.program);
    return fieldsOffset + dumpedBytes;
  }

  private readPrimitiveArray(position: number): number {
    const { input } = this;
    const { classes, objects } = this.tables;
    const elementsOffset = position + PRIMITIVE_ARRAY_HEADER_BYTES;
    if (elementsOffset > input.end) return position;
    const length = input.view.getUint32(position + BODY_OFFSET);
    const code = input.bytes[elementsOffset - 1];
    const layoutIndex =
      classes.primitiveArrayLayouts[code] || classes.addPrimitiveArrayLayout(code, input.base + position);
    objects.add(position, layoutIndex, length);
    const bodyBytes = length * ELEMENT_BYTES[code];
    if (elementsOffset + bodyBytes <= input.end) return (elementsOffset + bodyBytes) | 0;
    this.checkArray(position, elementsOffset, bodyBytes);
    this.bytesToSkip = bodyBytes;
    return elementsOffset;
  }

  private readObjectArray(position: number): number {
    const { input } = this;
    const { classes, objects } = this.tables;
    const elementsOffset = position + OBJECT_ARRAY_HEADER_BYTES;
    if (elementsOffset > input.end) return position;
    const layoutIndex = this.readLayoutIndex(position + BODY_OFFSET + 4, position);
    const { name, element } = classes.layouts[layoutIndex];
    if (element !== "ref") throw input.createError(`corrupt: OBJ_ARRAY_DUMP has the non-array class ${name}`, position);
    const length = input.view.getUint32(position + BODY_OFFSET);
    objects.add(position, layoutIndex, length);
    this.checkArray(position, elementsOffset, length * ID_BYTES);
    if (!objects.hasNarrowArray) this.checkSpacing(position, elementsOffset + length * ID_BYTES, length);
    this.remainingElements = length;
    this.pendingNulls = 0;
    return this.readElements(elementsOffset);
  }

  private checkArray(position: number, elementsOffset: number, bodyBytes: number): void {
    const { input } = this;
    const { objects } = this.tables;
    if (input.base + elementsOffset + bodyBytes > this.endOffset) throw createOverrunError(input.base + position);
    if (elementsOffset - position + bodyBytes > FULL_RECORD_BYTES) objects.truncatedArrays.push(objects.count - 1);
  }

  private checkSpacing(position: number, nextOffset: number, length: number): void {
    const { view, bytes, end, base } = this.input;
    if (nextOffset + BODY_OFFSET > Math.min(end, this.endOffset - base) || bytes[nextOffset] !== HeapRecordTag.instance)
      return;
    const distance = readId(view, nextOffset + 1) - readId(view, position + 1);
    this.tables.objects.hasNarrowArray = distance > 0 && distance < length * ID_BYTES;
  }

  /** Nulls get edges, so that an edge's position is the element's index. Trailing nulls get none. */
  private readElements(from: number): number {
    const { objects } = this.tables;
    const { view, end } = this.input;
    const count = Math.min(this.remainingElements, (end - from) >> 3) | 0;
    const next = from + count * ID_BYTES;
    for (let offset = from; offset < next; offset += ID_BYTES) {
      const high = view.getInt32(offset);
      const low = view.getInt32(offset + 4);
      if ((high | low) === 0) {
        this.pendingNulls++;
        continue;
      }
      for (; this.pendingNulls > 0; this.pendingNulls--) objects.references.add(0, 0, ELEMENT, EdgeStrength.strong);
      objects.references.add(high, low, ELEMENT, EdgeStrength.strong);
    }
    this.remainingElements -= count;
    return next;
  }

  private readRoot(position: number): number {
    const { input } = this;
    const kind = ROOT_KINDS.get(input.bytes[position]);
    if (!kind) throw input.createError(`corrupt: unknown heap record ${formatHex(input.bytes[position])}`, position);
    const next = position + 1 + ID_BYTES + kind.extraBytes;
    if (next > input.end) return position;
    this.tables.roots.addRoot(kind, input.view, position + 1);
    return next;
  }

  private readClass(position: number): number {
    const { input } = this;
    const { classes, objects, labels } = this.tables;
    const dump = readClassDump(input, position, classes.symbols);
    if (dump === undefined) return position;
    const node = objects.add(position, CLASS_LAYOUT, 0);
    classes.add(dump, node, input.base + position);
    for (const { name, value } of dump.statics.filter((field) => field.type === "ref" && field.value !== 0)) {
      // HotSpot dumps a class's resolved constants as the static field `<resolved_references>`.
      const strength = name[0] === "<" ? EdgeStrength.secondary : EdgeStrength.strong;
      objects.references.addAddress(value, labels.internField(name), strength);
    }
    for (const id of [dump.loaderId, ...dump.retainedIds]) {
      if (id !== 0) objects.references.addAddress(id, this.loaderLabel, EdgeStrength.program);
    }
    objects.addRecordOffset(this.file, input.base + dump.end);
    return dump.end;
  }

  private readLayoutIndex(position: number, recordPosition: number): number {
    const { view } = this.input;
    return (
      this.layoutIndexes.get(view.getInt32(position), view.getInt32(position + 4)) ||
      this.addLayout(position, recordPosition)
    );
  }

  private addLayout(position: number, recordPosition: number): number {
    const { view, bytes, base } = this.input;
    const isArray = bytes[recordPosition] === HeapRecordTag.objectArray;
    const index = this.tables.classes.addLayout(readId(view, position), base + recordPosition, isArray);
    this.layoutIndexes.add(view.getInt32(position), view.getInt32(position + 4), index);
    return index;
  }
}

function createOverrunError(offset: number): HeapDumpError {
  return new HeapDumpError("corrupt: a heap record extends past its segment", offset);
}
