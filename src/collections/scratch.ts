/**
 * Working memory for a large walk. Every 64 MB of ordinary buffers trigger a full collection, which takes seconds on
 * a heap of gigabytes. V8 does not count shared ones.
 */
export function allocateScratchBuffer(bytes: number): ArrayBufferLike {
  return new (bytes < MIN_SHARED_BYTES ? ArrayBuffer : (globalThis.SharedArrayBuffer ?? ArrayBuffer))(bytes);
}

/** An array of zeros. */
export function allocateScratchIntegers(length: number): Int32Array {
  return new Int32Array(allocateScratchBuffer(4 * length));
}

/** Uncounted memory is freed late, so small tables stay in ordinary buffers. */
const MIN_SHARED_BYTES: number = 2 ** 20;
