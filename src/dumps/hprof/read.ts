import { addSyntheticLabel, type HeapGraph } from "../../graph/heap-graph.js";
import type { Checkpoint } from "../../graph/task.js";
import type { VmOptions } from "../../layouts/jvm/vm.js";
import type { StreamWindow } from "../input/stream-window.js";
import { NameResolver } from "./contents/names.js";
import { getLayout, type HprofDump } from "./dump.js";
import { linkReferences } from "./link.js";
import { classifyNodes, computeShallowSizes, ownsNativeMemory } from "./nodes.js";
import { parseHprof } from "./parse.js";
import { DIRECT_BUFFER, STACK_CHUNK } from "./records/classes.js";
import { JNI_GLOBALS } from "./records/tags.js";
import { selectRootClasses } from "./root-classes.js";
import { addRootList } from "./root-list.js";
import { detectVm } from "./sizing/detect-vm.js";
import { createThreadRoots, isVirtualThread } from "./threads.js";
import { findWaste } from "./waste/waste.js";

const UNKNOWN_VM = "cannot detect the VM: set jvm.jdk, since no Unsafe class precedes the end of the dump";

/** @param file The path that `input` reads. Names are read from it in later passes. */
export async function readHprof(
  file: string | URL,
  input: StreamWindow,
  overrides: VmOptions,
  checkpoint: Checkpoint,
): Promise<HeapGraph> {
  const parser = await parseHprof(file, input, checkpoint);
  const { labels, classes, objects, roots } = parser;
  const vm = detectVm(classes, objects, overrides);
  if (!vm) throw input.createError(UNKNOWN_VM);

  const { threads, directEdges } = addRootList(objects, classes, roots, labels);
  const dangling = await linkReferences(objects, classes.layouts, checkpoint);
  const { count, layout, firstEdge, recordOffsets } = objects;
  const { target, label, edgeStrength } = objects.references;
  for (const [edge, node] of directEdges) target[edge] = node;
  const dump: HprofDump = { recordOffsets, classes, labels, count, layout, firstEdge, target, label };
  const rootClasses = selectRootClasses(dump, threads, objects.index.findNode.bind(objects.index));
  const names = new NameResolver(dump, parser.instanceDataCache, checkpoint);
  const listCaptured = (className: string): IteratorObject<[node: number, value: number]> =>
    objects.capturedValues.entries().filter(([node]) => getLayout(dump, node).name === className);
  const stackChunks = new Map(listCaptured(STACK_CHUNK));
  const selfBytes = computeShallowSizes(objects, classes, vm, stackChunks);
  const hasVirtualThreadRoots = threads.some(({ thread }) => isVirtualThread(dump, thread));
  // The roots of the CDS archive are in JNI globals, and include the mirrors of unloaded classes, which HotSpot skips.
  const jniGlobals = new Set(roots.others.get(JNI_GLOBALS)?.map((address) => objects.index.findNode(address)));
  const graph: HeapGraph = {
    ...classifyNodes(dump, rootClasses, objects.trackedNodes.toArray()),
    count,
    selfBytes,
    firstEdge,
    target,
    label,
    edgeStrength,
    labels,
    ephemeronPartners: new Map(),
    unseen: [
      { what: "objects that the dump leaves out", nodes: dangling.filter((node) => !jniGlobals.has(node)) },
      { what: "elements past the 4 GB that a dump has of an array", nodes: Int32Array.from(objects.truncatedArrays) },
      {
        what: "local variables of virtual threads",
        nodes: Int32Array.from(hasVirtualThreadRoots ? [] : stackChunks.keys()),
      },
    ],
    vm: vm.name,
    isPartial: parser.truncation !== undefined,
    nativeBytes: new Map(listCaptured(DIRECT_BUFFER).filter(([buffer]) => ownsNativeMemory(dump, buffer))),
    namedRoots: [
      ...rootClasses.map(({ node, name }) => ({ node, label: addSyntheticLabel(labels, name) })),
      ...(await createThreadRoots(dump, threads, names)),
    ],
    getMemberName: (owner, edge) => names.getMemberName(owner, edge),
    readMissingNames: () => names.readMissing(),
    findWaste: () => findWaste(dump, graph, vm, checkpoint),
  };
  return graph;
}
