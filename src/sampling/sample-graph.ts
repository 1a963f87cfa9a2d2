import { growColumn } from "../collections/columns.js";
import { IntMap } from "../collections/int-map.js";
import type { AddChild, SampledCollection, SampledWalk } from "./sampled-walk.js";
import type { Stratum } from "./stratum.js";

/** The fields of a node. A node's address is the index of its first field. */
export enum NodeField {
  /** For a root, the index of its chunk's first slot among those of all strata. */
  item = 0,
  parent = 1,
  /** The root of its draw. */
  root = 2,
  /** A hash of the nearest property on its path. Once it is opened, `type` tells it from others with that hash. */
  field = 3,
  type = 4,
  bytes = 5,
  /** How many of its parent's children it represents. 0 if it was dropped. */
  scale = 6,
  /** The product of the scales on its path. */
  innerWeight = 7,
  /** How many later draws have reached it, and the last one's root and inner weight. */
  hitCount = 8,
  hitRoot = 9,
  hitWeight = 10,
  /** How many probed slots outside its own chunk refer to it. */
  probeCount = 11,
  region = 12,
  count = 13,
}

/** How many objects of a level are opened when a draw has used up its share. */
const MIN_LEVEL_WIDTH = 8;
/** A draw that opens this many objects more than its share is following a chain, and is truncated. */
const MAX_EXCESS_OBJECTS = 2048;
const [LEAD_IN_SLOTS, MAX_LEAD_IN_OBJECTS] = [3, 32];
/** An object in more lead-ins is not just shared by neighbours, and the draws must count it. */
const MAX_LEAD_INS = 4;
/** A long collection is read in runs of this many slots, which have whole entries of every width. */
const RUN_SLOTS = 6;
/** A multiple of every length of a chunk. */
const PROBE_SLOTS = 1440;
const BUCKET_COUNT = 64;
const MAX_ANCESTOR_STEPS = 16;

/**
 * The objects that the draws have reached, as a forest. It is off the JavaScript heap, because a garbage collection
 * would make the heap reader start again.
 */
export class SampleGraph {
  nodes: Float64Array = new Float64Array(1024 * NodeField.count);
  /** The address after the last node. Address 0 is unused. */
  end: number = NodeField.count;
  isTruncated = false;
  /** The share of the strata's slots that `probe` has read. */
  probedShare = 0;
  /** By region: the root of the only draw that has met it, or -1. */
  readonly regionRoots: IntMap = new IntMap();
  private readonly addresses: IntMap = new IntMap();
  /** By item: the root of the last draw whose lead-in has reached it, and how many have. */
  private readonly leadInRoots: IntMap = new IntMap();
  private readonly leadInCounts: IntMap = new IntMap();
  private readonly leadInItems: Int32Array = new Int32Array(MAX_LEAD_IN_OBJECTS);
  private leadInCount = 0;
  /** By bucket of fields: how many nodes of the level it has, and the phase of the systematic sample of them. */
  private readonly bucketSizes: Int32Array = new Int32Array(BUCKET_COUNT);
  private readonly bucketPhases: Float64Array = new Float64Array(BUCKET_COUNT);
  /** What `addChild` adds to. */
  private root = 0;
  private parent = 0;
  private scale = 1;

  /** @param ignoredFields The fields that draws do not follow. */
  constructor(
    private readonly walk: SampledWalk,
    readonly strata: readonly Stratum[],
    private readonly ignoredFields: ReadonlySet<number>,
  ) {}

  /** Adds what a chunk reaches, breadth first, and opens about `maxObjectCount` objects. */
  addDraw(stratum: Stratum, maxObjectCount: number): void {
    const root = this.end;
    const start = stratum.addDraw(root);
    this.root = this.parent = root;
    this.scale = 1;
    this.addNode(this.getFirstSlot(stratum) + start, 0);
    this.nodes[root + NodeField.innerWeight] = 1;
    this.readLeadIn(stratum, start);
    const bytes = stratum.read(start, start + stratum.chunkSlots, this.addChild);
    this.nodes[root + NodeField.bytes] = bytes;
    stratum.drawnBytes += bytes;
    let remainingCount = maxObjectCount;
    for (let node = root + NodeField.count; node < this.end && !this.isTruncated;) {
      const levelEnd = this.end;
      const width = Math.max(MIN_LEVEL_WIDTH, remainingCount >> 2);
      const keptCount = this.thinLevel(node, levelEnd, width);
      for (; node < levelEnd; node += NodeField.count) stratum.drawnBytes += this.openNode(node, width / keptCount);
      remainingCount -= keptCount;
      this.isTruncated = remainingCount <= -MAX_EXCESS_OBJECTS;
    }
  }

