import type { HeapGraph } from "../../../graph/heap-graph.js";
import { WasteLog } from "../../../graph/waste-log.js";
import { V8Sizes } from "../../../layouts/v8/sizes.js";
import type { Snapshot } from "../snapshot.js";
import { findObjectWaste } from "./objects.js";
import { findStringWaste } from "./strings.js";

/** A hidden class, properties, elements and a length. */
const ARRAY_SLOTS = 4;

export function findWaste(snapshot: Snapshot, graph: HeapGraph): WasteLog {
  const log = new WasteLog();
  // The sizes that waste depends on are the same in every version of V8.
  const sizes = new V8Sizes({ v8Major: 0, pointerCompression: hasPointerCompression(graph) });
  findStringWaste(snapshot, graph, sizes, log);
  findObjectWaste(snapshot, graph, sizes, log);
  return log;
}

/** The header omits whether pointers are compressed, but the shallow size of an Array implies it. */
function hasPointerCompression({ count, type, types, selfBytes }: HeapGraph): boolean {
  for (let node = 0; node < count; node++) {
    if (selfBytes[node] === 4 * ARRAY_SLOTS && types[type[node]].name === "Array") return true;
  }
  return false;
}
