import type { Host } from "./host.js";
import { isNode } from "./runtime.js";

// Unlike an import, this does not run every lazy getter of the module.
const { types } = process.getBuiltinModule("node:util");

let isStringOneByteRepresentation: ((text: string) => boolean) | undefined;

export const host: Host = {
  getEngine: () => ({
    v8Major: Number.parseInt(process.versions.v8, 10),
    pointerCompression:
      "electron" in process.versions ||
      Boolean((process.config.variables as Record<string, unknown>).v8_enable_pointer_compression),
  }),
  isProxy: types.isProxy,
  getInternalKind(object) {
    if (types.isMap(object)) return "map";
    if (types.isSet(object)) return "set";
    return types.isArrayBuffer(object) ? "arrayBuffer" : "object";
  },
  isOneByteString(text) {
    if (!isNode) return undefined;
    isStringOneByteRepresentation ??= process.getBuiltinModule("node:v8").isStringOneByteRepresentation;
    return isStringOneByteRepresentation(text);
  },
  getUsedBytes() {
    const { heapUsed, external, arrayBuffers } = process.memoryUsage();
    // Only `arrayBuffers` includes shared memory.
    return heapUsed + Math.max(external, arrayBuffers);
  },
  // The first use of `performance` loads a dozen modules.
  now: () => 1000 * process.uptime(),
  // A test's mock timers do not stop a message. Unlike `onmessage`, `once` does not load the module of MessageEvent.
  yieldToEventLoop: () =>
    new Promise((resolve) => {
      const { port1, port2 } = new (process.getBuiltinModule("node:worker_threads").MessageChannel)();
      port1.once("message", () => resolve(port1.close()));
      port2.postMessage(undefined);
    }),
};
