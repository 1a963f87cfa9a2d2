import type { ClassMetadata } from "../../read/class-metadata.js";
import type { PrimitiveSizer } from "./primitives.js";
import type { V8Sizes } from "./sizes.js";

/** From this many parsed keys on, an object is a hash table (`kMapCacheSize` in src/objects/js-objects.h). */
export const MIN_DICTIONARY_KEYS = 128;

/** A program's ordinary records have no more hidden classes than this. Those beyond belong to the value. */
const MAX_SHARED_SHAPES = 512;
/** Hidden classes that first occur after many objects are more likely to come from keys that are data. */
const [LATE_OBJECT_COUNT, MAX_LATE_SHARED_SHAPES] = [1024, 256];
/** Bounds the memory of the tree. Further shapes are counted at each use. */
const MAX_SHAPES: number = 2 ** 20;

/**
 * V8 sizes a class's instances for the largest of the first seven that were made (`kSlackTrackingCounterStart` in
 * src/objects/map.h). A walk cannot identify those, so it uses the first few dozen that it visits.
 */
const SLACK_TRACKED_INSTANCES = 32;

/** The kinds of value that a field has stored so far (`Representation` in src/objects/property-details.h). */
export enum FieldRepresentation {
  smi = 0,
  double = 1,
  tagged = 2,
}

/** What the shapes that start from one prototype have in common. */
interface ShapeTree {
  shapeCount: number;
  instanceCount: number;
  /** The fields that each instance of a class has slots for. */
  inObjectCapacity: number;
}

/** A list of keys: its parent's, plus one. It represents both a hidden class and that class's last field. */
export class Shape {
  readonly depth: number;
  representation: FieldRepresentation;
  /** Whether an object has had exactly these keys. */
  isUsed = false;
  /** V8 has a transition tree for each number of fields. These have a bit for each that has this shape, and a branch at it. */
  treeBits = 0;
  branchBits = 0;
  /** The transition that was taken last, which is likely to be taken again. */
  private lastTransition: Shape | undefined = undefined;
  private transitions: Map<PropertyKey, Shape> | undefined = undefined;

  /** @param tree Undefined for the one shape that represents all dictionaries. */
  constructor(
    readonly tree: ShapeTree | undefined,
    readonly parent: Shape | undefined,
    readonly key: PropertyKey,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
    this.representation = tree ? FieldRepresentation.smi : FieldRepresentation.tagged;
  }

  getTransition(key: PropertyKey): Shape {
    const { tree, lastTransition } = this;
    if (lastTransition?.key === key) return lastTransition;
    if (tree === undefined || this.depth + 1 >= MIN_DICTIONARY_KEYS) return DICTIONARY_SHAPE;
    let shape = this.transitions?.get(key);
    if (shape === undefined) {
      shape = new Shape(tree, this, key);
      if (++tree.shapeCount > MAX_SHAPES) return shape;
      if (lastTransition)
        this.transitions = (this.transitions ?? new Map([[lastTransition.key, lastTransition]])).set(key, shape);
    }
    this.lastTransition = shape;
    return shape;
  }
}

export const DICTIONARY_SHAPE: Shape = new Shape(undefined, undefined, "");

function createRoot(): Shape {
  return new Shape({ shapeCount: 0, instanceCount: 0, inObjectCapacity: 0 }, undefined, "");
}

/** Mirrors V8's trees of hidden classes, to count those of irregular documents and to find boxed integers. */
export class ShapeTracker {
  private objectCount = 0;
  private hiddenClassCount = 0;
  private readonly plainRoot: Shape = createRoot();
  private readonly classRoots: Map<ClassMetadata, Shape> = new Map();

  constructor(
    private readonly sizes: V8Sizes,
    private readonly primitives: PrimitiveSizer,
  ) {}

  /** The shape of an object without fields: an instance of a class, or else a plain object. */
  getRoot(instanceClass: ClassMetadata | undefined): Shape {
    this.objectCount++;
    return instanceClass ? this.classRoots.getOrInsertComputed(instanceClass, createRoot) : this.plainRoot;
  }

  /** The unused slots of an instance, or the overhead of the array that takes the fields for which it has none. */
  computeSlackBytes({ tree, depth }: Shape): number {
    if (tree === undefined) return 0;
    if (tree.instanceCount++ < SLACK_TRACKED_INSTANCES) tree.inObjectCapacity = Math.max(tree.inObjectCapacity, depth);
    const overflow = depth - tree.inObjectCapacity;
    return (overflow > 0 ? this.sizes.computePropertyArraySize(overflow) : 0) - overflow * this.sizes.slot;
  }

  /**
   * For a plain object whose last field is `leaf`: the bytes of the hidden classes that it is the first to need.
   * A chain shares one array of descriptors, and a branch copies it.
   */
  claimHiddenClassBytes(leaf: Shape): number {
    if (leaf.isUsed || leaf.tree === undefined) return 0;
    leaf.isUsed = true;
    const { hiddenClass, slot } = this.sizes;
    const sharedCount = this.objectCount < LATE_OBJECT_COUNT ? MAX_SHARED_SHAPES : MAX_LATE_SHARED_SHAPES;
    const treeBit = 1 << (leaf.depth % 31);
    let bytes = 0;
    let shape = leaf;
    for (; shape.parent !== undefined && (shape.treeBits & treeBit) === 0; shape = shape.parent) {
      shape.treeBits |= treeBit;
      if (++this.hiddenClassCount > sharedCount)
        bytes += hiddenClass + 3 * slot + this.primitives.computeNameSize(shape.key);
    }
    if (shape !== leaf && (shape.treeBits & treeBit) !== 0) {
      // The first branch starts an array of transitions, with an entry for the chain that was there.
      if (bytes > 0) bytes += (3 + 3 * shape.depth + 2 + ((shape.branchBits & treeBit) === 0 ? 6 : 0)) * slot;
      shape.branchBits |= treeBit;
    }
    shape.treeBits |= treeBit;
    return bytes;
  }
}
