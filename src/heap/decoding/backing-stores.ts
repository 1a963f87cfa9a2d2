import { isPooled, type PooledView } from "../../boundaries/buffer-pool.js";
import { V8 } from "../constants/index.js";
import type { Ref } from "../memory/page-table.js";
import { Root } from "../memory/root-table.js";
import type { HeapView } from "./heap-view.js";

const { JSArrayBuffer, JSArrayBufferView, BackingStore } = V8;
/** V8's limit on an ArrayBuffer. A greater length is garbage. */
const MAX_BYTE_LENGTH: number = Number.MAX_SAFE_INTEGER;

/** Sizes the memory outside the heap that buffers own. Several objects can share one store, which counts once. */
export class BackingStores {
  /** For a cache entry, the small Buffers that were cut from Node's pool, which does not count. Otherwise undefined. */
  pooledViews: PooledView[] | undefined = undefined;
  /** The object that each shareable store counts under, by the store's address. */
  private readonly owners: Map<number, Ref> = new Map();

  constructor(private readonly heap: HeapView) {}

  clear(): void {
    if (this.owners.size > 0) this.owners.clear();
  }

  /** Forgets the owners that a scavenge has moved. */
  forgetOwners(hasMoved: (owner: Ref) => boolean): void {
    for (const [address, owner] of this.owners) if (hasMoved(owner)) this.owners.delete(address);
  }

  claimArrayBuffer(buffer: Ref): number {
    const { heap } = this;
    const flags = heap.readInt(buffer, JSArrayBuffer.bitField);
    const byteLength = heap.readRaw(buffer, JSArrayBuffer.byteLength);
    // Only the buffers of shared memory and of WebAssembly, which cannot be detached, can share their store.
    if (flags & JSArrayBuffer.isDetachableMask) return byteLength <= MAX_BYTE_LENGTH ? byteLength : 0;
    // The length of a growable SharedArrayBuffer is in its store alone.
    const isGrowable = flags & JSArrayBuffer.isSharedMask && flags & JSArrayBuffer.isResizableMask;
    if (isGrowable) return this.claimStore(heap.readNative(heap.readRaw(buffer, JSArrayBuffer.extension)), buffer);
    return this.claim(heap.readRaw(buffer, JSArrayBuffer.backingStore), byteLength, buffer);
  }

  claimWasmMemory(memory: Ref): number {
    const { heap } = this;
    const destructor = heap.readRaw(
      heap.readRef(memory, V8.WasmMemoryObject.managedBackingStore),
      V8.Foreign.foreignAddress,
    );
    return this.claimStore(heap.readNative(heap.readNative(destructor + V8.ManagedPtrDestructor.sharedPtr)), memory);
  }

  /** Adds `view` to `pooledViews` if it belongs there. */
  claimPooledView(view: Ref): boolean {
    const { heap, pooledViews } = this;
    if (pooledViews === undefined || heap.getPrototype(view) !== heap.getRoot(Root.bufferPrototype)) return false;
    const pool = heap.readRef(view, JSArrayBufferView.buffer);
    const poolBytes = heap.readRaw(pool, JSArrayBuffer.byteLength);
    const byteLength = heap.readRaw(view, JSArrayBufferView.byteLength);
    if (!isPooled(byteLength, poolBytes)) return false;
    // A freed pool's address is soon reused, but hardly ever together with that of its extension.
    const poolId = heap.readRaw(pool, JSArrayBuffer.backingStore) + 16 * heap.readRaw(pool, JSArrayBuffer.extension);
    pooledViews.push({ poolId, poolBytes, byteLength, byteOffset: heap.readRaw(view, JSArrayBufferView.byteOffset) });
    return true;
  }

  private claimStore(store: number, owner: Ref): number {
    const { heap } = this;
    return this.claim(
      heap.readNative(store + BackingStore.bufferStart),
      heap.readNative(store + BackingStore.byteLength),
      owner,
    );
  }

  private claim(address: number, byteLength: number, owner: Ref): number {
    if (byteLength === 0 || byteLength > MAX_BYTE_LENGTH) return 0;
    return this.owners.getOrInsert(address, owner) === owner ? byteLength : 0;
  }
}
