import { host } from "#host";
import type { JvmOptions } from "../layouts/jvm/layout.js";
import { type DataType, getDefaultSize } from "../layouts/spark/data-type.js";
import type { FitAssessment } from "../layouts/spark/fit.js";
import { type MemoryOptions, parseMemoryOptions } from "../layouts/spark/memory-settings.js";
import type { Rows } from "../layouts/spark/values.js";
import type { Report } from "../report/report.js";
import { createArgumentError, parseEnumOption } from "../validation/arguments.js";
import { CachedTable } from "./cached-table.js";
import { canonicalizeType } from "./columns.js";
import { createConverter } from "./convert-values.js";
import { type JoinSize, JoinTable } from "./join.js";
import type { KeySize } from "./keyed-rows.js";
import { findColumn, findColumns, selectColumns } from "./names.js";
import { ObjectTable } from "./object-table.js";
import { createRecordClass, type RecordClassSummary } from "./record-class.js";

export interface TableOptions extends JvmOptions, MemoryOptions {
  /** Measure only this column, or these. */
  readonly columns?: string | readonly string[] | undefined;
  /** Store the records in a map by this column. `map` selects its class. */
  readonly key?: string | undefined;
  /** Measure the relation of a broadcast hash join on this column, or these. */
  readonly join?: string | readonly string[] | undefined;
  /** Measure what `df.cache()` stores. */
  readonly cache?: boolean | undefined;
  /** List the duplicate strings and boxed numbers of each column in `report.waste`. */
  readonly waste?: boolean | undefined;
}

/** `fit`, `limits` and `serializedBytes` are present for a broadcast: with `join`, `key` or `classes`. */
export interface TableSize extends RecordClassSummary, Partial<FitAssessment> {
  /** Describes the relation or the cache; otherwise the class, with `classes` or `key`; otherwise the maps. */
  readonly report: Report;
  readonly rows: number;
  /** These two are absent with `join` or `cache`. */
  readonly asMapsBytes?: number;
  readonly asClassBytes?: number;
  /** The sum of Spark's `UnsafeRow`s. */
  readonly asRowsBytes: number;
  readonly key?: KeySize;
  readonly join?: JoinSize;
}

/** `getSizePerRow` in catalyst/plans/logical/statsEstimation/EstimationUtils.scala adds it to the columns. */
const PLANNER_ROW_OVERHEAD = 8;

/** Measures a table of known columns in one of the representations that Spark uses, a batch of rows at a time. */
export class Table {
  readonly #summary: RecordClassSummary;
  readonly #representation: ObjectTable | JoinTable | CachedTable;
  readonly #convertRow: ((row: unknown) => unknown) | undefined;
  readonly #selected: readonly string[] | undefined;
  /** The planner's row sizes before and after column pruning. */
  readonly #inputRowSize: number;
  readonly #outputRowSize: number;
  #rowCount = 0;
  #elapsedMs = 0;

  constructor(allColumns: ReadonlyMap<string, DataType>, options: TableOptions) {
    validateOptions(options);
    const { columns, key, join, cache, waste, ...rest } = options;
    const { driverMemory, driverCores, executorMemory, executorCores, maxResultSize, ...jvmOptions } = rest;
    const { classes, records, ...mapOptions } = jvmOptions;
    const settings = parseMemoryOptions(options);
    this.#selected = columns === undefined ? undefined : findColumns("columns", columns, [...allColumns.keys()]);
    const selected = new Map([...allColumns].filter(([name]) => this.#selected?.includes(name) ?? true));
    const recordClass = createRecordClass(selected, jvmOptions);
    const { fields, summary, mapper } = recordClass;
    const names = summary.columns.map(({ name }) => name);
    this.#summary = summary;
    this.#convertRow = createConverter({ kind: "struct", fields });
    const canonicalColumns = canonicalizeType({ kind: "struct", fields: new Map(allColumns) })?.fields ?? [];
    this.#inputRowSize = getPlannerRowSize(new Map([...canonicalColumns, ...fields]));
    this.#outputRowSize = getPlannerRowSize(fields);
    if (join !== undefined) this.#representation = new JoinTable(findColumns("join", join, names), fields, settings);
    else if (cache) this.#representation = new CachedTable(fields, mapper.builtins.vm);
    else {
      const keyColumn = key === undefined ? undefined : findColumn("key", key, names);
      const reportsClass = classes !== undefined || key !== undefined;
      this.#representation = new ObjectTable(recordClass, {
        key: keyColumn,
        reportsClass,
        waste,
        mapOptions,
        settings,
      });
    }
  }

  /** @param getJacksonRows Returns the same rows with the number classes that Jackson infers from their JSON text. */
  add(rows: Rows, getJacksonRows: () => Rows = () => rows): void {
    const startMs = host.now();
    const representation = this.#representation;
    const select = (batch: Rows): Rows => (this.#selected ? selectColumns(batch, this.#selected) : batch);
    const convert = (batch: Rows): Rows => (this.#convertRow ? (batch.map(this.#convertRow) as Rows) : batch);
    if (representation instanceof ObjectTable)
      representation.add(convert(select(rows)), () => select(getJacksonRows()));
    else representation.add(convert(rows));
    this.#rowCount += rows.length;
    this.#elapsedMs += host.now() - startMs;
  }

  /** @param fileBytes The size of the table's files. By default the planner's estimate is that of a local relation. */
  getSize(fileBytes: number = this.#rowCount * this.#inputRowSize): TableSize {
    const plannerBytes = Math.floor((fileBytes * this.#outputRowSize) / this.#inputRowSize);
    return { rows: this.#rowCount, ...this.#summary, ...this.#representation.getSize(this.#elapsedMs, plannerBytes) };
  }
}

function getPlannerRowSize(fields: Map<string, DataType>): number {
  return PLANNER_ROW_OVERHEAD + getDefaultSize({ kind: "struct", fields });
}

function validateOptions(options: TableOptions): void {
  for (const name of ["cache", "waste"] as const) parseEnumOption(name, options[name], [false, true]);
  for (const name of ["join", "columns"] as const) {
    if (Array.isArray(options[name]) && options[name].length === 0)
      throw createArgumentError(name, "a column name or a non-empty array of them", options[name]);
  }
  const isSet = (name: keyof TableOptions): boolean => options[name] !== undefined && options[name] !== false;
  const [first, second] = ([isSet("key") ? "key" : "waste", "join", "cache"] as const).filter(isSet);
  if (second) throw new TypeError(`${first} and ${second} cannot be used together`);
}
