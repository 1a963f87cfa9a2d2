import { addSyntheticLabel, EdgeStrength } from "../../graph/heap-graph.js";
import { ELEMENT, type Labels, MAP_KEY, MAP_VALUE, SET_MEMBER, TABLE_VALUE } from "../../graph/labels.js";
import { formatFieldSegment, formatMemberSegment } from "../../read/path-segments.js";
import type { Snapshot } from "./snapshot.js";
import { EdgeKind } from "./tables.js";

/** An OrderedHashTable has three counts and its buckets, then twice as many entries. The header takes two slots. */
const COUNT_SLOTS = 3;
const HEADER_SLOTS = 2;
/** Key, value and chain. A Set's entries have no value. */
const MAP_ENTRY_SLOTS = 3;
const EPHEMERON_NAME = /^\d+ \/ part of key /;

/** Labels the members of a Map or Set, for which the snapshot has only slot numbers. */
export function labelTable(snapshot: Snapshot, table: number, label: Int32Array): void {
  const buckets = countMapBuckets(snapshot.nodes.selfBytes[table]);
  const { firstEdge } = snapshot.nodes;
  for (let edge = firstEdge[table]; edge < firstEdge[table + 1]; edge++) {
    const slot = snapshot.getSlot(edge);
    if (Number.isNaN(slot)) continue;
    if (buckets === undefined) label[edge] = SET_MEMBER;
    else label[edge] = (slot - COUNT_SLOTS - buckets) % MAP_ENTRY_SLOTS === 0 ? MAP_KEY : MAP_VALUE;
  }
}

/** At most one of the slot widths 8 and 4 gives a power of two. Neither does for a Set's table. */
function countMapBuckets(tableBytes: number): number | undefined {
  return [8, 4]
    .map((slotBytes) => (tableBytes / slotBytes - HEADER_SLOTS - COUNT_SLOTS) / (1 + 2 * MAP_ENTRY_SLOTS))
    .find((buckets) => buckets >= 2 && Number.isInteger(Math.log2(buckets)));
}

export function getMemberName(snapshot: Snapshot, label: number, edge: number): string | undefined {
  const { name, target } = snapshot.edges;
  if (label === ELEMENT) return formatMemberSegment("array", name[edge], false, undefined);
  if (label === TABLE_VALUE && snapshot.edges.kind[edge] === EdgeKind.property)
    return formatFieldSegment(snapshot.getEdgeName(edge));
  // A key that is a small integer has no edge.
  if (label !== MAP_VALUE || edge === 0 || snapshot.getSlot(edge - 1) !== snapshot.getSlot(edge) - 1) return undefined;
  const key = target[edge - 1];
  return snapshot.getKind(key) === "string"
    ? formatMemberSegment("map", 0, true, snapshot.strings.get(snapshot.nodes.name[key]))
    : undefined;
}

/**
 * A WeakMap's value has one edge from its key and one from the table. V8 truncates the long names that would pair them,
 * so they are paired through the table's weak edges to the key and the value, which directly precede the edge.
 */
export function pairEphemerons(
  snapshot: Snapshot,
  { label, edgeStrength }: { label: Int32Array; edgeStrength: Uint8Array },
  labels: Labels,
): Map<number, number> {
  const ephemeronPartners = new Map<number, number>();
  const { firstEdge } = snapshot.nodes;
  const { kind, name, target } = snapshot.edges;
  const isEphemeron = (edge: number): boolean =>
    kind[edge] === EdgeKind.internal &&
    Number.isNaN(snapshot.getSlot(edge)) &&
    EPHEMERON_NAME.test(snapshot.strings.get(name[edge]));
  /** For each key, its unpaired values and their tables. */
  const entries = new Map<number, { value: number; table: number }[]>();
  const arrayKind = snapshot.header.nodes.kinds.indexOf("array");
  for (let table = 0; table < snapshot.count; table++) {
    if (snapshot.nodes.kind[table] !== arrayKind) continue;
    for (let edge = firstEdge[table] + 2; edge < firstEdge[table + 1]; edge++) {
      if (kind[edge - 2] !== EdgeKind.weak || !isEphemeron(edge)) continue;
      const key = target[edge - 2];
      edgeStrength[edge] = EdgeStrength.fromTable;
      label[edge] = TABLE_VALUE;
      ephemeronPartners.set(edge, key);
      entries.getOrInsert(key, []).push({ value: target[edge], table });
    }
  }
  const fromKey = addSyntheticLabel(labels, "(WeakMap value)");
  for (const [key, unpaired] of entries) {
    for (let edge = firstEdge[key]; edge < firstEdge[key + 1]; edge++) {
      const index =
        edgeStrength[edge] === EdgeStrength.fromTable ? -1 : unpaired.findIndex(({ value }) => value === target[edge]);
      if (index < 0 || !isEphemeron(edge)) continue;
      edgeStrength[edge] = EdgeStrength.fromKey;
      label[edge] = fromKey;
      ephemeronPartners.set(edge, unpaired.splice(index, 1)[0].table);
    }
  }
  return ephemeronPartners;
}
