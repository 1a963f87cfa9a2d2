import type { Layout } from "../layouts/layout.js";
import { getHostSizes } from "../layouts/v8/layout.js";
import { MIN_DICTIONARY_KEYS } from "../layouts/v8/shapes.js";
import { countIndexes } from "../read/array-keys.js";
import type { ChunkTarget, CollectionSizer } from "./chunk-target.js";

export function createV8ChunkTarget(layout?: Layout): ChunkTarget {
  return { layout, createCollectionSizer: (isArray) => (isArray ? createArraySizer() : createObjectSizer()) };
}

function createArraySizer(): CollectionSizer {
  const sizes = getHostSizes();
  let length = 0;
  let unboxedDoubleCount = 0;
  let hasOnlyNumbers = true;
  return {
    chunkType: "Array",
    type: "Array",
    add(chunk: unknown[]) {
      length += chunk.length;
      if (!chunk.every((member) => typeof member === "number")) hasOnlyNumbers = false;
      else for (const number of chunk) if (!sizes.isSmi(number)) unboxedDoubleCount++;
      return sizes.array + sizes.computeFixedArraySize(chunk.length);
    },
    // One non-numeric member makes V8 box every double.
    computeBytes: () =>
      sizes.array + sizes.computeFixedArraySize(length) + (hasOnlyNumbers ? 0 : unboxedDoubleCount * sizes.heapNumber),
  };
}

function createObjectSizer(): CollectionSizer {
  const sizes = getHostSizes();
  const whole = { nameCount: 0, indexCount: 0, maxIndex: 0 };
  const computeObjectSize = ({ nameCount, indexCount, maxIndex }: typeof whole): number =>
    sizes.objectHeader +
    (nameCount < MIN_DICTIONARY_KEYS ? nameCount * sizes.slot : sizes.computeNameDictionarySize(nameCount)) +
    (indexCount === 0 ? 0 : sizes.computeElementsSize(indexCount, maxIndex));
  return {
    chunkType: "Object",
    type: "Object",
    add(chunk) {
      const keys = Object.keys(chunk);
      const indexCount = countIndexes(keys, keys.length);
      const own = { nameCount: keys.length - indexCount, indexCount, maxIndex: Number(keys[indexCount - 1] ?? 0) };
      whole.nameCount += own.nameCount;
      whole.indexCount += indexCount;
      whole.maxIndex = Math.max(whole.maxIndex, own.maxIndex);
      return computeObjectSize(own);
    },
    computeBytes: () => computeObjectSize(whole),
  };
}
