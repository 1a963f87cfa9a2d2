import { countRetainers, type HeapGraph, NodeScope } from "../../../graph/heap-graph.js";
import { INNER } from "../../../graph/labels.js";
import type { WasteLog } from "../../../graph/waste-log.js";
import type { V8Sizes } from "../../../layouts/v8/sizes.js";
import { NONE, type Snapshot } from "../snapshot.js";
import { EdgeKind } from "../tables.js";

/** A backing store's hidden class and length. */
const STORE_HEADER_SLOTS = 2;
/** A dictionary has six counts and flags, and then a key, a value and details for each property. */
const [DICTIONARY_PREFIX_SLOTS, DICTIONARY_ENTRY_SLOTS] = [6, 3];
/** An object with more properties is a hash table, for which dictionary mode is appropriate. */
const MAX_FAST_PROPERTIES = 128;

/**
 * A snapshot omits small integers, unboxed doubles and array lengths. A slot without an edge may be unused or contain a
 * number, so the saving for such slots is an upper bound.
 */
export function findObjectWaste(snapshot: Snapshot, graph: HeapGraph, sizes: V8Sizes, log: WasteLog): void {
  const { type, types, selfBytes, scope } = graph;
  const retainerCounts = countRetainers(graph);
  const previousCapacities = computePushCapacities();

  const checkArray = (array: number): void => {
    const store = snapshot.findChild(array, "elements");
    if (store === NONE || scope[store] !== NodeScope.data) {
      if (retainerCounts[array] === 1) log.add(array, "empty collections", selfBytes[array]);
      return;
    }
    const capacity = selfBytes[store] / sizes.slot - STORE_HEADER_SLOTS;
    const previousCapacity = previousCapacities.get(capacity);
    const visibleLength = getVisibleLength(snapshot, array);
    // The length of a numeric array is unknown, unless its capacity results from `push`.
    if (retainerCounts[store] > 1 || (visibleLength === 0 && previousCapacity === undefined)) return;
    const length = visibleLength || (previousCapacity ?? 0) + 1;
    log.add(array, "spare room", (capacity - length) * sizes.slot, 1, visibleLength === 0);
  };

  const checkTable = (collection: number, slotsPerEntry: number): void => {
    const table = snapshot.findChild(collection, "table");
    const emptyBytes = sizes.computeOrderedTableSize(0, slotsPerEntry);
    if (table === NONE || retainerCounts[collection] !== 1 || selfBytes[table] !== emptyBytes) return;
    if ([...snapshot.iterateEdges(table)].some((edge) => graph.label[edge] !== INNER)) return;
    log.add(collection, "empty collections", selfBytes[collection] + selfBytes[table], 1, true);
  };

  const checkProperties = (object: number): void => {
    const store = snapshot.findChild(object, "properties");
    if (store === NONE || snapshot.getKind(store) !== "array") return;
    const keys = countKeys(snapshot, store);
    if (keys === 0 || keys > MAX_FAST_PROPERTIES) return;
    log.add(object, "dictionary mode", selfBytes[object] + selfBytes[store] - sizes.computeGrownRecordSize(keys));
  };

  for (let node = 0; node < snapshot.count; node++) {
    if (scope[node] !== NodeScope.data) continue;
    const kind = snapshot.getKind(node);
    const { name } = types[type[node]];
    // With `exposeNumericValues`, small integers get nodes of no size.
    if (kind === "number" && retainerCounts[node] === 1) log.add(node, "boxed numbers", selfBytes[node]);
    if (kind !== "object") continue;
    if (name === "Array") checkArray(node);
    else if (name === "Map" || name === "Set") checkTable(node, name === "Map" ? 2 : 1);
    else checkProperties(node);
  }
}

/** Maps each capacity that `push` produces to the previous one (`JSObject::NewElementsCapacity`). */
function computePushCapacities(): Map<number, number> {
  const before = new Map<number, number>();
  for (let capacity = 0; capacity < 2 ** 30;) {
    const next = capacity + 1 + ((capacity + 1) >> 1) + 16;
    before.set(next, capacity);
    capacity = next;
  }
  return before;
}

/** Returns the length up to the last element that is not a small integer or an unboxed double. */
function getVisibleLength(snapshot: Snapshot, array: number): number {
  let length = 0;
  for (const edge of snapshot.iterateEdges(array)) {
    if (snapshot.edges.kind[edge] === EdgeKind.element) length = Math.max(length, snapshot.edges.name[edge] + 1);
  }
  return length;
}

function countKeys(snapshot: Snapshot, store: number): number {
  const isKey = (edge: number): boolean =>
    (snapshot.getSlot(edge) - DICTIONARY_PREFIX_SLOTS) % DICTIONARY_ENTRY_SLOTS === 0;
  return snapshot.iterateEdges(store).reduce((count, edge) => count + Number(isKey(edge)), 0);
}
