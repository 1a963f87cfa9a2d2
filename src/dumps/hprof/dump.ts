import { GC_ROOT } from "../../graph/heap-graph.js";
import type { Labels } from "../../graph/labels.js";
import type { ClassLayout, ClassTable } from "./records/classes.js";
import type { RecordOffset } from "./records/objects.js";

/** A dump whose references have been resolved to nodes. */
export interface HprofDump {
  readonly recordOffsets: readonly RecordOffset[];
  readonly classes: ClassTable;
  readonly labels: Labels;
  readonly count: number;
  /** For each node, its index in `classes.layouts`. */
  readonly layout: Int32Array;
  readonly firstEdge: Int32Array;
  readonly target: Int32Array;
  readonly label: Int32Array;
}

export function getLayout({ classes, layout }: HprofDump, node: number): ClassLayout {
  return classes.layouts[layout[node]];
}

/** Returns the target of the first edge of `node` with the `expected` label, or `GC_ROOT` for null. */
export function findChild({ firstEdge, target, label }: HprofDump, node: number, expected: number): number {
  for (let edge = firstEdge[node]; node !== GC_ROOT && edge < firstEdge[node + 1]; edge++) {
    if (label[edge] === expected) return target[edge];
  }
  return GC_ROOT;
}

export function getField(dump: HprofDump, node: number, name: string): number {
  return findChild(dump, node, dump.labels.internField(name));
}
