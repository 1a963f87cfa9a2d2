import { IntList } from "../collections/columns.js";
import { computeHashCode } from "../layouts/jvm/hash-codes.js";
import { createTypeMapper, type JvmOptions, jvm } from "../layouts/jvm/layout.js";
import type { ContainerType, JvmType } from "../layouts/jvm/types.js";
import type { InternPool } from "../layouts/layout.js";
import type { ChunkTarget, CollectionSizer } from "./chunk-target.js";

/** Omits shared objects, such as `Nil` or a cached box, which stay counted in the first chunk that has them. */
export const NO_SHARING_POOL: InternPool = { claimBytes: () => 0 };

export function createJvmChunkTarget(options: JvmOptions): ChunkTarget {
  const { builtins, plainObject } = createTypeMapper(options);
  return {
    layout: jvm(options),
    createCollectionSizer: (isArray) =>
      createContainerSizer(isArray ? builtins.parsedList : plainObject.container, builtins.any),
  };
}

function createContainerSizer(container: ContainerType, keyType: JvmType): CollectionSizer {
  const { needsHashCodes } = container;
  const hashCodes = new IntList();
  let length = 0;
  return {
    chunkType: container.name,
    type: container.name,
    add(chunk) {
      const keys = Array.isArray(chunk) ? chunk : Object.keys(chunk);
      if (needsHashCodes) for (const key of keys) hashCodes.push(computeHashCode(key, keyType, 0));
      const chunkHashCodes = needsHashCodes ? hashCodes.toArray().slice(length) : undefined;
      length += keys.length;
      return container.computeSize(keys.length, NO_SHARING_POOL, chunkHashCodes);
    },
    computeBytes: () =>
      container.computeSize(length, NO_SHARING_POOL, needsHashCodes ? hashCodes.toArray() : undefined),
  };
}
