/** A file that is truncated, corrupt, too large or not a heap dump. */
export class HeapDumpError extends Error {
  override readonly name = "HeapDumpError";
  /** The offset of the error. In a compressed file it counts decompressed bytes. */
  readonly offset: number;

  constructor(cause: string, offset: number) {
    super(`${cause} at byte ${offset}`);
    this.offset = offset;
  }
}

/** The file ends prematurely. The preceding records may still be usable. */
export class TruncationError extends HeapDumpError {
  constructor(detail: string, offset: number) {
    super(`truncated: ${detail}`, offset);
  }
}
