import { ID_BYTES, type RootKind, readId } from "./tags.js";

/** The serial numbers of the trace and of its thread, and the frame count. */
export const STACK_TRACE_HEADER_BYTES = 12;

export interface LocalVariable {
  readonly address: number;
  /** The index in the thread's stack trace, innermost first, or -1. */
  readonly frame: number;
}

export interface JavaThread {
  /** The address of the `Thread` object, or 0 if the dump has none. */
  address: number;
  stackTrace: number;
  readonly locals: LocalVariable[];
}

export interface StackFrame {
  readonly methodNameId: number;
  readonly classSerial: number;
}

/** The GC roots, with their threads and stack frames. */
export class HprofRootTable {
  /** The addresses of the roots that belong to no thread, by root kind. */
  readonly others: Map<string, number[]> = new Map();
  /** By serial number. */
  readonly threads: Map<number, JavaThread> = new Map();
  private readonly frames = new Map<number, StackFrame>();
  /** The frame ids of each stack trace, by its serial number. */
  private readonly stackTraces = new Map<number, number[]>();

  /** In the `add` methods, `offset` is the start of the record's body. */
  addRoot({ name, inThread }: RootKind, view: DataView, offset: number): void {
    const address = readId(view, offset);
    if (inThread === undefined) {
      this.others.getOrInsert(name, []).push(address);
      return;
    }
    const serial = view.getUint32(offset + ID_BYTES);
    const thread = this.threads.getOrInsert(serial, { address: 0, stackTrace: 0, locals: [] });
    const number = view.getInt32(offset + ID_BYTES + 4);
    if (inThread === "frame") thread.locals.push({ address, frame: number });
    else Object.assign(thread, { address, stackTrace: number });
  }

  addFrame(view: DataView, offset: number): void {
    const frame = { methodNameId: readId(view, offset + ID_BYTES), classSerial: view.getUint32(offset + 4 * ID_BYTES) };
    this.frames.set(readId(view, offset), frame);
  }

  addStackTrace(view: DataView, offset: number, end: number): void {
    const frameIds: number[] = [];
    for (let next = offset + STACK_TRACE_HEADER_BYTES; next + ID_BYTES <= end; next += ID_BYTES)
      frameIds.push(readId(view, next));
    this.stackTraces.set(view.getInt32(offset), frameIds);
  }

  getFrame({ stackTrace }: JavaThread, { frame }: LocalVariable): StackFrame | undefined {
    return this.frames.get(this.stackTraces.get(stackTrace)?.[frame] ?? Number.NaN);
  }
}
