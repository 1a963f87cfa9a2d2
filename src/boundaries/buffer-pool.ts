// Node cuts small Buffers from a pool, which lives as long as any of them does. A cache entry claims the range
// of the pool since the last Buffer that claimed one, so that each pool counts once, whatever else was cut from it.

/** Node allocates this much more than `Buffer.poolSize`, to align the pool. */
const POOL_PADDING_BYTES = 64;
const MAX_TRACKED_POOLS = 4096;

export interface PooledView {
  /** Distinguishes the pool from all other live ones. */
  readonly poolId: number;
  readonly poolBytes: number;
  readonly byteOffset: number;
  readonly byteLength: number;
}

/** By `poolId`, oldest first: the offset up to which the pool has been claimed. */
const claimedOffsets: Map<number, number> = new Map();
let newestPoolId = -1;

export function isPooled(byteLength: number, poolBytes: number): boolean {
  const poolSize = globalThis.Buffer?.poolSize ?? 0;
  return byteLength < poolSize / 2 && poolBytes >= poolSize && poolBytes <= poolSize + POOL_PADDING_BYTES;
}

/** Returns the bytes of the pool that count under the view. */
export function claimPoolBytes({ poolId, poolBytes, byteOffset, byteLength }: PooledView): number {
  let bytes = 0;
  if (!claimedOffsets.has(poolId)) {
    // The rest of the previous pool.
    bytes = Math.max(0, poolBytes - (claimedOffsets.get(newestPoolId) ?? poolBytes));
    if (bytes > 0) claimedOffsets.set(newestPoolId, poolBytes);
    if (claimedOffsets.size >= MAX_TRACKED_POOLS) claimedOffsets.delete(claimedOffsets.keys().next().value as number);
    newestPoolId = poolId;
  }
  const claimedOffset = claimedOffsets.get(poolId) ?? 0;
  claimedOffsets.set(poolId, Math.max(claimedOffset, byteOffset + byteLength));
  return bytes + Math.max(byteLength, byteOffset + byteLength - claimedOffset);
}
