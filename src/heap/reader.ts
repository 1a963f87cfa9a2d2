import { HeapView } from "./decoding/heap-view.js";
import { RootTable } from "./memory/root-table.js";
import type { MemorySource } from "./source/memory-source.js";
import { Traversal, type TraversalOptions } from "./traversal/traversal.js";

/** What a traversal starts from. */
export interface Roots {
  readonly value: unknown;
  readonly key?: unknown;
  readonly excluded?: readonly object[] | WeakSet<object> | undefined;
  /** The objects whose sizes are the options' `declaredSizes`. */
  readonly declared?: readonly object[] | undefined;
}

/** The garbage collections in some interval. */
export interface Collections {
  readonly scavengeCount: number;
  readonly hasFullCollection: boolean;
}

const MAX_ATTEMPTS = 32;
/** An object that survives this many scavenges is promoted. */
const SCAVENGES_TO_PROMOTE = 2;
/** A Traversal that has used more slots of its page cache holds over 1 MB, so it is not kept at rest. */
const MAX_IDLE_SLOTS = 4;

/**
 * Starts counting collections by kind, and returns the function that stops it. This is for rare occasions: a stopped
 * GCProfiler keeps its callbacks until it is collected, so thousands of them lengthen every later collection.
 */
export function watchCollections(): () => Collections {
  const profiler = new (process.getBuiltinModule("node:v8").GCProfiler)();
  profiler.start();
  return () => {
    const kinds = profiler.stop().statistics.map(({ gcType }) => gcType);
    const scavengeCount = kinds.filter((kind) => kind === "Scavenge").length;
    return {
      scavengeCount,
      hasFullCollection: kinds.some((kind) => kind !== "Scavenge" && kind !== "IncrementalMarking"),
    };
  };
}

/** Runs traversals of this thread's heap, and discards those during which objects moved. */
export class HeapReader {
  readonly roots: RootTable;
  private smallTraversal: Traversal | undefined = undefined;
  /** One whose memory has grown. It serves until the next full collection frees it. */
  private largeTraversal: WeakRef<Traversal> | undefined = undefined;

  /** Throws if the heap cannot be found through `source`. */
  constructor(readonly source: MemorySource) {
    this.roots = new RootTable(source);
  }

  /**
   * Calls `read` with a started traversal, again if a collection interfered. `read` must not run the program's code.
   * Undefined if every attempt was disturbed.
   */
  read<Result>(roots: Roots, options: TraversalOptions, read: (traversal: Traversal) => Result): Result | undefined {
    const traversal = this.acquire();
    try {
      if (this.load(roots)) {
        const result = this.attempt(traversal, options, read);
        if (!this.roots.hasCollected()) return result;
      }
      return this.retry(traversal, roots, options, read);
    } finally {
      this.unload();
      this.release(traversal);
    }
  }

  load({ value, key, excluded, declared }: Roots): boolean {
    return this.roots.load(value, key, excluded, declared);
  }

  unload(): void {
    this.roots.release();
    this.source.pause();
  }

  /** For exclusive use until `release`. */
  acquire(): Traversal {
    const traversal = this.largeTraversal?.deref() ?? this.smallTraversal ?? this.createTraversal();
    if (traversal === this.smallTraversal) this.smallTraversal = undefined;
    else this.largeTraversal = undefined;
    return traversal;
  }

  release(traversal: Traversal): void {
    if (traversal.heap.maxUsedSlotCount <= MAX_IDLE_SLOTS && !traversal.marker.marks.hasGrown) {
      this.smallTraversal = traversal;
      return;
    }
    this.largeTraversal = traversal.weakRef;
    // While one instance of each class is alive, a collection does not discard the optimized code that uses them.
    this.smallTraversal ??= this.createTraversal();
  }

  private createTraversal(): Traversal {
    return new Traversal(new HeapView(this.source, this.roots));
  }

  /** Reading moved objects can throw, as when garbage leads to too many pages. */
  private attempt<Result>(
    traversal: Traversal,
    options: TraversalOptions,
    read: (traversal: Traversal) => Result,
  ): Result | undefined {
    try {
      traversal.start(options);
      return read(traversal);
    } catch (error) {
      if (this.roots.hasCollected()) return undefined;
      throw error;
    }
  }

  /** Once the whole value has been promoted, scavenges no longer matter, so a `read` that allocates still ends. */
  private retry<Result>(
    traversal: Traversal,
    roots: Roots,
    options: TraversalOptions,
    read: (traversal: Traversal) => Result,
  ): Result | undefined {
    let scavengeCount = 1;
    for (let attempt = 1; attempt < MAX_ATTEMPTS; attempt++) {
      const isPromoted = scavengeCount >= SCAVENGES_TO_PROMOTE;
      const stopWatching = watchCollections();
      let result: Result | undefined;
      let collections: Collections;
      try {
        result = this.load(roots)
          ? this.attempt(traversal, { ...options, checksGeneration: isPromoted }, read)
          : undefined;
      } finally {
        collections = stopWatching();
      }
      const isUnmoved = isPromoted && !collections.hasFullCollection && !traversal.heap.hasCopiedYoungPage;
      if (result !== undefined && (isUnmoved || !this.roots.hasCollected())) return result;
      scavengeCount += collections.hasFullCollection ? SCAVENGES_TO_PROMOTE : collections.scavengeCount;
    }
    return undefined;
  }
}
