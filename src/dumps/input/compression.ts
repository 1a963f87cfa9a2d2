/** Typical ratio of a heap dump's decompressed size to its compressed size. */
export const TYPICAL_COMPRESSION_RATIO = 6;
/** The bytes that `detectCompression` needs. */
export const MAGIC_NUMBER_BYTES = 4;

export type Compression = "gzip" | "zstd" | "deflate";

const GZIP_MAGIC = 0x8b1f;
const ZSTD_MAGIC = 0xfd2fb528;
/** `pzstd` starts its output with a skippable frame, whose low four bits vary (RFC 8878, section 3.1.2). */
const ZSTD_SKIPPABLE_MAGIC = 0x184d2a50;
/** Accepts the output of `zstd --long=31`; the library's default limit is 2^27 bytes. */
export const MAX_ZSTD_WINDOW_LOG = 31;

/** Identifies the compression format from the first bytes of a file. */
export function detectCompression(head: Uint8Array): Compression | undefined {
  const magic = (head[0] | (head[1] << 8) | (head[2] << 16) | (head[3] << 24)) >>> 0;
  if ((magic & 0xffff) === GZIP_MAGIC) return "gzip";
  return magic === ZSTD_MAGIC || (magic & ~0xf) === ZSTD_SKIPPABLE_MAGIC ? "zstd" : undefined;
}

/** Whether `error` is zlib's report of invalid input. A truncated stream of any format has the code `Z_BUF_ERROR`. */
export function isDecompressionError(error: unknown): error is NodeJS.ErrnoException {
  return Error.isError(error) && /^Z(STD)?_/.test((error as NodeJS.ErrnoException).code ?? "");
}

/**
 * Decompresses a zlib stream, or one or more gzip members or zstd frames.
 * @param compressed Each chunk must stay valid after the next one is read.
 * @param onCompressedBytes Receives the number of input bytes consumed so far.
 */
export async function* decompress(
  compression: Compression,
  compressed: AsyncIterable<Uint8Array>,
  chunkSize: number,
  onCompressedBytes?: (byteCount: number) => void,
): AsyncGenerator<Buffer> {
  // Loaded lazily, to keep them out of the start-up time for uncompressed files.
  const { pipeline } = process.getBuiltinModule("node:stream");
  const zlib = process.getBuiltinModule("node:zlib");
  const stream =
    compression === "zstd"
      ? zlib.createZstdDecompress({ chunkSize, params: { [zlib.constants.ZSTD_d_windowLogMax]: MAX_ZSTD_WINDOW_LOG } })
      : zlib.createUnzip({ chunkSize });
  // The loop rethrows an error of either stage, so the callback is empty.
  for await (const chunk of pipeline(compressed, stream, () => {})) {
    onCompressedBytes?.(stream.bytesWritten);
    yield chunk;
  }
}
