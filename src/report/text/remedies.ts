import type { Report, WasteKind } from "../report.js";

/** The remedy for each kind of waste. `jvm` overrides `v8` for a JVM dump. */
const REMEDIES: Readonly<Record<WasteKind, { readonly v8: string; readonly jvm?: string }>> = {
  "duplicate strings": {
    v8: "Keep one copy of each: look it up in a Map of those seen.",
    jvm: "Keep one copy of each: call intern(), or use an enum.",
  },
  slices: { v8: "Store a copy, so that the parent string is freed: JSON.parse(JSON.stringify(text))." },
  concatenations: { v8: "Store a flat copy: JSON.parse(JSON.stringify(text)), or build it with join()." },
  "spare room": {
    v8: "Store a copy once it is complete: array.slice(), or a literal with all fields.",
    jvm: "Give the size when you create it, or call trimToSize().",
  },
  "empty collections": {
    v8: "Create it on first use, or share one empty one.",
    jvm: "Create it on first use, or share List.of() and its like.",
  },
  "boxed numbers": {
    v8: "Keep them in a Float64Array or an array of numbers only, or as small integers.",
    jvm: "Use a primitive field or array.",
  },
  "dictionary mode": { v8: "Set a property to undefined in place of delete, or store a copy: { ...object }." },
};

export function describeRemedy(what: WasteKind, { vm }: Report): string {
  const { v8, jvm = v8 } = REMEDIES[what];
  return vm === undefined ? v8 : jvm;
}
