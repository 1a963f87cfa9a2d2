import {
  type Compression,
  decompress,
  detectCompression,
  isDecompressionError,
} from "../../../dumps/input/compression.js";

export const CHUNK_BYTES: number = 2 ** 18;
const LENGTH_BYTES = 4;
/** Exceeds any real block, and is less than the magic number of an LZ4 frame or a Snappy stream. */
const MAX_BLOCK_BYTES = 2 ** 26;

type Chunks = AsyncIterable<Buffer>;

/** Returns undefined for uncompressed input. Like Hadoop, it selects a codec without a magic number by extension. */
export function selectDecompressor(name: string, head: Uint8Array): ((chunks: Chunks) => Chunks) | undefined {
  const compression = detectCompression(head) ?? (name.endsWith(".deflate") && "deflate");
  if (compression) return (chunks) => decompressStream(compression, chunks);
  if (name.endsWith(".snappy") || name.endsWith(".lz4")) return (chunks) => decodeBlocks(chunks, name.endsWith(".lz4"));
  return undefined;
}

async function* decompressStream(compression: Compression, chunks: Chunks): Chunks {
  try {
    yield* decompress(compression, chunks, CHUNK_BYTES);
  } catch (error) {
    throw isDecompressionError(error) ? new Error(`corrupt ${compression} stream (${error.message})`) : error;
  }
}

/** Hadoop's BlockCompressorStream: a block's decompressed length, then each segment's compressed length and data. */
async function* decodeBlocks(chunks: Chunks, isLz4: boolean): Chunks {
  const { decompressLz4Raw, decompressSnappy } = await import("hyparquet-compressors");
  const invalid = new Error(`is not in Hadoop's ${isLz4 ? "LZ4" : "Snappy"} block format, or is truncated`);
  let pending: Buffer = Buffer.alloc(0);
  let remainingBytes = 0;
  for await (const chunk of chunks) {
    pending = Buffer.concat([pending, chunk]);
    while (pending.length >= LENGTH_BYTES) {
      const length = pending.readUint32BE();
      if (length > MAX_BLOCK_BYTES) throw invalid;
      if (remainingBytes === 0) {
        remainingBytes = length;
        pending = pending.subarray(LENGTH_BYTES);
        continue;
      }
      if (pending.length < LENGTH_BYTES + length) break;
      const segment = pending.subarray(LENGTH_BYTES, LENGTH_BYTES + length);
      pending = pending.subarray(LENGTH_BYTES + length);
      const output = isLz4 ? decompressLz4Raw(segment, remainingBytes) : decompressSnappy(segment, readVarint(segment));
      // An LZ4 segment does not record its decompressed length, but text contains no zero byte.
      const outputLength = isLz4 && output.at(-1) === 0 ? output.indexOf(0) : output.length;
      remainingBytes -= outputLength;
      yield Buffer.from(output.subarray(0, outputLength));
    }
  }
  if (pending.length > 0 || remainingBytes !== 0) throw invalid;
}

/** A Snappy segment starts with its decompressed length. */
function readVarint(bytes: Uint8Array): number {
  const end = bytes.findIndex((byte) => byte < 0x80) + 1;
  return bytes.subarray(0, end).reduceRight((value, byte) => value * 0x80 + (byte & 0x7f), 0);
}
