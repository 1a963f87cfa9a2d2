import { IntList } from "../../collections/columns.js";
import type { SnapshotHeader } from "./header.js";
import type { SnapshotStrings } from "./strings.js";
import { EdgeKind, type EdgeTable } from "./tables.js";

const FIELD_BITS: number = (1 << EdgeKind.property) | (1 << EdgeKind.context);

/** The names of properties, variables and internal fields. Each is decoded once, so that loops compare ids. */
export class EdgeNames {
  /** For each string index, the result of `getNameId` for its text, or 0 if that has not been called. */
  readonly nameIds: Uint8Array;
  private readonly nameIdsByText = new Map<string, number>();
  /** For each string index, a bit per edge kind that uses it. The last entry covers all truncated strings. */
  private readonly uses: Uint8Array;
  private readonly indexes: Int32Array;
  private readonly texts: string[];

  constructor(header: SnapshotHeader, edges: EdgeTable, strings: SnapshotStrings) {
    const uses = computeUses(edges, header.edges.count, strings.count);
    this.uses = uses;
    this.nameIds = new Uint8Array(uses.length);
    const indexes = new IntList();
    for (let index = 0; index < uses.length; index++) {
      // Skips the unique names of table slots and WeakMap entries, which start with a digit.
      if (uses[index] & FIELD_BITS || (uses[index] !== 0 && !strings.startsWithDigit(index))) indexes.push(index);
    }
    this.indexes = indexes.toArray();
    this.texts = Array.from(this.indexes, (index) => strings.get(index));
  }

  /** Ids have 8 bits, so this is only for the constant names in this directory. */
  getNameId(text: string): number {
    return this.nameIdsByText.get(text) ?? this.addNameId(text);
  }

  /** Returns `convert(text)` for each string index that names a property or a variable. It is as long as `nameIds`. */
  mapFields(convert: (text: string) => number): Int32Array {
    const { uses, indexes, texts } = this;
    const results = new Int32Array(uses.length);
    indexes.forEach((index, position) => {
      if (uses[index] & FIELD_BITS) results[index] = convert(texts[position]);
    });
    return results;
  }

  private addNameId(text: string): number {
    const { texts, nameIdsByText } = this;
    const nameId = nameIdsByText.size + 1;
    nameIdsByText.set(text, nameId);
    for (let position = texts.indexOf(text); position >= 0; position = texts.indexOf(text, position + 1))
      this.nameIds[this.indexes[position]] = nameId;
    return nameId;
  }
}

function computeUses({ kind, name }: EdgeTable, edgeCount: number, stringCount: number): Uint8Array {
  const uses = new Uint8Array(stringCount + 1);
  for (let edge = 0; edge < edgeCount; edge++) {
    if (kind[edge] !== EdgeKind.other && kind[edge] <= EdgeKind.context)
      uses[Math.min(name[edge], stringCount)] |= 1 << kind[edge];
  }
  return uses;
}
