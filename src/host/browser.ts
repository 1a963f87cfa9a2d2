import type { Host } from "./host.js";

const NEWEST_V8 = 14;

export const host: Host = {
  getEngine() {
    const chrome = /Chrom(?:e|ium)\/(\d+)/.exec(globalThis.navigator?.userAgent ?? "");
    return { v8Major: chrome ? Math.floor(Number(chrome[1]) / 10) : NEWEST_V8, pointerCompression: chrome !== null };
  },
  // Only a revoked proxy can be detected, because it throws. The result is used so that minifiers keep the call.
  isProxy(object) {
    try {
      return Array.isArray(object) === undefined;
    } catch {
      return true;
    }
  },
  getInternalKind: () => "object",
  isOneByteString: () => undefined,
  getUsedBytes: () => Number.POSITIVE_INFINITY,
  now: () => performance.now(),
  // A message is not clamped to 4 ms as nested timers are.
  yieldToEventLoop: () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(port1.close());
      port2.postMessage(undefined);
    }),
};
