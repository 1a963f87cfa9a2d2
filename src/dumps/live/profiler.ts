import type { Session } from "node:inspector";
import { setImmediate as nextTurn } from "node:timers/promises";

/** V8 runs the callbacks of one `FinalizationRegistry` in each turn of the event loop. */
const MAX_REGISTRIES = 256;
const READ_EACH_BUFFER = `function () {
  for (const memory of this) try { Reflect.get(WebAssembly.Memory.prototype, "buffer", memory); } catch {}
}`;

/** Takes a snapshot of this thread's heap synchronously, and returns the chunks of its JSON. */
export function takeSnapshot(): AsyncGenerator<Buffer> {
  const session = connectUnlessDebugging();
  if (session) createWasmBuffers(session);
  session?.disconnect();
  // The last successful match retains its subject string.
  /./.exec(" ");
  return readSnapshotStream(process.getBuiltinModule("node:v8").getHeapSnapshot());
}

/** A snapshot has the size of a `WebAssembly.Memory` only under its buffer, which V8 creates on the first read. */
function createWasmBuffers(session: Session): void {
  // An in-process session calls back synchronously.
  session.post("Runtime.evaluate", { expression: "WebAssembly.Memory.prototype", silent: true }, (error, response) => {
    const prototypeObjectId = response?.result.objectId;
    if (error || response.exceptionDetails || !prototypeObjectId) return;
    session.post("Runtime.queryObjects", { prototypeObjectId }, (error, result) => {
      if (error) return;
      session.post("Runtime.callFunctionOn", {
        objectId: result.objects.objectId,
        functionDeclaration: READ_EACH_BUFFER,
        silent: true,
      });
    });
  });
}

/** After a snapshot V8 tracks every object that moves, which slows all later collections until the profiler is disabled. */
async function* readSnapshotStream(stream: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  yield* stream;
  const session = connectUnlessDebugging();
  session?.post("HeapProfiler.disable");
  session?.disconnect();
}

/** Runs a full collection, and then the `FinalizationRegistry` callbacks that it scheduled. */
export async function collectGarbage(): Promise<void> {
  const session = connectInspector();
  let isPending = session !== undefined;
  await nextTurn();
  session?.post("HeapProfiler.collectGarbage", () => {
    isPending = false;
  });
  // The pending request does not keep the event loop alive.
  while (isPending) await nextTurn();
  for (let turn = 0; turn < MAX_REGISTRIES; turn++) await nextTurn();
  session?.disconnect();
}

/** The end of any session resets V8's object ids, on which a debugger may depend. */
function connectUnlessDebugging(): Session | undefined {
  return process.features.inspector && process.getBuiltinModule("node:inspector").url()
    ? undefined
    : connectInspector();
}

/** Returns undefined if Node has no inspector, or tracks allocations, which the end of a session would stop. */
function connectInspector(): Session | undefined {
  if (/--track[-_]heap[-_]objects/.test(`${process.execArgv} ${process.env.NODE_OPTIONS}`)) return undefined;
  try {
    const session = new (process.getBuiltinModule("node:inspector").Session)();
    session.connect();
    return session;
  } catch {
    return undefined;
  }
}
