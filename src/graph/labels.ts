import { isIndex } from "../read/array-keys.js";
import { formatFieldSegment, formatMemberSegment } from "../read/path-segments.js";
import type { ReflectedKind } from "../read/reflected-kind.js";
import type { Label } from "./spanning-tree.js";

export const ROOT = 0;
export const ELEMENT = 1;
export const SET_MEMBER = 2;
export const MAP_KEY = 3;
export const MAP_VALUE = 4;
export const TABLE_VALUE = 5;
export const INNER = 6;

const BUILT_IN_LABELS: readonly Label[] = [
  { text: "", role: "field" },
  { text: "[*]", role: "member" },
  { text: "[*]", role: "member" },
  { text: ".keys()[*]", role: "member" },
  { text: "[*]", role: "member" },
  { text: "[*]", role: "member" },
  { text: "", role: "inner" },
];
/** Bounds the table. Further field names are aggregated like dictionary keys. */
const MAX_LABELS: number = 2 ** 20;
const COLLECTIONS: readonly (ReflectedKind | undefined)[] = [undefined, "array", "set", "map", "map", "table"];

export function isField(label: number): boolean {
  return label >= BUILT_IN_LABELS.length;
}

/** Interns the edge labels. */
export class Labels {
  readonly all: Label[];
  private readonly byKey: Map<PropertyKey, number> = new Map();
  /** The keys of Map and dictionary members. */
  private readonly keys: unknown[] = [];

  constructor(initialLabels: readonly Label[] = BUILT_IN_LABELS) {
    this.all = [...initialLabels];
  }

  internField(key: PropertyKey): number {
    let label = this.byKey.get(key);
    if (label !== undefined) return label;
    if (isIndex(key) || key === "[*]" || this.all.length === MAX_LABELS) return TABLE_VALUE;
    label = this.all.push(new FieldLabel(key)) - 1;
    this.byKey.set(key, label);
    return label;
  }

  /** Stores `key`, and returns the member index to pass to `getMemberName`. */
  storeKey(key: unknown): number {
    return this.keys.push(key) - 1;
  }

  /** A caller that stores the keys itself replaces this. */
  getKey: (member: number) => unknown = (member) => this.keys[member];

  getMemberName(label: number, member: number): string | undefined {
    const kind = COLLECTIONS[label];
    const isKeyed = label === MAP_VALUE || label === TABLE_VALUE;
    const key = isKeyed ? this.getKey(member) : undefined;
    return kind === undefined || key === "[*]" ? undefined : formatMemberSegment(kind, member, isKeyed, key);
  }
}

/** Formats its text lazily, since most labels of an irregular document are never shown. */
class FieldLabel implements Label {
  readonly role = "field";

  constructor(private readonly key: PropertyKey) {}

  get text(): string {
    return formatFieldSegment(this.key);
  }
}
