import { hashString } from "../layouts/jvm/hash-codes.js";
import type { DataType } from "../layouts/spark/data-type.js";
import { assessFit, type FitAssessment } from "../layouts/spark/fit.js";
import { getPageSize, type MemorySettings } from "../layouts/spark/memory-settings.js";
import {
  computeIndexSize,
  createRelation,
  type Relation,
  type RelationStatistics,
} from "../layouts/spark/relations.js";
import { RowSampler } from "../layouts/spark/row-sampler.js";
import { getCell, type Rows } from "../layouts/spark/values.js";
import type { Branch, Report } from "../report/report.js";
import { sumRows } from "../report/text/columns.js";
import { BinaryRows } from "./binary-rows.js";
import { formatCanonicalKey, KeySet } from "./key-set.js";
import { createBranch, createColumnBranch, createReport } from "./report.js";

/** The default of `spark.sql.autoBroadcastJoinThreshold`, in sql/internal/SQLConf.scala. */
const THRESHOLD_BYTES = 10 * 2 ** 20;
/** The default of `spark.sql.maxBroadcastTableSize`; older versions have it in BroadcastExchangeExec.scala. */
const LIMIT_BYTES = 8 * 2 ** 30;

export interface JoinSize {
  readonly columns: readonly string[];
  readonly relation: Relation["name"] | "EmptyHashedRelation";
  /** The rows in the relation. Spark omits those with a null in their key, which match nothing. */
  readonly rows: number;
  readonly distinctKeys: number;
  /** The page size of an `UnsafeHashedRelation` on the driver. */
  readonly pageBytes?: number;
  /** The planner's estimate of the table's size, which it compares with `thresholdBytes`. */
  readonly plannerBytes: number;
  /** The default of `spark.sql.autoBroadcastJoinThreshold`. */
  readonly thresholdBytes: number;
  /** Spark rejects a relation of this many bytes, or rows. */
  readonly limitBytes: number;
  readonly limitRows: number;
}

/** The relation that a broadcast hash join builds from a table. */
export class JoinTable {
  readonly #rows: BinaryRows;
  readonly #sampler: RowSampler;
  readonly #relation: Relation;
  readonly #keyTypes: DataType[];
  readonly #pageBytes: number;
  readonly #keys = new KeySet();
  #inputRowCount = 0;

  constructor(
    private readonly columns: readonly string[],
    private readonly fields: Map<string, DataType>,
    private readonly settings: MemorySettings,
  ) {
    this.#rows = new BinaryRows(fields);
    this.#sampler = new RowSampler({ kind: "struct", fields });
    this.#keyTypes = columns.map((name) => fields.get(name) as DataType);
    this.#pageBytes = getPageSize(settings.driverMemory, settings.driverCores);
    this.#relation = createRelation(this.#keyTypes, this.#pageBytes);
  }

  add(rows: Rows): void {
    const relation = this.#relation;
    for (const row of rows) {
      const key = this.columns.map((name) => getCell(row, name));
      const index = this.#inputRowCount++;
      if (key.includes(null)) continue;
      if (relation.name === "LongHashedRelation" && !key.every(isInteger)) {
        throw new TypeError(`the join key is declared as an integer; received ${key} (at value[${index}])`);
      }
      const text = key.length === 1 ? formatCanonicalKey(key[0], this.#keyTypes[0]) : this.#formatCompositeKey(key);
      this.#keys.add(text, hashString(text));
      const rowBytes = this.#rows.add(row);
      relation.add(key, rowBytes);
      this.#sampler.add(row, rowBytes);
    }
  }

  getSize(
    elapsedMs: number,
    plannerBytes: number,
  ): FitAssessment & { report: Report; asRowsBytes: number; join: JoinSize } {
    const { name, rowLimit, recordBytes, keyRange } = this.#relation;
    const { count: rowCount, bytes: asRowsBytes } = this.#rows;
    const statistics = { name, recordBytes, keyRange, rowCount, keyCount: this.#keys.size };
    const join: JoinSize = {
      columns: this.columns,
      relation: rowCount === 0 ? "EmptyHashedRelation" : name,
      rows: rowCount,
      distinctKeys: this.#keys.size,
      ...(name === "UnsafeHashedRelation" && { pageBytes: this.#pageBytes }),
      plannerBytes,
      thresholdBytes: THRESHOLD_BYTES,
      limitBytes: LIMIT_BYTES,
      limitRows: rowLimit,
    };
    const report = createReport(join.relation, rowCount === 0 ? [] : this.#createBranches(statistics), elapsedMs);
    this.#sampler.flush();
    const broadcast = { ...statistics, resultBytes: this.#sampler.compressedBytes };
    return { report, asRowsBytes, join, ...assessFit(broadcast, this.settings, exceedsFixedLimit(join, report.bytes)) };
  }

  /** Each component is prefixed with its length, so that different keys have different text. */
  #formatCompositeKey(key: readonly unknown[]): string {
    return key.reduce<string>((text, value, index) => {
      const component = formatCanonicalKey(value, this.#keyTypes[index]);
      return `${text}${component.length}:${component}`;
    }, "");
  }

  #createBranches(statistics: RelationStatistics): Branch[] {
    const { count, bytes, columnBytes } = this.#rows;
    const { recordBytes, pagesBytes } = this.#relation;
    const columns = Array.from(this.fields, ([name, type], index) =>
      createColumnBranch("[*]", name, type, columnBytes[index], count),
    );
    const nullBitmaps = createBranch("(self)", "null bits", bytes - sumRows(columns).bytes, count);
    const children: Branch[] = [...columns, { ...nullBitmaps, path: "[*]", kind: "self" }];
    return [
      { ...createBranch("[*]", "UnsafeRow", bytes, count, children), objects: count },
      createBranch("entries", "keys and links", recordBytes - bytes, count),
      createBranch("spare", "unused page capacity", pagesBytes - recordBytes, 1),
      createBranch("index", "long[]", computeIndexSize(statistics), 1),
    ];
  }
}

export function exceedsFixedLimit({ rows, limitRows, limitBytes }: JoinSize, relationBytes: number): boolean {
  return relationBytes >= limitBytes || rows >= limitRows;
}

function isInteger(value: unknown): boolean {
  return typeof value === "bigint" || Number.isInteger(value);
}
