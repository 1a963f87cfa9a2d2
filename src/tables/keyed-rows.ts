import type { MapChoice } from "../layouts/jvm/containers.js";
import { computeHashCode } from "../layouts/jvm/hash-codes.js";
import type { Language } from "../layouts/jvm/type-resolver.js";
import type { ContainerType, JvmType } from "../layouts/jvm/types.js";
import type { DataType } from "../layouts/spark/data-type.js";
import { getCell, type Rows } from "../layouts/spark/values.js";
import type { CollectionSizer } from "../streaming/chunk-target.js";
import { TokenPool } from "../walk/token-pool.js";
import { formatCanonicalKey, KeySet } from "./key-set.js";
import type { RecordClass } from "./record-class.js";

/** The result types of `collectAsMap` and `Collectors.toMap`. */
const DEFAULT_MAPS: Record<Language, MapChoice> = { scala: "scala.mutable.HashMap", java: "HashMap" };
/** The kinds that have several representations of one value, and are hashed by their normalized text. */
const NORMALIZED_KINDS: readonly string[] = ["decimal", "timestamp"];

export interface KeySize {
  readonly column: string;
  /** The class of the map. */
  readonly map: string;
  /** The rows that are omitted because an earlier row has the same key. */
  readonly repeats: number;
}

/** A map of a table's rows by one column, as `rows.map(row => row.id -> row).toMap` builds it. */
export class KeyedRows {
  readonly #keys = new KeySet();
  readonly #pool = new TokenPool();
  readonly #jvmType: JvmType;
  readonly #dataType: DataType;
  readonly #map: ContainerType;
  #duplicateCount = 0;
  #boxBytes = 0;
  #mapBytes: number | undefined;

  constructor(
    private readonly column: string,
    { mapper, options, fields, summary }: RecordClass,
  ) {
    const type = mapper.record?.fields.get(column) as JvmType;
    this.#jvmType = type.kind === "option" ? type.item : type;
    this.#dataType = fields.get(column) as DataType;
    this.#map = mapper.builtins.containers[options.map ?? DEFAULT_MAPS[summary.language]];
  }

  /** Returns the indexes of the rows whose key is a duplicate. */
  add(rows: Rows): number[] {
    const type = this.#jvmType;
    const isNormalized = NORMALIZED_KINDS.includes(this.#dataType.kind);
    const duplicates: number[] = [];
    for (const [index, row] of rows.entries()) {
      const key = getCell(row, this.column);
      const text = formatCanonicalKey(key, this.#dataType);
      const hashed = key !== null && (isNormalized || typeof key === "object") ? text : key;
      if (!this.#keys.add(text, computeHashCode(hashed, type, 0))) duplicates.push(index);
      // A primitive field is boxed to become a key. The traversal rejects a value that is not convertible.
      else if (type.kind === "primitive") this.#boxBytes += Math.max(0, type.box.computeSize(key, this.#pool));
    }
    this.#duplicateCount += duplicates.length;
    return duplicates;
  }

  getSize(): KeySize {
    return { column: this.column, map: this.#map.name, repeats: this.#duplicateCount };
  }

  /** Returns a collection that has the size of the map instead of the size of `list`. */
  replaceList(list: CollectionSizer, boxesKeys: boolean): CollectionSizer {
    return { ...list, type: this.#map.name, computeBytes: () => this.#getMapSize() + (boxesKeys ? this.#boxBytes : 0) };
  }

  #getMapSize(): number {
    const map = this.#map;
    const keys = this.#keys;
    this.#mapBytes ??= map.computeSize(keys.size, this.#pool, map.needsHashCodes ? keys.getHashCodes() : undefined);
    return this.#mapBytes;
  }
}
