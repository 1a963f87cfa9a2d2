const MIN_MATCH = 4;
/** A token, and a two-byte match offset. */
const SEQUENCE_BYTES = 3;
/** A length from here on continues in extra bytes. */
const MAX_TOKEN_LENGTH = 15;
const HASH_BITS = 13;

const countLengthBytes = (length: number): number =>
  length < MAX_TOKEN_LENGTH ? 0 : 1 + Math.floor((length - MAX_TOKEN_LENGTH) / 255);

/** Returns the size of `block`, of up to 64 KiB, as LZ4's fast compressor encodes it with greedy matching. */
export function computeLz4Size(block: Uint8Array): number {
  const view = new DataView(block.buffer, block.byteOffset, block.length);
  const lastOffsets = new Uint16Array(2 ** HASH_BITS);
  let bytes = 0;
  let literalStart = 0;
  for (let offset = 1; offset + MIN_MATCH <= block.length; offset++) {
    const hash = Math.imul(view.getInt32(offset, true), 0x9e3779b1) >>> (32 - HASH_BITS);
    const match = lastOffsets[hash];
    lastOffsets[hash] = offset;
    if (view.getInt32(match) !== view.getInt32(offset)) continue;
    let length = MIN_MATCH;
    while (offset + length < block.length && block[match + length] === block[offset + length]) length++;
    const literalCount = offset - literalStart;
    bytes += SEQUENCE_BYTES + literalCount + countLengthBytes(literalCount) + countLengthBytes(length - MIN_MATCH);
    literalStart = offset + length;
    offset = literalStart - 1;
  }
  return Math.min(block.length, bytes + block.length - literalStart);
}
