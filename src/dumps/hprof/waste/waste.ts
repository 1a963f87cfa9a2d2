import { countRetainers, type HeapGraph } from "../../../graph/heap-graph.js";
import type { Checkpoint } from "../../../graph/task.js";
import { WasteLog } from "../../../graph/waste-log.js";
import type { Vm } from "../../../layouts/jvm/vm.js";
import { rereadObjects } from "../contents/reread.js";
import type { HprofDump } from "../dump.js";
import { findBoxes } from "./boxes.js";
import { ContainerWasteFinder } from "./containers.js";
import { DuplicateStringFinder, MAX_HASHED_BYTES } from "./duplicates.js";

export async function findWaste(dump: HprofDump, graph: HeapGraph, vm: Vm, checkpoint: Checkpoint): Promise<WasteLog> {
  const context = { dump, graph, vm, retainerCounts: countRetainers(graph), log: new WasteLog() };
  const containers = new ContainerWasteFinder(context);
  const strings = new DuplicateStringFinder(context);
  function* iterateNeededNodes(): Generator<number> {
    for (let node = 0; node < dump.count; node++)
      if (containers.needsContents(node) || strings.needsContents(node)) yield node;
  }
  const options = { nodes: iterateNeededNodes(), maxBytes: MAX_HASHED_BYTES, checkpoint };
  await rereadObjects(dump, options, (node, input, start, end) => {
    if (containers.needsContents(node)) containers.check(node, input.view, start);
    else strings.hash(node, input.bytes, start, end);
  });
  containers.checkSets();
  strings.check();
  findBoxes(context);
  return context.log;
}
