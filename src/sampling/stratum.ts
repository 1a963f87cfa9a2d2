import type { AddChild, SampledCollection } from "./sampled-walk.js";

/** A multiple of the width of every kind of entry. A short stratum has shorter chunks, so that it has enough of them. */
const MAX_CHUNK_SLOTS = 24;
const MIN_CHUNK_COUNT = 512;
const GOLDEN_SECTION = 0.618_034;

/** Collections of similar lengths, as one sequence of slots, from which chunks are drawn. */
export class Stratum {
  /** Each drawn chunk, with the address of its root in the SampleGraph. */
  readonly draws: { chunk: number; root: number }[] = [];
  readonly slotCount: number;
  readonly chunkSlots: number;
  readonly chunkCount: number;
  readonly coverage: number;
  /** The sum of the draws' first estimates. */
  drawnBytes = 0;
  /** The largest object that the slots before a drawn chunk reach. */
  maxLeadInBytes = 0;
  /** Steps of this many chunks reach each once, and any number of them are spread evenly. */
  private readonly stride: number;

  constructor(private readonly collections: readonly SampledCollection[]) {
    this.slotCount = collections.reduce((sum, { slotCount }) => sum + slotCount, 0);
    this.coverage = this.slotCount / collections.reduce((sum, each) => sum + each.slotCount / each.coverage, 0);
    const maxSlots = Math.ceil(this.slotCount / MIN_CHUNK_COUNT);
    this.chunkSlots = maxSlots < 6 ? 1 : Math.min(MAX_CHUNK_SLOTS, maxSlots - (maxSlots % 6));
    this.chunkCount = Math.ceil(this.slotCount / this.chunkSlots);
    this.stride = Math.round(GOLDEN_SECTION * this.chunkCount);
    while (computeGcd(this.stride, this.chunkCount) > 1) this.stride++;
  }

  /** How many chunks each draw represents. */
  get weight(): number {
    return this.chunkCount / this.draws.length / this.coverage;
  }

  /** The estimated bytes that each draw represents. The stratum with the most gets the next draw. */
  get priority(): number {
    return (this.drawnBytes * this.chunkCount) / this.draws.length ** 2;
  }

  /** Such an object counts in the first chunk of those that share it, and the draws may miss all first chunks. */
  get missableBytes(): number {
    return this.draws.length === 0 ? 0 : 2 * this.maxLeadInBytes * (this.weight - 1);
  }

  /** Returns the first slot of the next chunk. There must be fewer draws than chunks. */
  addDraw(root: number): number {
    const previous = this.draws.at(-1)?.chunk ?? Math.floor(Math.random() * this.chunkCount);
    const chunk = (previous + this.stride) % this.chunkCount;
    this.draws.push({ chunk, root });
    return chunk * this.chunkSlots;
  }

  /** Reads the slots from `start` up to `end`, as far as they exist. Returns the bytes of their primitives. */
  read(start: number, end: number, addChild: AddChild, isProbe: boolean = false): number {
    let bytes = 0;
    for (let index = 0, offset = 0; index < this.collections.length && offset < end; index++) {
      const { slotCount, read, probe = read } = this.collections[index];
      const first = Math.max(0, start - offset);
      const last = Math.min(slotCount, end - offset);
      if (first < last) bytes += (isProbe ? probe : read)(first, last, addChild);
      offset += slotCount;
    }
    return bytes;
  }
}

function computeGcd(a: number, b: number): number {
  return b === 0 ? a : computeGcd(b, a % b);
}
