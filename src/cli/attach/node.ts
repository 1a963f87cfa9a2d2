import { checkHeadroom } from "../../dumps/live/headroom.js";
import type { DumpWriter } from "./dump-file.js";
import { openInspector } from "./inspector.js";

/** The target's own values, which account for the memory limit of its container. */
const READ_MEMORY = `[process.availableMemory?.() ?? require("os").freemem(), require("v8").getHeapSpaceStatistics()]`;

/**
 * Unlike `HeapProfiler.takeHeapSnapshot`, an evaluation interrupts a target that never returns to its event loop, and
 * `writeHeapSnapshot` does not buffer the JSON in the target's memory.
 */
export const writeNodeDump: DumpWriter = async (pid, path, signal, onPause) => {
  const { url, wasClosed } = await openInspector(pid);
  const socket = new WebSocket(url);
  const closed = new Promise((resolve) => socket.addEventListener("close", resolve));
  let pending = Promise.withResolvers<unknown>();
  let lastId = 0;
  const send = (expression: string): void => {
    const params = { expression, includeCommandLineAPI: true, returnByValue: true, silent: true };
    socket.send(JSON.stringify({ id: ++lastId, method: "Runtime.evaluate", params }));
  };
  const evaluate = (expression: string): Promise<unknown> => {
    signal.throwIfAborted();
    send(expression);
    pending = Promise.withResolvers();
    return pending.promise;
  };
  socket.onopen = () => pending.resolve(undefined);
  socket.onclose = () => pending.reject(new Error("the inspector connection closed before the snapshot was complete"));
  socket.onmessage = ({ data }) => {
    const { id, error, result } = JSON.parse(data);
    if (id !== lastId) return;
    if (!error && !result.exceptionDetails) pending.resolve(result.result.value);
    else pending.reject(new Error(error?.message ?? result.result.description.split("\n")[0]));
  };

  await pending.promise;
  try {
    checkHeadroom(...((await evaluate(READ_MEMORY)) as Parameters<typeof checkHeadroom>));
    onPause();
    await evaluate(`require("v8").writeHeapSnapshot(${JSON.stringify(path)})`);
  } finally {
    // The end of the session also stops V8's tracking of object ids.
    if (wasClosed) send(`require("inspector").close()`);
    else socket.close();
    await closed;
  }
};
