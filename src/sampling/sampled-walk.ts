/**
 * Receives a reference to an object that the walk has not reached.
 * @param item Identifies the object. Not 0.
 * @param field Identifies the property among those of all classes. 0 for a member of a collection or a backing store.
 */
export type AddChild = (item: number, field: number) => void;

/** What the sampler needs from the heap reader and from the model walker. */
export interface SampledWalk {
  /** What `step` has counted so far. */
  readonly bytes: number;
  /** Whether it has stopped because `bytes` has passed the caller's limit. */
  readonly isOverLimit: boolean;
  /** Whether so little is pending that the rest of the value may be a chain. */
  readonly isNarrow: boolean;
  /** The size of the heap pages on which it has reached objects, plus what it has counted elsewhere. */
  readonly spanBytes: number;
  /** About how many slots `step` or a probe can scan in a millisecond, and how many objects `open` can read. */
  readonly slotsPerMs: number;
  readonly objectsPerMs: number;
  /** `step` postpones a collection with more slots than this. */
  maxCollectionSlots: number;
  /** Works for some tens of microseconds. True when only postponed collections are left. */
  step(): boolean;
  /**
   * Ends the steps. Returns the collections that have not been scanned to their end, and lists of the objects that were
   * reached but not visited. Only those lists pass a reached object to `addChild`.
   */
  takeCollections(): SampledCollection[];
  /** Reads one object. The result is valid until the next call. */
  open(item: number, addChild: AddChild): OpenedObject;
}

export interface OpenedObject {
  /** Its shallow size, with its primitives. */
  bytes: number;
  /** The same for objects of one kind. */
  type: number;
  /** Identifies its page, or its memory elsewhere. 0 for a page that `step` has met. */
  region: number;
  /** Its members, if they are too many for `open` to list. */
  collection: SampledCollection | undefined;
}

export interface SampledCollection {
  readonly slotCount: number;
  /** The share of all slots that `slotCount` is. The model walker has no random access to a Map, so it takes a prefix. */
  readonly coverage: number;
  readonly hasLongItems?: boolean;
  /** Lists the objects in some slots, and returns the bytes of the primitives there. */
  read(start: number, end: number, addChild: AddChild): number;
  /** A faster `read` that may leave out the objects which have not been opened. */
  probe?(start: number, end: number, addChild: AddChild): number;
}

/** @param getItems Called when the list is first read. */
export function createItemList(
  slotCount: number,
  getItems: () => Int32Array,
  hasLongItems: boolean = false,
): SampledCollection {
  let items: Int32Array | undefined;
  const read: SampledCollection["read"] = (start, end, addChild) => {
    items ??= getItems();
    for (let index = start; index < end; index++) addChild(items[index], 0);
    return 0;
  };
  return { slotCount, coverage: 1, hasLongItems, read };
}

/** A size, and the range that holds the true one. */
export interface SizeEstimate {
  readonly bytes: number;
  readonly low: number;
  readonly high: number;
}
