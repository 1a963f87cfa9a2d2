import { IntList } from "../../collections/columns.js";
import { HashSet } from "../../collections/hash-set.js";
import { V8 } from "../constants/index.js";
import { getOwnShare } from "../decoding/maps.js";
import type { HeapMemory } from "../memory/heap-memory.js";
import type { Ref } from "../memory/page-table.js";
import { countOwnDescriptors, getDescriptor } from "../objects/properties.js";
import { isInternalizedType } from "../objects/strings.js";

/** The errors of a sum of chunks: the least, and if they share strings or have many hidden classes. */
const [MIN_RELATIVE_ERROR, MAX_RELATIVE_ERROR] = [0.005, 0.04];

/**
 * The internalized strings and the maps that the earlier chunks of a streamed value have counted. The whole value
 * would have each once. They are known by a hash of their contents, since a chunk is freed before the next is read.
 */
export class ChunkHistory {
  mapCount = 0;
  hiddenClassBytes = 0;
  private hasSharedStrings = false;
  private readonly tokens: HashSet = new HashSet();
  /** Those of the current traversal, which may yet be discarded. */
  private readonly newTokens: IntList = new IntList();

  hasString(memory: HeapMemory, object: Ref, type: number): boolean {
    if (!isInternalizedType(type)) return false;
    const isKnown = this.has(
      combineHashes(memory.readInt(object, V8.Name.rawHashField), memory.readInt(object, V8.String.length)),
    );
    this.hasSharedStrings ||= isKnown;
    return isKnown;
  }

  hasMap(memory: HeapMemory, map: Ref): boolean {
    let token = combineHashes(memory.getMapType(map), memory.readByte(map, V8.Map.instanceSizeInWords));
    for (let index = countOwnDescriptors(memory, map); index-- > 0;) {
      const key = memory.readRef(getDescriptor(memory, map, index), 0);
      token = combineHashes(token, memory.readInt(key, V8.Name.rawHashField));
    }
    return this.has(token);
  }

  /** Which strings `JSON.parse` internalizes and which maps it creates depends on what it has parsed before. */
  computeMargin(totalBytes: number): number {
    const ownBytes = getOwnShare(this.mapCount) * this.hiddenClassBytes;
    const error = this.hasSharedStrings || ownBytes > 0 ? MAX_RELATIVE_ERROR : MIN_RELATIVE_ERROR;
    return Math.min(totalBytes, error * totalBytes + ownBytes);
  }

  discardNewTokens(): void {
    this.newTokens.length = 0;
  }

  /** Call it once the traversal of a chunk is known to be valid. */
  commit(mapCount: number, hiddenClassBytes: number): void {
    for (const token of this.newTokens.toArray()) this.tokens.add(token);
    this.mapCount += mapCount;
    this.hiddenClassBytes += hiddenClassBytes;
  }

  private has(token: number): boolean {
    if (this.tokens.has(token)) return true;
    this.newTokens.push(token);
    return false;
  }
}

function combineHashes(hash: number, value: number): number {
  return (Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) + value) | 0;
}
