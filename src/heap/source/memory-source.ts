/** Copies the process's own memory through the kernel, so that an invalid address is an error and never a signal. */
export interface MemorySource {
  /** Returns the number of bytes copied, which is less than `byteLength` if part of the range is unmapped. */
  copy(target: Uint8Array, targetOffset: number, address: number, byteLength: number): number;
  /** Releases what `copy` has acquired for a series of calls. */
  pause(): void;
  close(): void;
  /** Candidates for the address of `array`'s backing store, which is a large object. The caller verifies them. */
  findElements(array: readonly unknown[]): Iterable<number>;
}

/** V8 aligns its pages to this size. */
export const PAGE_BYTES: number = 2 ** 18;

const wordBuffer: Uint32Array = new Uint32Array(2);
const wordBytes: Uint8Array = new Uint8Array(wordBuffer.buffer);

/** The unsigned 64-bit word at `address`, or 0 if it is unmapped. */
export function readWord(source: MemorySource, address: number): number {
  return source.copy(wordBytes, 0, address, 8) === 8 ? wordBuffer[0] + wordBuffer[1] * 2 ** 32 : 0;
}

export function isMapped(source: MemorySource, address: number): boolean {
  return source.copy(wordBytes, 0, address, 1) === 1;
}