  /**
   * Looks for the drawn objects in about `slotCount` other slots. That opens no object, so it finds what two indexes
   * over the same rows share much sooner than more draws would.
   */
  probe(slotCount: number): void {
    const { nodes, strata } = this;
    const stride = Math.ceil(strata.reduce((sum, stratum) => sum + stratum.slotCount, 0) / slotCount);
    this.probedShare += 1 / stride;
    let probeStart = 0;
    const addReference: AddChild = (item) => {
      const node = this.addresses.get(item);
      if (node === 0) return;
      const offset = nodes[(nodes[node + NodeField.root] | 0) + NodeField.item] - probeStart;
      if (offset < 0 || offset >= PROBE_SLOTS) nodes[node + NodeField.probeCount]++;
    };
    for (const stratum of strata) {
      for (let range = 0; range < stratum.slotCount; range += stride * PROBE_SLOTS) {
        const start = range + PROBE_SLOTS * Math.floor(Math.random() * stride);
        probeStart = this.getFirstSlot(stratum) + start;
        stratum.read(start, start + PROBE_SLOTS, addReference, true);
      }
    }
  }

  /** After `probe`: how many slots of the strata refer to a node, apart from its own chunk. */
  estimateOtherSlots(node: number): number {
    return this.nodes[node + NodeField.probeCount] / this.probedShare;
  }

  /** After `probe`: the fields whose objects are mostly members of the strata too, like the links of a cache's entries. */
  findMemberFields(): Set<number> {
    const { nodes } = this;
    const excessByField = new Map<number, number>();
    for (let node = NodeField.count; node < this.end; node += NodeField.count) {
      const field = nodes[node + NodeField.field];
      if (field !== 0) excessByField.set(field, (excessByField.get(field) ?? 0) + this.estimateOtherSlots(node) - 0.5);
    }
    return new Set(excessByField.keys().filter((field) => (excessByField.get(field) as number) > 0));
  }

  private getFirstSlot(stratum: Stratum): number {
    return this.strata.indexOf(stratum) * 2 ** 32;
  }

  /** Neighbours often share objects. Those that the slots before a chunk reach belong to the previous chunk. */
  private readLeadIn(stratum: Stratum, start: number): void {
    this.leadInCount = 0;
    stratum.read(start - Math.min(LEAD_IN_SLOTS, stratum.chunkSlots), start, this.addLeadInChild);
    for (let index = 0; index < this.leadInCount; index++) {
      const { bytes } = this.walk.open(this.leadInItems[index], this.addLeadInChild);
      stratum.maxLeadInBytes = Math.max(stratum.maxLeadInBytes, bytes);
    }
  }

  private readonly addLeadInChild: AddChild = (item) => {
    const { leadInRoots, leadInCounts } = this;
    const count = leadInCounts.get(item);
    if (count === MAX_LEAD_INS || leadInRoots.get(item) === this.root || this.leadInCount === MAX_LEAD_IN_OBJECTS)
      return;
    leadInCounts.set(item, count + 1);
    leadInRoots.set(item, this.root);
    this.leadInItems[this.leadInCount++] = item;
  };

  private readonly addChild: AddChild = (item, ownField) => {
    const { nodes, root, parent } = this;
    const field = ownField === 0 ? nodes[parent + NodeField.field] : ownField;
    if (this.leadInRoots.get(item) === root || this.ignoredFields.has(field)) return;
    const node = this.addresses.get(item);
    if (node > root) {
      if (nodes[node + NodeField.field] === field) this.unscaleShared(node);
    } else if (node === 0 || nodes[node + NodeField.scale] === 0) {
      this.addresses.set(item, this.end);
      this.addNode(item, field);
    } else if (nodes[node + NodeField.hitRoot] !== root) {
      nodes[node + NodeField.hitCount]++;
      nodes[node + NodeField.hitRoot] = root;
      nodes[node + NodeField.hitWeight] = nodes[parent + NodeField.innerWeight] * this.scale;
    }
  };

