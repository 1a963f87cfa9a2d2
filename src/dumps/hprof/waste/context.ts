import type { HeapGraph } from "../../../graph/heap-graph.js";
import type { WasteLog } from "../../../graph/waste-log.js";
import type { Vm } from "../../../layouts/jvm/vm.js";
import type { HprofDump } from "../dump.js";

/** The inputs and the output of each waste finder. */
export interface WasteContext {
  readonly dump: HprofDump;
  readonly graph: HeapGraph;
  readonly vm: Vm;
  /** From `countRetainers`. A remedy frees an object only if it has one retainer. */
  readonly retainerCounts: Uint8Array;
  readonly log: WasteLog;
}

/** Yields the direct instances of the classes in `names`. */
export function* iterateInstances({ count, layout, classes }: HprofDump, names: readonly string[]): Generator<number> {
  const isSelected = Uint8Array.from(classes.layouts, ({ name }) => (names.includes(name) ? 1 : 0));
  for (let node = 0; node < count; node++) if (isSelected[layout[node]] === 1) yield node;
}
