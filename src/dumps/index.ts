export type { VmOptions } from "../layouts/jvm/vm.js";
export type { Report, RetainingPath } from "../report/report.js";
export { type HeapFormat, heapFormatOf } from "./format.js";
export { HeapDumpError } from "./input/dump-error.js";
export { type FindLeaksOptions, findLeaks, type LeakReport } from "./live/find-leaks.js";
export { type MeasureOptions, measure, type SnapshotMeasurement } from "./live/measure.js";
export type { HeapProgress } from "./progress.js";
export { type ReadHeapOptions, readHeap } from "./read-heap.js";
