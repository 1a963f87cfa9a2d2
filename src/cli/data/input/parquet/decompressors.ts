import { constants, zstdDecompressSync } from "node:zlib";
import type { Compressors } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { MAX_ZSTD_WINDOW_LOG } from "../../../../dumps/input/compression.js";

/** hyparquet's zstd decoder moves its whole window, often several megabytes, for each block of each page. */
function decompressZstdPage(input: Uint8Array, outputLength: number): Uint8Array {
  // The values of a page that has only nulls may be stored without a zstd frame.
  if (outputLength === 0) return new Uint8Array(0);
  const params = { [constants.ZSTD_d_windowLogMax]: MAX_ZSTD_WINDOW_LOG };
  // Copied, because a Buffer may be a view of a pool, and its `slice` does not copy.
  return new Uint8Array(zstdDecompressSync(input, { params, maxOutputLength: outputLength }));
}

export const PAGE_DECOMPRESSORS: Compressors = { ...compressors, ZSTD: decompressZstdPage };
