export { type BroadcastOptions, type BroadcastSize, broadcastSize } from "./api/broadcast-size.js";
export { classInfo } from "./api/class-info.js";
export { compare } from "./api/compare.js";
export { type EntryOptions, entrySize } from "./api/entry-size.js";
export { estimate } from "./api/estimate.js";
export { type AsyncOptions, estimateAsync, type Progress } from "./api/estimate-async.js";
export { type ExplainOptions, explain } from "./api/explain.js";
export type { Options } from "./api/options.js";
export { SizeTracker, type TrackerOptions } from "./api/size-tracker.js";
export type { ClassInfo, FieldInfo, Layout } from "./layouts/layout.js";
export { knownSize } from "./read/known-size.js";
export type {
  Branch,
  BranchKind,
  Instance,
  Report,
  RetainingPath,
  SteadyGrowth,
  TypeTotal,
  Unseen,
  Waste,
  WasteKind,
} from "./report/report.js";
export { formatReport } from "./report/text/format-report.js";
