import { createArgumentError } from "../../validation/arguments.js";
import { createVm, type VmOptions } from "../jvm/vm.js";
import { ceilToPowerOfTwo } from "../power-of-two.js";

export const MIB: number = 2 ** 20;
const GIB = 2 ** 30;
/** These four are from memory/UnifiedMemoryManager.scala and the defaults of `spark.memory.*`. */
const RESERVED_BYTES = 300 * MIB;
const MIN_HEAP_BYTES = 1.5 * RESERVED_BYTES;
const MEMORY_FRACTION = 0.6;
const STORAGE_FRACTION = 0.5;
/** The rest are from `defaultPageSizeBytes` in memory/MemoryManager.scala. */
const SAFETY_FACTOR = 16;
const [MIN_PAGE_BYTES, MAX_PAGE_BYTES] = [MIB, 64 * MIB];
/** Spark subtracts it from the page size, so that a page fills whole G1 regions. */
export const ARRAY_HEADER_BYTES = 16;

export interface MemoryOptions {
  /** `spark.driver.memory`, in bytes. Default 1 GiB. */
  readonly driverMemory?: number | undefined;
  /** `spark.driver.cores`, or in client mode the number of processors of the driver's machine. Default 1. */
  readonly driverCores?: number | undefined;
  /** `spark.executor.memory`, in bytes. Default 1 GiB. */
  readonly executorMemory?: number | undefined;
  /** `spark.executor.cores`. Default 1. */
  readonly executorCores?: number | undefined;
  /** `spark.driver.maxResultSize`, in bytes; 0 is unlimited. Default 1 GiB. */
  readonly maxResultSize?: number | undefined;
}

export type MemorySettings = Readonly<Record<keyof MemoryOptions | "jdk", number>>;

export function parseMemoryOptions(options: MemoryOptions & VmOptions): MemorySettings {
  const parse = (name: keyof MemoryOptions, defaultValue: number, min: number, expected: string): number => {
    const value = options[name] ?? defaultValue;
    if (typeof value !== "number" || !Number.isFinite(value) || value < min || (min === 1 && value % 1 !== 0))
      throw createArgumentError(name, expected, value);
    return value;
  };
  const expectedHeap = `at least 450 MiB (${MIN_HEAP_BYTES} bytes), or Spark does not start`;
  return {
    jdk: createVm(options).jdk,
    driverMemory: parse("driverMemory", GIB, MIN_HEAP_BYTES, expectedHeap),
    driverCores: parse("driverCores", 1, 1, "a positive integer"),
    executorMemory: parse("executorMemory", GIB, MIN_HEAP_BYTES, expectedHeap),
    executorCores: parse("executorCores", 1, 1, "a positive integer"),
    maxResultSize: parse("maxResultSize", GIB, 0, "a non-negative number of bytes"),
  };
}

/** Returns the memory that storage and execution share. */
export function getUnifiedMemory(heapBytes: number): number {
  return (heapBytes - RESERVED_BYTES) * MEMORY_FRACTION;
}

/** Returns the default of `spark.buffer.pageSize`. */
export function getPageSize(heapBytes: number, coreCount: number): number {
  const executionBytes = getUnifiedMemory(heapBytes) * (1 - STORAGE_FRACTION);
  const bytes = ceilToPowerOfTwo(Math.floor(executionBytes / coreCount / SAFETY_FACTOR));
  return Math.min(MAX_PAGE_BYTES, Math.max(MIN_PAGE_BYTES, bytes)) - ARRAY_HEADER_BYTES;
}
