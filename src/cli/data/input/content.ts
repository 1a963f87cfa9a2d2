import { createReadStream, readSync } from "node:fs";
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { formatBytes } from "../../../report/text/format-numbers.js";
import { PARQUET_SIGNATURE, type Source } from "../../source.js";
import { CHUNK_BYTES, selectDecompressor } from "./decompress.js";

/** Bounds the chunks that are kept, outside the heap, for another pass over a pipe. */
const MAX_BUFFERED_PIPE_BYTES = 256_000_000;

/** The decompressed content of a file or pipe. Each pass starts from the beginning. */
export class Content {
  /** The bytes that this pass has read from the file or pipe, and the bytes that they decompressed to. */
  sourceBytes = 0;
  contentBytes = 0;
  #pipe: AsyncIterator<Buffer> | undefined;
  /** Promises, since an abandoned pass may still be waiting for a chunk. */
  readonly #bufferedChunks: Promise<Buffer | undefined>[] = [];
  #passCount = 0;
  #pipeBytes = 0;
  #hasDiscarded = false;
  #buffersPipe = true;

  constructor(readonly source: Pick<Source, "name" | "fd" | "diskBytes">) {}

  /** Declares that the next pass is the last, so that a pipe need not be buffered for another. */
  disableBuffering(): void {
    this.#buffersPipe = false;
    this.#passCount++;
  }

  async *readBytes(): AsyncGenerator<Buffer> {
    const { name, fd, diskBytes } = this.source;
    const rest: AsyncIterableIterator<Buffer> = diskBytes === undefined ? this.#readPipe() : readFile(fd, diskBytes);
    this.sourceBytes = this.contentBytes = 0;
    const first = await rest.next();
    if (first.done) return;
    const chunks = this.#countSourceBytes(first.value, rest);
    for await (const chunk of selectDecompressor(name, first.value)?.(chunks) ?? chunks) {
      this.contentBytes += chunk.length;
      yield chunk;
    }
  }

  /** Decoding is strict, because a replacement character would double the size of the string that contains it. */
  async *readText(): AsyncGenerator<string> {
    let decoder: InstanceType<typeof TextDecoder> | undefined;
    const decode = (chunk?: Buffer): string => {
      try {
        return decoder?.decode(chunk, { stream: chunk !== undefined }) ?? "";
      } catch {
        throw new Error(`is not ${decoder?.encoding.toUpperCase()} text; if it is JSON or CSV, save it as UTF-8`);
      }
    };
    for await (const chunk of this.readBytes()) {
      if (!decoder && chunk.toString("latin1", 0, PARQUET_SIGNATURE.length) === PARQUET_SIGNATURE)
        throw new Error(
          "is Parquet, which must be named as a file, not compressed as a whole, and not mixed with text",
        );
      decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? "utf-8", { fatal: true });
      yield decode(chunk);
    }
    yield decode();
  }

  async *#countSourceBytes(first: Buffer, rest: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    this.sourceBytes = first.length;
    yield first;
    for await (const chunk of rest) {
      this.sourceBytes += chunk.length;
      yield chunk;
    }
  }

  /** Standard input may be a non-blocking pipe, which only its own stream can wait for. */
  async *#readPipe(): AsyncGenerator<Buffer> {
    if (this.#hasDiscarded) {
      const limit = formatBytes(MAX_BUFFERED_PIPE_BYTES);
      throw new Error(`a column changes its type late, and a pipe over ${limit} cannot be read again; name a file`);
    }
    // Decompression reads ahead, so an abandoned pass could consume the chunks of the next.
    const pass = ++this.#passCount;
    for (let index = 0; pass === this.#passCount; index++) {
      const chunk = await (this.#bufferedChunks[index] ?? this.#readPipeChunk());
      if (chunk === undefined) return;
      yield chunk;
    }
  }

  #readPipeChunk(): Promise<Buffer | undefined> {
    const { fd } = this.source;
    this.#pipe ??= (fd === 0 ? process.stdin : createReadStream("", { fd }))[Symbol.asyncIterator]();
    const chunk = this.#pipe.next().then(({ value }) => {
      this.#pipeBytes += value?.length ?? 0;
      return value;
    });
    this.#hasDiscarded ||= !this.#buffersPipe || this.#pipeBytes > MAX_BUFFERED_PIPE_BYTES;
    if (!this.#hasDiscarded) this.#bufferedChunks.push(chunk);
    return chunk;
  }
}

/** Synchronous, since a stream's hand-off between threads costs more than reading a cached file. */
async function* readFile(fd: number, diskBytes: number): AsyncGenerator<Buffer> {
  for (let position = 0; position < diskBytes;) {
    const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, diskBytes - position));
    const length = readSync(fd, chunk, 0, chunk.length, position);
    if (length === 0) return;
    position += length;
    yield chunk.subarray(0, length);
  }
}
