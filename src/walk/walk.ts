import { claimPoolBytes, isPooled } from "../boundaries/buffer-pool.js";
import { LargeSet } from "../collections/large-set.js";
import { getBufferLength, getTypedArrayOffset } from "../host/intrinsics.js";
import type { Sizer } from "../layouts/layout.js";
import { OMITTED, SlotSizes } from "../layouts/slot-sizes.js";
import type { Settings, Totals } from "../measurement/measurer.js";
import { getSlotsPerMember, hasMembers, MEMBER_BATCH_SIZE, MemberCursor } from "../read/members.js";
import type { ObjectDescriptor } from "../read/object-descriptor.js";
import { ObjectReader } from "../read/object-reader.js";
import { formatFieldSegment, formatMemberSegment } from "../read/path-segments.js";
import { isObject, SlotList } from "../read/slots.js";
import { addErrorPath } from "./error-path.js";
import { TokenPool } from "./token-pool.js";
import type { WalkRecorder } from "./walk-recorder.js";

/** A collection with members left. The walk returns to it when the work list is back at `depth`. */
export interface OpenCollection {
  readonly cursor: MemberCursor;
  readonly depth: number;
  /** Its node, if there is a recorder. */
  readonly ordinal: number;
  /** For the sizer. */
  readonly sizerState: unknown;
}

/** The work of an object apart from its slots, in slots. */
const WORK_PER_OBJECT = 4;
const WORK_PER_STEP = 256;

const poolIds: WeakMap<object, number> = new WeakMap();
let poolCount = 0;

/** The model walker: it reads a value by reflection, depth first and each object once, and has a layout size it. */
export class Walk {
  bytes = 0;
  objectCount = 0;
  /** The slots read so far. */
  work = 0;
  /** A longer collection is moved to `postponedCollections`. */
  maxCollectionSlots: number = Number.POSITIVE_INFINITY;
  readonly sizer: Sizer;
  private root: unknown = undefined;
  protected reader!: ObjectReader;
  protected recorder: WalkRecorder | undefined = undefined;
  protected visited!: LargeSet;
  /** The work list: objects, and the recorder's number for the reference to each. */
  protected readonly pendingObjects: object[] = [];
  protected readonly pendingEdges: number[] = [];
  protected readonly openCollections: OpenCollection[] = [];
  protected readonly postponedCollections: OpenCollection[] = [];
  private readonly batch: SlotList = new SlotList();
  private readonly slotSizes: SlotSizes = new SlotSizes();

  /** @param pool Its tokens are shared by all the values that the walk is started on. */
  constructor(
    private readonly settings: Settings,
    pool: TokenPool = new TokenPool(),
  ) {
    this.sizer = settings.layout.createSizer(pool);
  }

  start(value: unknown, recorder?: WalkRecorder): this {
    const { layout, isPlain } = this.settings;
    this.root = value;
    this.recorder = recorder;
    this.visited = new LargeSet();
    this.reader = new ObjectReader(value, {
      isDataOnly: isPlain || layout.isDataOnly,
      isCopy: !layout.hasHiddenState,
      isCounted: (object) => this.visited.has(object),
    });
    this.bytes = this.objectCount = this.work = 0;
    return this.addRoot(value);
  }

  /** Adds a cache entry's key, so that what it shares with the value counts once. */
  addKey(key: unknown): this {
    return key === undefined ? this : this.addRoot(key);
  }

  private addRoot(value: unknown): this {
    let bytes: number;
    try {
      bytes = this.sizer.measureRoot(value);
    } catch (error) {
      throw addErrorPath(error, value, undefined, () => "");
    }
    this.bytes += bytes;
    this.addPending(value, this.recorder?.addRoot(value, bytes));
    return this;
  }

  /** Reads about `work` more slots. Returns true if the walk is complete. */
  advance(work: number): boolean {
    const { pendingObjects, openCollections } = this;
    const endWork = this.work + work;
    while (!this.isOverLimit) {
      if (this.work >= endWork) return false;
      const collection = openCollections.at(-1);
      if (collection?.depth === pendingObjects.length) {
        this.readMembers(collection, MEMBER_BATCH_SIZE);
        if (collection.cursor.index === collection.cursor.descriptor.length) openCollections.pop();
      } else if (pendingObjects.length > 0) {
        const object = pendingObjects.pop() as object;
        const edge = this.pendingEdges.pop() as number;
        this.work++;
        if (this.visited.add(object)) this.visit(object, edge);
        else this.recorder?.addRepeat(edge, object);
      } else break;
    }
    return true;
  }

  /** Walks to the end, and returns the totals. */
  finish(): Totals {
    this.advance(Number.POSITIVE_INFINITY);
    this.sizer.reset?.();
    return { bytes: this.bytes, objectCount: this.objectCount, work: this.work };
  }

