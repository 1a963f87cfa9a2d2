import type { ClassLookup } from "../class-library.js";
import type { ContainerType } from "../types.js";
import { computeReferenceArraySize, type Vm } from "../vm.js";

const WIDTH = 32;
const MAX_DEPTH = 6;
const EMPTY = Symbol("Vector0");
const PACKAGE = "scala.collection.immutable";

/** Scala's `Vector`, as `VectorBuilder.result` returns it (scala/collection/immutable/Vector.scala). */
export function createVectorContainer(vm: Vm, getClass: ClassLookup): ContainerType {
  const instanceSizes = Array.from(
    { length: MAX_DEPTH + 1 },
    (_, depth) => getClass(`${PACKAGE}.Vector${depth === 0 ? "0$" : depth}`).instanceBytes,
  );

  /** The first and last arrays of each level are fields of the vector, so their parent arrays omit them. */
  function computeMultiLevelSize(length: number): number {
    let arrayCount = Math.ceil(length / WIDTH);
    let bytes =
      (arrayCount - 1) * computeReferenceArraySize(vm, WIDTH) +
      computeReferenceArraySize(vm, length - (arrayCount - 1) * WIDTH);
    let depth = 2;
    for (; arrayCount > WIDTH && depth < MAX_DEPTH; depth++) {
      const lastArrayLength = (arrayCount - 1) % WIDTH;
      arrayCount = Math.ceil(arrayCount / WIDTH);
      bytes +=
        computeReferenceArraySize(vm, WIDTH - 1) +
        (arrayCount - 2) * computeReferenceArraySize(vm, WIDTH) +
        computeReferenceArraySize(vm, lastArrayLength);
    }
    return instanceSizes[depth] + computeReferenceArraySize(vm, arrayCount - 2) + bytes;
  }

  return {
    name: `${PACKAGE}.Vector`,
    info: getClass(`${PACKAGE}.Vector1`).info,
    computeSize(length, pool) {
      if (length === 0) return pool.claimBytes(EMPTY, instanceSizes[0] + computeReferenceArraySize(vm, 0));
      return length <= WIDTH ? instanceSizes[1] + computeReferenceArraySize(vm, length) : computeMultiLevelSize(length);
    },
  };
}
