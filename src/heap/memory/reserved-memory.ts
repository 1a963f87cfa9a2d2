/**
 * Working memory that grows in place. A growable SharedArrayBuffer is aligned to the operating system's pages, which
 * makes copies into it four times as fast. It takes physical memory only where it is written, and V8 does not count it
 * towards the next garbage collection.
 */
export function reserveInts(length: number, maxLength: number = length): Int32Array<SharedArrayBuffer> {
  return new Int32Array(new SharedArrayBuffer(4 * length, { maxByteLength: 4 * maxLength }), 0, length);
}

/** A longer view of the same memory. Its length is fixed, because a length-tracking view is slower to index. */
export function extendInts({ buffer }: Int32Array<SharedArrayBuffer>, length: number): Int32Array<SharedArrayBuffer> {
  buffer.grow(4 * length);
  return new Int32Array(buffer, 0, length);
}
