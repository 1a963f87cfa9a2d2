import { INNER } from "../../../graph/labels.js";
import { computeArraySize, getFieldSize } from "../../../layouts/jvm/vm.js";
import { findChild, getLayout } from "../dump.js";
import { createFieldReader } from "../records/class-dump.js";
import type { ClassLayout } from "../records/classes.js";
import { iterateInstances, type WasteContext } from "./context.js";

interface ContainerRule {
  readonly sizeField: string;
  /** Whether its capacity can be trimmed to its size. */
  readonly canTrim: boolean;
  /** Whether one shared empty instance could replace all empty ones. */
  readonly canShare: boolean;
}

interface ContainerReader extends ContainerRule {
  /** Returns the number of used elements in its backing array. */
  readSize(view: DataView, start: number): number;
}

const createListRule = (sizeField: string): ContainerRule => ({ sizeField, canTrim: true, canShare: true });
const createFixedRule = (sizeField: string): ContainerRule => ({ sizeField, canTrim: false, canShare: true });

const CONTAINERS: ReadonlyMap<string, ContainerRule> = new Map([
  ["java.lang.AbstractStringBuilder", { sizeField: "count", canTrim: true, canShare: false }],
  ["java.util.ArrayList", createListRule("size")],
  ["java.util.HashMap", createFixedRule("size")],
  ["java.util.Hashtable", createFixedRule("count")],
  ["java.util.IdentityHashMap", createFixedRule("size")],
  ["java.util.LinkedList", createFixedRule("size")],
  ["java.util.PriorityQueue", createFixedRule("size")],
  ["java.util.TreeMap", createFixedRule("size")],
  ["java.util.Vector", createListRule("elementCount")],
  ["java.util.concurrent.ConcurrentHashMap", createFixedRule("baseCount")],
  ["scala.collection.mutable.ArrayBuffer", createListRule("size0")],
  ["scala.collection.mutable.HashMap", createFixedRule("contentSize")],
  ["scala.collection.mutable.HashSet", createFixedRule("contentSize")],
]);
/** Each wraps a map. */
const SETS = ["java.util.HashSet", "java.util.LinkedHashSet", "java.util.TreeSet"];

/** Finds empty collections and unused capacity. */
export class ContainerWasteFinder {
  private readonly readers: (ContainerReader | undefined)[];
  private readonly isEmpty: Uint8Array;

  constructor(private readonly context: WasteContext) {
    this.readers = context.dump.classes.layouts.map(createReader);
    this.isEmpty = new Uint8Array(context.dump.count);
  }

  needsContents(node: number): boolean {
    return this.readers[this.context.dump.layout[node]] !== undefined;
  }

  check(node: number, view: DataView, start: number): void {
    const { dump, graph, vm, retainerCounts, log } = this.context;
    const { canTrim, canShare, readSize } = this.readers[dump.layout[node]] as ContainerReader;
    const size = readSize(view, start);
    const array = findChild(dump, node, INNER);
    const ownArrayBytes = retainerCounts[array] === 1 ? graph.selfBytes[array] : 0;
    const { element } = getLayout(dump, array);
    if (size === 0 && canShare && retainerCounts[node] === 1) {
      this.isEmpty[node] = 1;
      log.add(node, "empty collections", graph.selfBytes[node] + ownArrayBytes);
    } else if (canTrim && element !== undefined) {
      log.add(node, "spare room", ownArrayBytes - computeArraySize(vm, getFieldSize(vm, element), size));
    }
  }

  /** Adds the wrappers of the empty maps that `check` has found. */
  checkSets(): void {
    const { dump, graph, log } = this.context;
    for (const set of iterateInstances(dump, SETS)) {
      if (this.isEmpty[findChild(dump, set, INNER)] === 1) log.add(set, "empty collections", graph.selfBytes[set], 0);
    }
  }
}

function createReader(layout: ClassLayout): ContainerReader | undefined {
  // An application's subclass may have other state.
  if (!/^(?:java|scala)\./.test(layout.name)) return undefined;
  const container = layout.classChain.map(({ name }) => CONTAINERS.get(name)).find(Boolean);
  const readSizeField = container && createFieldReader(layout.classChain, container.sizeField);
  if (!readSizeField) return undefined;
  const readCoder = createFieldReader(layout.classChain, "coder");
  const readSize: ContainerReader["readSize"] = (view, start) =>
    Number(readSizeField(view, start)) * (readCoder?.(view, start) === 1 ? 2 : 1);
  return { ...container, readSize };
}
