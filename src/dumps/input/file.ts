import { closeSync, createReadStream, fstatSync, openSync, readSync } from "node:fs";
import type { Checkpoint } from "../../graph/task.js";
import {
  type Compression,
  decompress,
  detectCompression,
  isDecompressionError,
  MAGIC_NUMBER_BYTES,
  TYPICAL_COMPRESSION_RATIO,
} from "./compression.js";
import { HeapDumpError, TruncationError } from "./dump-error.js";
import { type ChunkReader, createChunkReader, StreamWindow } from "./stream-window.js";

interface ReadOptions {
  readonly chunkBytes?: number;
  readonly checkpoint?: Checkpoint;
  readonly phase?: string;
  /** The file is treated as if it ended here. */
  readonly endOffset?: number;
}

const CHUNK_BYTES: number = 2 ** 20;

/**
 * Calls `read` with the file's contents, decompressed if necessary.
 * @param file A path, or the descriptor of an uncompressed file, which then stays open.
 */
export async function withFile<Result>(
  file: string | URL | number,
  read: (input: StreamWindow) => Promise<Result>,
  { chunkBytes = CHUNK_BYTES, checkpoint, phase = "reading", endOffset = Number.POSITIVE_INFINITY }: ReadOptions = {},
): Promise<Result> {
  using cleanup = new DisposableStack();
  const fd = typeof file === "number" ? file : cleanup.adopt(openSync(file, "r"), closeSync);
  const size = Math.min(fstatSync(fd).size, endOffset);
  const magic = Buffer.alloc(MAGIC_NUMBER_BYTES);
  readSync(fd, magic, { position: 0 });
  const compression = detectCompression(magic);
  const reportProgress = async (done: number): Promise<void> => checkpoint?.(phase, done, size);
  if (!compression || size === 0) {
    // A synchronous read blocks for less time than the parsing of its chunk, and the kernel reads ahead.
    const readChunk: ChunkReader = async (reserve, position) => {
      if (position >= size) return 0;
      const length = readSync(fd, reserve(Math.min(chunkBytes, size - position)), { position });
      await reportProgress(position + length);
      return length;
    };
    return await read(new StreamWindow(readChunk, size, true));
  }
  const compressed = createReadStream(file as string | URL, { end: size - 1, highWaterMark: chunkBytes });
  await using chunks = decompressDump(compression, compressed, chunkBytes, reportProgress);
  return await read(new StreamWindow(createChunkReader(chunks), size * TYPICAL_COMPRESSION_RATIO));
}

async function* decompressDump(
  compression: Compression,
  compressed: AsyncIterable<Uint8Array>,
  chunkSize: number,
  reportProgress: (done: number) => Promise<void>,
): AsyncGenerator<Buffer> {
  let offset = 0;
  let compressedOffset = 0;
  try {
    for await (const chunk of decompress(compression, compressed, chunkSize, (done) => (compressedOffset = done))) {
      offset += chunk.length;
      await reportProgress(compressedOffset);
      yield chunk;
    }
  } catch (error) {
    if (!isDecompressionError(error)) throw error;
    if (error.code === "Z_BUF_ERROR") throw new TruncationError(`the ${compression} stream ends`, offset);
    throw new HeapDumpError(`corrupt ${compression} stream (${error.message})`, offset);
  }
}