  private addNode(item: number, field: number): void {
    const node = this.end;
    this.end += NodeField.count;
    if (this.end > this.nodes.length) this.nodes = growColumn(this.nodes);
    const { nodes } = this;
    nodes[node + NodeField.item] = item;
    nodes[node + NodeField.parent] = this.parent;
    nodes[node + NodeField.root] = this.root;
    nodes[node + NodeField.field] = field;
    nodes[node + NodeField.scale] = this.scale;
  }

  /** Two siblings of a draw have one object in the same field, so there is one for each of their common ancestors. */
  private unscaleShared(node: number): void {
    const { nodes } = this;
    let scale = 1;
    let ancestor = node;
    let other = this.parent;
    for (let step = 0; step < MAX_ANCESTOR_STEPS && ancestor !== other; step++) {
      if (ancestor < other) other = nodes[other + NodeField.parent] | 0;
      else {
        scale *= nodes[ancestor + NodeField.scale];
        ancestor = nodes[ancestor + NodeField.parent] | 0;
      }
    }
    if (ancestor === other && scale > 1) nodes[node + NodeField.scale] /= scale;
  }

  /** Drops nodes until about `width` are left, keeping some of every field. Returns how many are left. */
  private thinLevel(start: number, end: number, width: number): number {
    const { nodes, bucketSizes, bucketPhases } = this;
    let count = (end - start) / NodeField.count;
    if (count <= width) return count;
    bucketSizes.fill(0);
    let usedBucketCount = 0;
    for (let node = start; node < end; node += NodeField.count) {
      const bucket = getBucket(nodes[node + NodeField.field]);
      if (bucketSizes[bucket]++ > 0) continue;
      bucketPhases[bucket] = Math.random();
      usedBucketCount++;
    }
    const quota = Math.max(2, width / usedBucketCount);
    for (let node = start; node < end; node += NodeField.count) {
      const bucket = getBucket(nodes[node + NodeField.field]);
      const probability = Math.min(1, quota / bucketSizes[bucket]);
      bucketPhases[bucket] += probability;
      if (bucketPhases[bucket] >= 1) {
        bucketPhases[bucket]--;
        nodes[node + NodeField.scale] /= probability;
      } else {
        nodes[node + NodeField.scale] = 0;
        count--;
      }
    }
    return count;
  }

  /** Returns the bytes that the node represents in its draw. */
  private openNode(node: number, maxSlotCount: number): number {
    const { nodes } = this;
    const weight = nodes[(nodes[node + NodeField.parent] | 0) + NodeField.innerWeight] * nodes[node + NodeField.scale];
    if (weight === 0) return 0;
    nodes[node + NodeField.innerWeight] = weight;
    this.parent = node;
    this.scale = 1;
    const { bytes, type, region, collection } = this.walk.open(nodes[node + NodeField.item] | 0, this.addChild);
    const allBytes = bytes + (collection === undefined ? 0 : this.readRuns(collection, maxSlotCount));
    this.nodes[node + NodeField.type] = type;
    this.nodes[node + NodeField.region] = region;
    if (region !== 0)
      this.regionRoots.set(region, (this.regionRoots.get(region) || this.root) === this.root ? this.root : -1);
    this.nodes[node + NodeField.bytes] = allBytes;
    return weight * allBytes;
  }

  /** Returns the estimated bytes of the collection's primitives. */
  private readRuns({ slotCount, coverage, read }: SampledCollection, maxSlotCount: number): number {
    const stride = Math.ceil(slotCount / Math.max(2 * RUN_SLOTS, maxSlotCount));
    this.scale = stride / coverage;
    let bytes = 0;
    for (let range = 0; range < slotCount; range += stride * RUN_SLOTS) {
      const start = range + RUN_SLOTS * Math.floor(Math.random() * stride);
      if (start < slotCount) bytes += read(start, Math.min(slotCount, start + RUN_SLOTS), this.addChild);
    }
    return this.scale * bytes;
  }
}

function getBucket(field: number): number {
  return Math.imul(field, 0x9e3779b1) >>> (Math.clz32(BUCKET_COUNT) + 1);
}
