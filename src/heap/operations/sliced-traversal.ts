import { host } from "#host";
import type { SlicedMeasurement } from "../../measurement/measurer.js";
import { type Collections, type HeapReader, watchCollections } from "../reader.js";
import type { Traversal } from "../traversal/traversal.js";
import type { Measurement } from "./measurement.js";

const WORK_BETWEEN_CLOCK_READS: number = 2 ** 16;
const MAX_RESTARTS = 32;
const MAX_LOAD_ATTEMPTS = 32;

/**
 * A traversal that pauses. A scavenge during a pause moves only young objects, which are then found again. A full
 * collection during a pause, or any collection during a slice, makes it start again.
 */
export class SlicedTraversal implements SlicedMeasurement {
  bytes = 0;
  objectCount = 0;
  restartCount = 0;
  private readonly traversal: Traversal;
  private isStarted = false;
  private stopWatching: () => Collections = watchCollections();
  /** That of the roots at the last slice. */
  private epoch = -1;

  constructor(
    private readonly reader: HeapReader,
    private readonly measurement: Measurement,
  ) {
    this.traversal = reader.acquire();
  }

  runSlice(deadlineMs: number): boolean | undefined {
    const { reader, traversal, measurement } = this;
    if (!measurement.findReferences(deadlineMs)) return false;
    let isDone = false;
    try {
      const collections = this.loadRoots();
      if (collections === undefined) return undefined;
      if (this.isStarted && collections.hasFullCollection) this.discard();
      if (this.isStarted) traversal.resume(collections.scavengeCount > 0);
      else traversal.start(measurement.getOptions({ pauses: true }));
      this.isStarted = true;
      do isDone = traversal.advance(WORK_BETWEEN_CLOCK_READS);
      while (!isDone && host.now() < deadlineMs);
      traversal.marker.closePage();
    } catch (error) {
      if (!reader.roots.hasCollected()) throw error;
    } finally {
      reader.unload();
    }
    if (reader.roots.hasCollected()) {
      this.discard();
      return this.restartCount > MAX_RESTARTS ? undefined : false;
    }
    if (isDone && measurement.needsReferences(traversal.undeclaredCount)) this.isStarted = isDone = false;
    // Progress does not go back when the traversal does.
    this.bytes = isDone ? traversal.bytes : Math.max(this.bytes, traversal.bytes);
    this.objectCount = Math.max(this.objectCount, traversal.marker.objectCount);
    return isDone;
  }

  close(): void {
    this.stopWatching();
    this.reader.unload();
    this.reader.release(this.traversal);
  }

  private discard(): void {
    this.isStarted = false;
    this.restartCount++;
  }

  /** Returns the collections since the last slice, or undefined if they never stop. */
  private loadRoots(): Collections | undefined {
    const { reader } = this;
    let scavengeCount = 0;
    let hasFullCollection = false;
    for (let attempt = 0; attempt < MAX_LOAD_ATTEMPTS; attempt++) {
      if (!reader.load(this.measurement.getRoots())) continue;
      if (reader.roots.epoch === this.epoch) return { scavengeCount, hasFullCollection };
      // The next interval starts before this one ends, so that no collection falls between them.
      const stopPrevious = this.stopWatching;
      this.stopWatching = watchCollections();
      const collections = stopPrevious();
      scavengeCount += collections.scavengeCount;
      hasFullCollection ||= collections.hasFullCollection;
      this.epoch = reader.roots.epoch;
    }
    return undefined;
  }
}
