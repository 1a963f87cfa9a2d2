import type { Settings } from "../measurement/measurer.js";
import { isObject } from "../read/slots.js";
import { createArgumentError } from "../validation/arguments.js";
import { BackingStoreTracker } from "./backing-store-tracker.js";
import { countValue } from "./measurers.js";
import { parseOptions, type WalkOptions } from "./options.js";

export type TrackerOptions = Omit<WalkOptions, "limit">;

const TRACKER_OPTIONS: readonly string[] = ["layout", "exclude", "plain"];
/** The collection is measured again when about this fraction of the collection has changed. */
const CHANGED_FRACTION = 0.08;
/** A value has at most one item per this many bytes. */
const MIN_ITEM_BYTES = 64;
/** The slots that walks may read for each update, beyond their share for what it added or removed. */
const WORK_PER_UPDATE = 1024;

/** The result of one measurement. */
interface TrackerSample {
  /** Without the array's, Map's or Set's own table. */
  readonly bytes: number;
  /** 0 for any other value. */
  readonly length: number;
  readonly work: number;
}

/**
 * The size of a collection that keeps changing, at a constant cost for each update on average. It walks the
 * collection whenever a fixed share of it has changed, and extrapolates in between: by the length where that
 * explained the last change, and else, as when the groups in a Map grow, by the number of updates.
 */
export class SizeTracker {
  private readonly settings: Settings;
  private readonly backingStore: BackingStoreTracker;
  private lastSample: TrackerSample = { bytes: 0, length: 0, work: 0 };
  /** Since the last walk. */
  private updates = 0;
  private updatesBetweenWalks = 1;
  private followsLength = false;
  /** The bytes for each update between the last two walks, and the part of that which the walk before confirms. */
  private trend = 0;
  private bytesPerUpdate = 0;
  private itemBytes: number = MIN_ITEM_BYTES;

  constructor(
    private readonly collection: object,
    options?: TrackerOptions,
  ) {
    if (!isObject(collection)) throw createArgumentError("collection", "an object", collection);
    this.settings = parseOptions(options, TRACKER_OPTIONS);
    this.backingStore = new BackingStoreTracker(collection, this.settings);
    this.reset();
  }

  /** The size now. */
  get bytes(): number {
    const length = this.backingStore.getLength();
    if (this.hasJumped(length)) this.resample();
    const { lastSample, updates, bytesPerUpdate } = this;
    const content = this.followsLength
      ? (lastSample.bytes * length) / lastSample.length
      : lastSample.bytes + updates * bytesPerUpdate;
    return this.backingStore.computeBytes() + Math.max(0, Math.round(content));
  }

  /** Call it after each insertion, removal or replacement, or once with the number of them. */
  afterUpdate(updates = 1): void {
    if (!Number.isInteger(updates) || updates < 0)
      throw createArgumentError("updates", "a non-negative integer", updates);
    this.updates += updates;
    this.backingStore.addUpdates(updates);
    if (this.updates >= this.updatesBetweenWalks) this.resample();
  }

  /** Walks the collection now. Call it after a large change that leaves its length unchanged. */
  reset(): void {
    this.lastSample = this.takeSample();
    this.updates = this.trend = this.bytesPerUpdate = 0;
    this.followsLength = CHANGED_FRACTION * this.lastSample.length >= 1;
    this.updatesBetweenWalks = Math.max(1, CHANGED_FRACTION * this.lastSample.length);
  }

  /** A jump in length, as after `clear()`, is a change whether or not it was reported. */
  private hasJumped(length: number): boolean {
    const lengthChange = length - this.lastSample.length;
    const isSignificant = Math.abs(lengthChange) > CHANGED_FRACTION * this.lastSample.length;
    return lengthChange >= this.updatesBetweenWalks || (isSignificant && (lengthChange < 0 || this.followsLength));
  }

  private resample(): void {
    const { lastSample: previous, trend: previousTrend } = this;
    const current = this.takeSample();
    const updates = Math.max(this.updates, Math.abs(current.length - previous.length));
    const change = current.bytes - previous.bytes;
    const unexplained = current.bytes - (previous.bytes * current.length) / previous.length;
    this.followsLength = CHANGED_FRACTION * current.length >= 1 && Math.abs(unexplained) <= Math.abs(change) / 2;
    const trend = change / updates;
    // Two consecutive trends must agree, so that neither one outlier nor a series of replacements is extrapolated.
    const confirmedTrend = trend * previousTrend > 0 ? Math.min(Math.abs(trend), Math.abs(previousTrend)) : 0;
    this.trend = trend;
    this.bytesPerUpdate = Math.sign(trend) * confirmedTrend;
    // It falls gradually, because removals that offset insertions hide the size of an item.
    if (confirmedTrend > this.itemBytes / 4)
      this.itemBytes = Math.max(MIN_ITEM_BYTES, confirmedTrend, 0.75 * this.itemBytes);

    // A trend can reverse, which doubles its error.
    const accurateInterval =
      CHANGED_FRACTION *
      (this.followsLength ? current.length : current.bytes / Math.max(this.itemBytes, Math.abs(trend)) / 2);
    const affordableInterval =
      current.work / (WORK_PER_UPDATE + Math.abs(current.work - previous.work) / updates / (CHANGED_FRACTION / 2));
    // The interval at most doubles, because a trend from few updates is unreliable.
    const maxInterval = Math.max(2 * updates, this.followsLength ? accurateInterval : 0);
    this.updatesBetweenWalks = Math.max(1, Math.min(maxInterval, Math.max(accurateInterval, affordableInterval)));
    this.lastSample = current;
    this.updates = 0;
  }

  private takeSample(): TrackerSample {
    const { backingStore } = this;
    const { bytes, work } = countValue(this.collection, undefined, this.settings);
    return { bytes: bytes - backingStore.computeBytes(true), length: backingStore.getLength(), work };
  }
}
