import { knownSize } from "../../read/known-size.js";
import { V8 } from "../constants/index.js";
import { type MemorySource, PAGE_BYTES, readWord } from "../source/memory-source.js";
import { getPageKey, type PageTable, type Ref } from "./page-table.js";

/** The slots of the root table. */
export enum Root {
  marker = 0,
  value = 1,
  /** The key of a cache entry. */
  key = 2,
  /** An array of excluded objects, or a WeakSet. */
  excluded = 3,
  /** An array of the objects whose `knownSize` method has been called. */
  declared = 4,
  undefined = 5,
  emptyString = 6,
  knownSize = 7,
  toStringTag = 8,
  constructorName = 9,
  name = 10,
  firstPrototype = 11,
  bufferPrototype = firstPrototype,
}

/** The prototypes of this realm that need no analysis, unless the program has given one a `knownSize` method. */
const BUILT_IN_PROTOTYPES: readonly object[] = [
  ...[Buffer, Object, Array, Function, Map, Set, Date, ArrayBuffer, Uint8Array].map(({ prototype }) => prototype),
  Object.getPrototypeOf(Uint8Array.prototype),
];
const CONSTANTS: readonly unknown[] = [undefined, "", knownSize, Symbol.toStringTag, "constructor", "name"];
const ROOT_COUNT: number = Root.firstPrototype + BUILT_IN_PROTOTYPES.length;

/** A backing store above 128 KB is a large object, which has a page of its own and never moves. */
const LARGE_ARRAY_LENGTH = 16_400;
const ELEMENTS_OFFSET: number = V8.MemoryChunk.largeObjectStart + V8.FixedArray.data;
const { construct } = Reflect;
const { hasOwn } = Object;

/**
 * Tells the addresses of JavaScript values, and whether a garbage collection has run.
 *
 * The roots are the elements of a large array, whose address is therefore stable. Every collection promotes a live
 * large object, so while the flags of the array's page say that it is young, no object has moved since its allocation.
 * A promoted array is replaced. A second, permanent large array leads to the address of the replacement.
 */
export class RootTable {
  /** Changes whenever a collection may have run, which invalidates all that is cached by address. */
  epoch = 0;
  /** Whether `isBuiltInPrototype` may answer true. It is updated by `load`. */
  hasPristinePrototypes = true;
  private readonly anchor: unknown[] = construct(Array, [LARGE_ARRAY_LENGTH]);
  private readonly anchorAddress: number;
  private marker: number = (process.pid + 1e6 * process.uptime()) & 0x3fffffff;
  private roots: unknown[] = [];
  private pageAddress = 0;
  /** A copy of the page's header and the roots. */
  private readonly ints: Int32Array = new Int32Array(new ArrayBuffer(ELEMENTS_OFFSET + 8 * ROOT_COUNT));
  private readonly bytes: Uint8Array = new Uint8Array(this.ints.buffer);

  /** Throws if the array cannot be found. */
  constructor(private readonly source: MemorySource) {
    this.anchor[1] = null;
    this.anchor[0] = this.marker;
    this.anchorAddress = this.findAnchor();
  }

  /** Copies the addresses of the roots, starting with `Root.value`. False if a collection interfered. */
  load(value: unknown, key: unknown, excluded: unknown, declared: unknown): boolean {
    this.hasPristinePrototypes = !BUILT_IN_PROTOTYPES.some(hasKnownSize);
    this.store(value, key, excluded, declared);
    if (!this.hasCollected()) return true;
    this.release();
    this.replaceArray();
    this.store(value, key, excluded, declared);
    return !this.hasCollected();
  }

  release(): void {
    this.store(undefined, undefined, undefined, undefined);
  }

  /** Whether a collection has run since the last successful `load`. */
  hasCollected(): boolean {
    const { ints, bytes } = this;
    const { largeYoungFlags } = V8.MemoryChunk;
    return (
      this.pageAddress === 0 ||
      this.source.copy(bytes, 0, this.pageAddress, bytes.length) < bytes.length ||
      (ints[0] & largeYoungFlags) !== largeYoungFlags ||
      this.getHigh(Root.marker) !== this.marker
    );
  }

  getReadOnlyKey(): number {
    return getPageKey(this.getLow(Root.undefined), this.getHigh(Root.undefined));
  }

  /** 0 for a Smi. */
  getRef(root: Root, pages: PageTable): Ref {
    const low = this.getLow(root);
    return (low & 1) === 1 ? pages.getRef(low, this.getHigh(root)) : 0;
  }

  isBuiltInPrototype(object: Ref, pages: PageTable): boolean {
    if (!this.hasPristinePrototypes) return false;
    for (let root = Root.firstPrototype; root < ROOT_COUNT; root++)
      if (this.getRef(root, pages) === object) return true;
    return false;
  }

  private getLow(root: Root): number {
    return this.ints[(ELEMENTS_OFFSET >> 2) + 2 * root];
  }

  private getHigh(root: Root): number {
    return this.ints[(ELEMENTS_OFFSET >> 2) + 2 * root + 1];
  }

  private store(value: unknown, key: unknown, excluded: unknown, declared: unknown): void {
    const { roots } = this;
    roots[Root.value] = value;
    roots[Root.key] = key;
    roots[Root.excluded] = excluded;
    roots[Root.declared] = declared;
  }

  private replaceArray(): void {
    const { source } = this;
    // Without an allocation site, the engine never allocates the array in the old generation.
    const roots: unknown[] = construct(Array, [LARGE_ARRAY_LENGTH]);
    [...CONSTANTS, ...BUILT_IN_PROTOTYPES].forEach((constant, index) => {
      roots[Root.undefined + index] = constant;
    });
    roots[Root.marker] = this.nextMarker();
    this.anchor[1] = this.roots = roots;
    this.epoch++;
    const array = readWord(source, this.anchorAddress + V8.FixedArray.data + 8) - 1;
    const elements = readWord(source, array + V8.JSObject.elements) - 1;
    const isLargeObject = elements % PAGE_BYTES === V8.MemoryChunk.largeObjectStart;
    this.pageAddress = isLargeObject ? elements - V8.MemoryChunk.largeObjectStart : 0;
  }

  private findAnchor(): number {
    const hasMarker = (elements: number): boolean =>
      readWord(this.source, elements + V8.FixedArray.data) === this.marker * 2 ** 32;
    for (const elements of this.source.findElements(this.anchor)) {
      if (!hasMarker(elements)) continue;
      // Another thread's array, or a stale copy, does not follow a change.
      this.anchor[0] = this.nextMarker();
      if (hasMarker(elements)) return elements;
    }
    throw new Error("The root array was not found in the process's memory");
  }

  private nextMarker(): number {
    this.marker = (Math.imul(this.marker, 1_664_525) + 1_013_904_223) & 0x3fffffff;
    return this.marker;
  }
}

function hasKnownSize(prototype: object): boolean {
  return hasOwn(prototype, knownSize);
}
