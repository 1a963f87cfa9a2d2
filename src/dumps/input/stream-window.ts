import { HeapDumpError, TruncationError } from "./dump-error.js";

/**
 * Writes the next chunk into the buffer that it gets from `reserve`, and returns the chunk's length, or 0 at the end.
 * @param offset The stream's offset of that chunk.
 */
export type ChunkReader = (reserve: (length: number) => Buffer, offset: number) => Promise<number>;

/** `chunks` must not contain an empty one. */
export function createChunkReader(chunks: AsyncIterator<Buffer>): ChunkReader {
  return async (reserve) => {
    const { done, value } = await chunks.next();
    return done ? 0 : value.copy(reserve(value.length));
  };
}

/** A sliding window over a stream. Parsers loop over `bytes` directly, and await only when it is exhausted. */
export class StreamWindow {
  bytes: Buffer = Buffer.alloc(0);
  view: DataView = new DataView(this.bytes.buffer);
  position = 0;
  end = 0;
  /** The stream's offset of `bytes[0]`. */
  base = 0;

  constructor(
    private readonly read: ChunkReader,
    /** The approximate stream length. It bounds the allocations that are based on counts in a header. */
    readonly expectedBytes: number,
    /** Whether `read` accepts any offset. */
    readonly canSeek: boolean = false,
  ) {}

  get offset(): number {
    return this.base + this.position;
  }

  get available(): number {
    return this.end - this.position;
  }

  /** Appends a chunk to the unread bytes. Returns false at the end of the stream. */
  async readChunk(): Promise<boolean> {
    const length = await this.read((length) => this.reserve(length), this.base + this.end);
    this.end += length;
    return length > 0;
  }

  async prefetch(count: number): Promise<boolean> {
    while (this.available < count) if (!(await this.readChunk())) return false;
    return true;
  }

  /** Buffers `count` bytes or throws. `context` completes the message "the file ends …". */
  async require(count: number, context: string): Promise<void> {
    if (await this.prefetch(count)) return;
    throw new TruncationError(`the file ends ${context}`, this.base + this.end);
  }

  requireMore(context: string): Promise<void> {
    return this.require(this.available + 1, context);
  }

  async skip(count: number, context: string): Promise<void> {
    const target = this.offset + count;
    if (this.canSeek && count > this.available) {
      // Reads the last skipped byte, to detect a truncated file.
      this.base = target - 1;
      this.position = this.end = 0;
    }
    while (target > this.base + this.end) {
      this.position = this.end;
      await this.requireMore(context);
    }
    this.position = (target - this.base) | 0;
  }

  peekText(maxBytes: number): string {
    return this.bytes.toString("latin1", this.position, Math.min(this.end, this.position + maxBytes));
  }

  createError(cause: string, position: number = this.position): HeapDumpError {
    return new HeapDumpError(cause, this.base + position);
  }

  /** Moves the unread bytes to the start of the window, and returns the `length` bytes after them. */
  private reserve(length: number): Buffer {
    const { bytes, position, available } = this;
    if (available + length > bytes.length) {
      this.bytes = Buffer.allocUnsafeSlow(2 * (available + length));
      this.view = new DataView(this.bytes.buffer);
    }
    bytes.copy(this.bytes, 0, position, this.end);
    this.base += position;
    this.position = 0;
    this.end = available;
    return this.bytes.subarray(available, available + length);
  }
}
