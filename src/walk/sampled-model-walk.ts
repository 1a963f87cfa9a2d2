import { computeStringHash } from "../collections/string-hash.js";
import { MEMBER_BATCH_SIZE } from "../read/members.js";
import {
  type AddChild,
  createItemList,
  type OpenedObject,
  type SampledCollection,
  type SampledWalk,
} from "../sampling/sampled-walk.js";
import { type OpenCollection, Walk } from "./walk.js";

/** With fewer pending objects, the rest of a value may be a chain. */
const MIN_BRANCH_COUNT = 8;
/** Skipping a member of a Map takes this fraction of the time of visiting it. */
const PREFETCH_COST = 0.1;
const MAX_NESTED_PREFETCH = 1024;

/** Adapts the model walker to the sampler's interface. An item is an index in `objects`. */
export class SampledModelWalk extends Walk implements SampledWalk {
  readonly slotsPerMs: number = 2000;
  readonly objectsPerMs: number = 300;
  readonly spanBytes: number = Number.POSITIVE_INFINITY;
  private readonly items: Map<object, number> = new Map();
  private readonly objects: object[] = [this];
  /** By item: the recorder's number for the first reference to it. */
  private readonly edges: number[] = [0];

  get isNarrow(): boolean {
    return this.pendingObjects.length < MIN_BRANCH_COUNT && this.openCollections.length === 0;
  }

  takeCollections(): SampledCollection[] {
    const collections = [...this.openCollections.splice(0), ...this.postponedCollections.splice(0)];
    const maxCount = Math.ceil(this.maxCollectionSlots / PREFETCH_COST / collections.length);
    this.maxCollectionSlots = MEMBER_BATCH_SIZE;
    if (this.recorder) this.recorder.exactNodeCount = this.recorder.builder.count;
    const items = new Set<number>();
    this.drainPending(0, (item) => items.add(item));
    for (const item of items) this.visited.add(this.objects[item]);
    return [
      createItemList(items.size, () => Int32Array.from(items)),
      ...collections.map((each) => this.createCollection(each, maxCount)),
    ];
  }

  open(item: number, addChild: AddChild): OpenedObject {
    const { descriptor, fields } = this.reader;
    const startBytes = this.bytes;
    this.visit(this.objects[item], this.edges[item]);
    const type = computeStringHash(descriptor.kind + (fields.count > 0 ? String(fields.keys[0]) : ""));
    this.drainPending(descriptor.kind === "object" ? type : 0, addChild);
    const collection = this.postponedCollections.pop();
    return {
      bytes: this.bytes - startBytes,
      type,
      region: 0,
      collection: collection && this.createCollection(collection, MAX_NESTED_PREFETCH),
    };
  }

  private createCollection(collection: OpenCollection, maxPrefetchCount: number): SampledCollection {
    const { cursor } = collection;
    const firstIndex = cursor.index;
    const slotCount = cursor.prefetch(maxPrefetchCount);
    const read: SampledCollection["read"] = (start, end, addChild) => {
      const startBytes = this.bytes;
      cursor.index = firstIndex + start;
      this.readMembers(collection, end - start);
      this.drainPending(0, addChild);
      return this.bytes - startBytes;
    };
    return { slotCount, coverage: slotCount / (cursor.descriptor.length - firstIndex), read };
  }

  /** @param firstField That of the first pending object, or 0 if they are members. */
  private drainPending(firstField: number, addChild: AddChild): void {
    const { pendingObjects, pendingEdges, objects } = this;
    for (let field = firstField; pendingObjects.length > 0; field &&= (field + 1) | 0) {
      const object = pendingObjects.pop() as object;
      const edge = pendingEdges.pop() as number;
      if (this.visited.has(object)) continue;
      if (!this.items.has(object)) {
        this.items.set(object, objects.push(object) - 1);
        this.edges.push(edge);
      }
      addChild(this.items.get(object) as number, field);
    }
  }
}
