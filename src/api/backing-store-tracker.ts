import { getMapSize, getSetSize } from "../host/intrinsics.js";
import type { BackingStore, Settings } from "../measurement/measurer.js";
import { ObjectReader } from "../read/object-reader.js";
import type { ReflectedKind } from "../read/reflected-kind.js";
import { modelMeasurer } from "../walk/model-measurer.js";
import { selectHeapMeasurer } from "./measurers.js";

/** An array, Map or Set apart from its contents. Its backing store doubles in one step, so it cannot be extrapolated. */
export class BackingStoreTracker {
  /** Undefined for any other value. */
  private readonly kind: ReflectedKind | undefined;
  private store: BackingStore = { bytes: 0, stableUpdateCount: 0 };
  /** The length when `store` was read, and the updates since. */
  private storeLength = 0;
  private updateCount = 0;

  constructor(
    private readonly collection: object,
    private readonly settings: Settings,
  ) {
    const reader = new ObjectReader(collection, { isDataOnly: true });
    const isRead = reader.read(collection) === "read";
    const { kind, isSparse } = reader.descriptor;
    this.kind = isRead && (kind === "map" || kind === "set" || (kind === "array" && !isSparse)) ? kind : undefined;
  }

  addUpdates(count: number): void {
    this.updateCount += count;
  }

  /** 0 for any other value. */
  getLength(): number {
    const { kind, collection } = this;
    if (kind === undefined) return 0;
    if (kind === "array") return (collection as unknown[]).length;
    return kind === "map" ? getMapSize(collection) : getSetSize(collection);
  }

  /** @param isForced Whether to read the store even if no update can have replaced it. */
  computeBytes(isForced = false): number {
    const { collection, settings } = this;
    const length = this.getLength();
    const changeCount = Math.max(this.updateCount, Math.abs(length - this.storeLength));
    if (this.kind !== undefined && (isForced || changeCount > Math.max(0, this.store.stableUpdateCount))) {
      this.store =
        selectHeapMeasurer(collection, settings)?.getBackingStore(collection, settings.layout) ??
        modelMeasurer.getBackingStore(collection, settings.layout);
      this.storeLength = length;
      this.updateCount = 0;
    }
    return this.store.bytes;
  }
}
