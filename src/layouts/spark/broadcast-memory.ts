// The peak heap usage of a broadcast under G1, from BroadcastExchangeExec.scala, SparkPlan.scala and
// broadcast/TorrentBroadcast.scala. The constants marked as measured come from test/jvm/fixtures/spark-grid.jsonl.
import { alignUp } from "../jvm/vm.js";
import { ceilToPowerOfTwo } from "../power-of-two.js";
import { ARRAY_HEADER_BYTES, getPageSize, getUnifiedMemory, MIB } from "./memory-settings.js";
import {
  computeHashTableSize,
  computeIndexSize,
  INITIAL_LONG_PAGE_BYTES,
  type RelationStatistics,
} from "./relations.js";

/** The value of a broadcast variable, built from the rows that `collect()` returns. */
export interface VariableStatistics {
  readonly name: "array" | "map";
  readonly rowCount: number;
  /** The sum of the `UnsafeRow`s. */
  readonly rowBytes: number;
  readonly valueBytes: number;
  /** The objects that Java serialization assigns a handle to. */
  readonly objectCount: number;
}

export type BroadcastStatistics = (RelationStatistics | VariableStatistics) & {
  /** The compressed task results that the driver collects. */
  readonly resultBytes: number;
};

/** Measured: the live heap of an idle driver or executor. */
const IDLE_BYTES = 60 * MIB;
/** Measured: what a row's key and index entry add to the compressed pieces. */
const SERIALIZED_KEY_BYTES = 9;
/** Task results arrive in chunks of this size. */
const RESULT_CHUNK_BYTES = MIB;
/** The default of `spark.broadcast.blockSize`. */
const PIECE_BYTES = 4 * MIB;
/** An `UnsafeRow` object, the header of its array and a reference. */
const COLLECTED_ROW_BYTES = 60;
/** A slot in the three arrays of `ObjectOutputStream`'s handle table, and of `ObjectInputStream`'s. */
const [OUTPUT_HANDLE_BYTES, INPUT_HANDLE_BYTES] = [12, 9];
const INITIAL_HANDLE_CAPACITY = 11;

/** Returns the size of the compressed pieces that `TorrentBroadcast` stores beside the value. */
export function estimateSerializedSize({ name, resultBytes, rowCount }: BroadcastStatistics): number {
  return resultBytes + (name === "array" ? 0 : SERIALIZED_KEY_BYTES * rowCount);
}

export function estimateDriverPeak(statistics: BroadcastStatistics, heapBytes: number, coreCount: number): number {
  const results = computeChunkedSize(statistics.resultBytes, RESULT_CHUNK_BYTES, heapBytes);
  const pieces = computeChunkedSize(estimateSerializedSize(statistics), PIECE_BYTES, heapBytes);
  if ("valueBytes" in statistics) {
    const { rowBytes, rowCount, valueBytes, objectCount } = statistics;
    const rows = rowBytes + COLLECTED_ROW_BYTES * rowCount;
    const handles = computeHandleTableSize(objectCount, OUTPUT_HANDLE_BYTES);
    // The phases are decoding the results, deserializing the rows, and serializing the value.
    return IDLE_BYTES + Math.max(results + rows, rows + valueBytes, valueBytes + handles + pieces);
  }
  const pages = computePagesSize(statistics, heapBytes, coreCount);
  const table = computeHashTableSize(statistics);
  const hasGrown = table > computeHashTableSize({ ...statistics, keyCount: 0 });
  const growingTable = results + pages + (hasGrown ? 1.5 * table : table);
  const serializing = results + pages + computeIndexSize(statistics) + pieces;
  return IDLE_BYTES + Math.max(growingTable, serializing);
}

/** Returns the driver's heap usage while the page of a `LongHashedRelation` doubles for the last time. */
export function estimatePageGrowthPeak(statistics: BroadcastStatistics, heapBytes: number, jdk: number): number {
  if (statistics.name !== "LongHashedRelation") return 0;
  const results = computeChunkedSize(statistics.resultBytes, RESULT_CHUNK_BYTES, heapBytes);
  const table = computeHashTableSize({ ...statistics, keyCount: 0 });
  // Before JDK 21, G1 never moves a humongous array, and the new page fits in no gap that the earlier pages leave.
  const pageFactor = jdk < 21 ? 2 : 1.5;
  return IDLE_BYTES + results + table + pageFactor * computePagesSize(statistics, heapBytes, 1);
}

export function estimateExecutorPeak(statistics: BroadcastStatistics, heapBytes: number, coreCount: number): number {
  // The pieces that exceed the storage memory go to disk.
  const storedBytes = Math.min(estimateSerializedSize(statistics), getUnifiedMemory(heapBytes));
  const baseBytes = IDLE_BYTES + computeChunkedSize(storedBytes, PIECE_BYTES, heapBytes);
  if ("valueBytes" in statistics)
    return baseBytes + statistics.valueBytes + computeHandleTableSize(statistics.objectCount, INPUT_HANDLE_BYTES);
  // The deserialized page of a LongHashedRelation has no unused capacity.
  if (statistics.name === "LongHashedRelation")
    return baseBytes + statistics.recordBytes + computeIndexSize(statistics);
  const table = computeHashTableSize({ ...statistics, rowCount: statistics.keyCount });
  return baseBytes + computePagesSize(statistics, heapBytes, coreCount) + table;
}

function computePagesSize({ name, recordBytes }: RelationStatistics, heapBytes: number, coreCount: number): number {
  return name === "LongHashedRelation"
    ? ceilToPowerOfTwo(Math.max(INITIAL_LONG_PAGE_BYTES, recordBytes))
    : alignUp(recordBytes, getPageSize(heapBytes, coreCount));
}

/** Includes the previous table, which is live while the table doubles. */
function computeHandleTableSize(objectCount: number, slotBytes: number): number {
  return 1.5 * slotBytes * INITIAL_HANDLE_CAPACITY * ceilToPowerOfTwo(objectCount / INITIAL_HANDLE_CAPACITY);
}

/** An array of half a G1 region or more occupies whole regions, so that a 1 MiB chunk and its header can take 2 MiB. */
function computeChunkedSize(bytes: number, chunkBytes: number, heapBytes: number): number {
  // From `setup_heap_region_size` in HotSpot's gc/g1/heapRegion.cpp.
  const regionBytes = Math.min(32 * MIB, Math.max(MIB, ceilToPowerOfTwo(heapBytes / 2048)));
  const arrayBytes = chunkBytes + ARRAY_HEADER_BYTES;
  const chunksPerRegion = Math.floor(regionBytes / arrayBytes);
  const occupiedBytes = chunksPerRegion > 0 ? regionBytes / chunksPerRegion : alignUp(arrayBytes, regionBytes);
  return (bytes * occupiedBytes) / chunkBytes;
}
