import { host } from "#host";
import type { Settings } from "../../measurement/measurer.js";
import { ReferenceFinder } from "../../references/reference-finder.js";
import type { HeapReader, Roots } from "../reader.js";
import { DEFAULT_OPTIONS, type Traversal, type TraversalOptions } from "../traversal/traversal.js";
import { findHiddenReferences } from "./hidden-references.js";

/** No JavaScript object is smaller. */
const MIN_OBJECT_BYTES = 24;

/** One call's value, with the references that its `exclude` predicate and its `knownSize` methods need. */
export class Measurement {
  private finder: ReferenceFinder | undefined = undefined;
  /** `findReferences` goes on until it has this many objects with a `knownSize` method. */
  private targetDeclaredCount = 0;

  constructor(
    private readonly reader: HeapReader,
    private readonly value: unknown,
    private readonly key: unknown,
    private readonly settings: Settings,
  ) {
    if (settings.isExcluded !== undefined && settings.excludedObjects === undefined) {
      this.targetDeclaredCount = Number.POSITIVE_INFINITY;
    }
  }

  getRoots(): Roots {
    const { value, key, finder } = this;
    return { value, key, excluded: this.settings.excludedObjects ?? finder?.excluded, declared: finder?.declared };
  }

  getOptions(overrides?: Partial<TraversalOptions>): TraversalOptions {
    const { limit, isCacheEntry } = this.settings;
    const { finder } = this;
    const declaredSizes = finder?.declaredSizes ?? DEFAULT_OPTIONS.declaredSizes;
    return { limit, isCacheEntry, declaredSizes, entersUndeclared: finder?.isDone === true, ...overrides };
  }

  /** Searches for the references that are needed so far. False if `deadlineMs` has come first. */
  findReferences(deadlineMs: number): boolean {
    if (this.targetDeclaredCount === 0) return true;
    const { reader, settings } = this;
    this.finder ??= new ReferenceFinder([this.value, this.key], settings.isExcluded, (objects) =>
      findHiddenReferences(reader, objects),
    );
    const { finder } = this;
    while (!finder.isDone && finder.declared.length < this.targetDeclaredCount) {
      if (finder.objectCount * MIN_OBJECT_BYTES > settings.limit) finder.isDone = true;
      else if (host.now() > deadlineMs) return false;
      else finder.step();
    }
    return true;
  }

  /** Whether a traversal has met `knownSize` methods that must be called before it is repeated. */
  needsReferences(undeclaredCount: number, isSample = false): boolean {
    if (undeclaredCount === 0) return false;
    // The first search stops as soon as it may have found them all.
    const isFirst = this.finder === undefined && !isSample;
    this.targetDeclaredCount = isFirst ? undeclaredCount : Number.POSITIVE_INFINITY;
    return true;
  }

  /** Calls `read` on a started traversal until its result is valid. Undefined if it never is, or not by `deadlineMs`. */
  read<Result>(
    read: (traversal: Traversal) => Result,
    overrides?: Partial<TraversalOptions>,
    deadlineMs: number = Number.POSITIVE_INFINITY,
  ): Result | undefined {
    let undeclaredCount = 0;
    const readAndCount = (traversal: Traversal): Result => {
      const result = read(traversal);
      undeclaredCount = traversal.undeclaredCount;
      return result;
    };
    while (this.findReferences(deadlineMs)) {
      const result = this.reader.read(this.getRoots(), this.getOptions(overrides), readAndCount);
      if (result === undefined || !this.needsReferences(undeclaredCount, deadlineMs !== Number.POSITIVE_INFINITY))
        return result;
    }
    return undefined;
  }
}
