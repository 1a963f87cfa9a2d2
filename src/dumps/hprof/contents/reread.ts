// The graph stores no primitive values or string contents. Those that are needed are read in a second pass.

import type { Checkpoint } from "../../../graph/task.js";
import { TruncationError } from "../../input/dump-error.js";
import { withFile } from "../../input/file.js";
import type { StreamWindow } from "../../input/stream-window.js";
import type { HprofDump } from "../dump.js";
import type { RecordOffset } from "../records/objects.js";
import { INSTANCE_HEADER_BYTES } from "../records/tags.js";
import { isObjectRecord, readBodyLength, readHeaderLength } from "./record-lengths.js";

/** Receives an object's field or element data, from `start` to `end` in the window of `input`. */
export type BodyVisitor = (node: number, input: StreamWindow, start: number, end: number) => void;

export interface RereadOptions {
  /** In ascending order. */
  readonly nodes: Iterable<number>;
  /** Longer data is truncated to this length. */
  readonly maxBytes: number;
  readonly checkpoint: Checkpoint;
}

const CONTEXT = "in the heap's objects";

export async function rereadObjects(
  { recordOffsets }: HprofDump,
  { nodes, maxBytes, checkpoint }: RereadOptions,
  visit: BodyVisitor,
): Promise<void> {
  const iterator = nodes[Symbol.iterator]();
  let pending = iterator.next();
  let offsetIndex = 0;
  const findRecordOffset = (node: number): RecordOffset => {
    while (recordOffsets[offsetIndex + 1]?.node <= node) offsetIndex++;
    return recordOffsets[offsetIndex];
  };
  const readFile = async (file: string | URL, input: StreamWindow): Promise<void> => {
    for (let next = 0; !pending.done;) {
      const node = pending.value;
      const recordOffset = findRecordOffset(node);
      if (recordOffset.file !== file) return;
      pending = iterator.next();
      if (recordOffset.offset > input.offset) {
        await input.skip(recordOffset.offset - input.offset, CONTEXT);
        next = recordOffset.node;
      }
      while (next <= node) {
        if (input.available < INSTANCE_HEADER_BYTES) await input.prefetch(INSTANCE_HEADER_BYTES);
        const headerBytes = readHeaderLength(input, input.position);
        const bodyBytes = readBodyLength(input, input.position);
        if (isObjectRecord(input, input.position) && next++ === node) {
          const byteCount = headerBytes + Math.min(bodyBytes, maxBytes);
          if (input.available < byteCount) await input.require(byteCount, CONTEXT);
          visit(node, input, input.position + headerBytes, input.position + byteCount);
        }
        if (input.available >= headerBytes + bodyBytes) input.position += headerBytes + bodyBytes;
        else await input.skip(headerBytes + bodyBytes, CONTEXT);
      }
    }
  };
  while (!pending.done) {
    const { file } = findRecordOffset(pending.value);
    await withFile(file, (input) => readFile(file, input), { checkpoint, phase: "rereading" }).catch((error) => {
      // The last object of a truncated file may be incomplete.
      if (!(error instanceof TruncationError)) throw error;
    });
  }
}
