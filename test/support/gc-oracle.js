// The garbage collector as the oracle. Needs --expose-gc, and runs in Node and in Chromium.

/** A browser has more garbage of its own, which takes more collections to settle. */
const [COLLECTIONS_BEFORE_DROP, COLLECTIONS_AFTER_DROP] = globalThis.process ? [3, 2] : [6, 3];

const yieldToEventLoop = () => new Promise((resolve) => setTimeout(resolve));

export async function measureUsedBytes(collectionCount = 3) {
  for (let pass = 0; pass < collectionCount; pass++) {
    // The subject of the last match stays alive.
    "-".match(/-/);
    await yieldToEventLoop();
    globalThis.gc();
  }
  const usage = globalThis.process?.memoryUsage();
  return usage ? usage.heapUsed + usage.external : performance.memory.usedJSHeapSize;
}

/** The bytes that the collector frees when a built value is dropped, and the result of `measure` for an equal value. */
export async function measureFreedBytes(build, measure) {
  const roots = [];
  await (async () => roots.push(await build()))();
  const usedBytes = await measureUsedBytes(COLLECTIONS_BEFORE_DROP);
  roots.length = 0;
  const freed = usedBytes - (await measureUsedBytes(COLLECTIONS_AFTER_DROP));
  // Measured last, because listing keys fills caches in the engine's hidden classes.
  return { freed, measured: measure && (await (async () => measure(await build()))()) };
}

/** The same for a single value after `measure` has read it, which can flatten its strings. */
export async function measureFreedBytesAfterRead(build, measure) {
  let measured;
  const { freed } = await measureFreedBytes(async () => {
    const value = await build();
    measured = measure(value);
    return value;
  });
  return { freed, measured };
}
