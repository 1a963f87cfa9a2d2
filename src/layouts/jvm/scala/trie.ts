import type { InternPool } from "../../layout.js";
import type { ClassLookup } from "../class-library.js";
import type { ContainerType } from "../types.js";
import { computeArraySize, computeReferenceArraySize, type Vm } from "../vm.js";

/** `BitPartitionSize` in scala/collection/immutable/ChampCommon.scala. */
const BITS_PER_LEVEL = 5;
const LEVEL_COUNT = 7;
/** Map1 to Map4 and Set1 to Set4 store their members in fields. */
const MAX_INLINE_MEMBERS = 4;
const EMPTY_HASH_ARRAY = Symbol("Array.emptyIntArray");
const PACKAGE = "scala.collection.immutable";

/** Applies `improve` (scala/collection/Hashing.scala), and reorders the 5-bit groups so that level 0 is highest. */
function computeTriePath(hashCode: number): number {
  let hash = hashCode + ~(hashCode << 9);
  hash ^= hash >>> 14;
  hash += hash << 4;
  hash ^= hash >>> 10;
  let triePath = 0;
  for (let level = 1; level < LEVEL_COUNT; level++, hash >>>= BITS_PER_LEVEL)
    triePath = (triePath << BITS_PER_LEVEL) | (hash & 31);
  return (triePath << 2) | hash;
}

/** Scala's immutable `Map` or `Set`, whose structure depends on the keys' hash codes (HashMap.scala, HashSet.scala). */
export function createTrieContainer(vm: Vm, getClass: ClassLookup, kind: "Map" | "Set"): ContainerType {
  const getInstanceSize = (name: string): number => getClass(`${PACKAGE}.${name}`).instanceBytes;
  const { info, instanceBytes } = getClass(`${PACKAGE}.Hash${kind}`);
  const slotsPerKey = kind === "Map" ? 2 : 1;
  const nodeBytes = getInstanceSize(`BitmapIndexed${kind}Node`);
  const collisionBytes = getInstanceSize(`HashCollision${kind}Node`) + getInstanceSize("Vector1");
  const pairBytes = kind === "Map" ? getClass("scala.Tuple2").instanceBytes : 0;
  const empty = Symbol(`${kind}.empty`);
  const inlineSizes = Array.from({ length: MAX_INLINE_MEMBERS + 1 }, (_, size) =>
    getInstanceSize(size === 0 ? `${kind}$Empty${kind}$` : `${kind}$${kind}${size}`),
  );

  /** Sizes the node for the sorted `triePaths` from `start` to `end`, which share their prefix above `level`. */
  function computeSubtreeSize(
    triePaths: Uint32Array,
    start: number,
    end: number,
    level: number,
    pool: InternPool,
  ): number {
    if (level === LEVEL_COUNT)
      return collisionBytes + computeReferenceArraySize(vm, end - start) + (end - start) * pairBytes;
    const shift = Math.max(0, 32 - BITS_PER_LEVEL * (level + 1));
    let keyCount = 0;
    let childCount = 0;
    let bytes = nodeBytes;
    for (let first = start, next = start; first < end; first = next) {
      while (next < end && triePaths[next] >>> shift === triePaths[first] >>> shift) next++;
      if (next - first === 1) keyCount++;
      else {
        childCount++;
        bytes += computeSubtreeSize(triePaths, first, next, level + 1, pool);
      }
    }
    // A node that never stored a key still references the shared empty hash array.
    const hashBytes = computeArraySize(vm, 4, keyCount);
    const usesEmptyHashArray = keyCount === 0 && childCount === 1 && level > 0;
    return (
      bytes +
      computeReferenceArraySize(vm, slotsPerKey * keyCount + childCount) +
      (usesEmptyHashArray ? pool.claimBytes(EMPTY_HASH_ARRAY, hashBytes) : hashBytes)
    );
  }

  return {
    name: `${PACKAGE}.${kind}`,
    info,
    needsHashCodes: true,
    computeSize(length, pool, hashCodes) {
      if (length <= MAX_INLINE_MEMBERS)
        return length === 0 ? pool.claimBytes(empty, inlineSizes[0]) : inlineSizes[length];
      const triePaths = Uint32Array.from(hashCodes as Int32Array)
        .map(computeTriePath)
        .sort();
      return instanceBytes + computeSubtreeSize(triePaths, 0, triePaths.length, 0, pool);
    },
  };
}