  get isOverLimit(): boolean {
    return this.bytes > this.settings.limit;
  }

  step(): boolean {
    return this.advance(WORK_PER_STEP);
  }

  private addPending(value: unknown, edge = 0): void {
    if (!isObject(value)) return;
    this.pendingObjects.push(value);
    this.pendingEdges.push(edge);
  }

  protected visit(object: object, edge: number): void {
    const { reader, recorder } = this;
    if (this.settings.isExcluded?.(object)) return;
    const status = reader.read(object);
    if (status === "read") this.addObject(edge);
    else if (status === "declared" || reader.unseen !== undefined) {
      this.bytes += reader.declaredBytes;
      recorder?.addObject(edge, reader, undefined, reader.declaredBytes);
    }
  }

  private addObject(edge: number): void {
    const { reader, recorder, sizer, slotSizes } = this;
    const { descriptor, fields, accessors } = reader;
    let sizerState: unknown;
    slotSizes.followsInner = true;
    try {
      sizerState = sizer.measureObject(descriptor, fields, slotSizes);
    } catch (error) {
      throw addErrorPath(error, this.root, descriptor.object, (slot) => formatFieldSegment(fields.keys[slot]));
    }
    if (this.settings.isCacheEntry) this.addPooledViewBytes(descriptor);
    this.objectCount++;
    this.work += WORK_PER_OBJECT + fields.count;
    this.bytes += slotSizes.shallowBytes;
    const ordinal = recorder?.addObject(edge, reader, sizer.getTypeName?.(sizerState), slotSizes.shallowBytes) ?? 0;
    for (let slot = this.settings.layout.hasHiddenState ? accessors.count : 0; slot-- > 0;) {
      this.addField(ordinal, accessors.keys[slot], accessors.values[slot], 0);
    }
    if (slotSizes.followsInner && isObject(descriptor.inner)) this.addField(ordinal, "buffer", descriptor.inner, 0);
    // Backwards, so that the work list returns the objects in the order in which they were allocated.
    for (let slot = fields.count; slot-- > 0;) {
      const bytes = slotSizes.slotBytes[slot];
      if (bytes !== OMITTED) this.addField(ordinal, fields.keys[slot], fields.values[slot], bytes);
    }
    if (!hasMembers(descriptor)) return;
    const isShort = descriptor.length <= MEMBER_BATCH_SIZE;
    const cursor = new MemberCursor(isShort ? descriptor : descriptor.clone());
    const collection = { cursor, depth: this.pendingObjects.length, ordinal, sizerState };
    if (isShort) this.readMembers(collection, MEMBER_BATCH_SIZE);
    else
      (descriptor.length > this.maxCollectionSlots ? this.postponedCollections : this.openCollections).push(collection);
  }

  private addField(ordinal: number, key: PropertyKey, value: unknown, bytes: number): void {
    this.bytes += bytes;
    this.addPending(value, this.recorder?.addField(ordinal, key, value, bytes));
  }

  protected readMembers({ cursor, ordinal, sizerState }: OpenCollection, maxCount: number): void {
    const { batch, slotSizes, recorder } = this;
    const { descriptor, index } = cursor;
    const width = getSlotsPerMember(descriptor);
    cursor.read(batch, maxCount);
    try {
      this.sizer.measureMembers(descriptor, sizerState, batch, slotSizes);
    } catch (error) {
      throw addErrorPath(error, this.root, descriptor.object, (slot) =>
        formatMemberSegment(
          descriptor.kind,
          index + Math.floor(slot / width),
          slot % width === 1,
          batch.values[slot - 1],
        ),
      );
    }
    this.work += 1 + batch.count;
    this.bytes += slotSizes.shallowBytes;
    recorder?.addBytes(ordinal, slotSizes.shallowBytes);
    for (let slot = batch.count; slot-- > 0;) {
      const bytes = slotSizes.slotBytes[slot];
      if (bytes === OMITTED) continue;
      this.bytes += bytes;
      this.addPending(batch.values[slot], recorder?.addMember(ordinal, descriptor, batch, slot, index, bytes));
    }
  }

  private addPooledViewBytes({ object, kind, metadata, length, inner }: ObjectDescriptor): void {
    const poolBytes =
      kind === "typedArray" && metadata.name === "Buffer" && inner instanceof ArrayBuffer ? getBufferLength(inner) : 0;
    if (!isPooled(length, poolBytes)) return;
    const poolId = poolIds.getOrInsertComputed(inner as object, () => ++poolCount);
    this.slotSizes.shallowBytes += claimPoolBytes({
      poolId,
      poolBytes,
      byteOffset: getTypedArrayOffset(object),
      byteLength: length,
    });
    this.slotSizes.followsInner = false;
  }
}
