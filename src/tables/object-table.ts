import type { JvmOptions } from "../layouts/jvm/layout.js";
import type { DataType } from "../layouts/spark/data-type.js";
import { assessFit, type FitAssessment } from "../layouts/spark/fit.js";
import type { MemorySettings } from "../layouts/spark/memory-settings.js";
import { RowSampler } from "../layouts/spark/row-sampler.js";
import type { Rows } from "../layouts/spark/values.js";
import type { Report } from "../report/report.js";
import { attachFormatter } from "../report/text/attach-formatter.js";
import { ChunkedEstimator } from "../streaming/chunked-estimator.js";
import { createJvmChunkTarget } from "../streaming/jvm-target.js";
import { TokenPool } from "../walk/token-pool.js";
import { BinaryRows } from "./binary-rows.js";
import { countDecimals, hasDecimals, MAX_UNSCALED_VALUE } from "./decimals.js";
import { KeyedRows, type KeySize } from "./keyed-rows.js";
import type { RecordClass } from "./record-class.js";
import { TableWasteFinder } from "./waste.js";

export interface ObjectTableOptions {
  readonly key: string | undefined;
  /** Whether the Report describes the class, as a broadcast variable, instead of the maps. */
  readonly reportsClass: boolean;
  readonly waste: boolean | undefined;
  readonly mapOptions: JvmOptions;
  readonly settings: MemorySettings;
}

export interface ObjectTableSize extends Partial<FitAssessment> {
  readonly report: Report;
  readonly asMapsBytes: number;
  readonly asClassBytes: number;
  readonly asRowsBytes: number;
  readonly key?: KeySize;
}

/** A table as maps and as instances of a class, in a list or in a map by key. */
export class ObjectTable {
  readonly #keyed: KeyedRows | undefined;
  readonly #asMaps: ChunkedEstimator;
  readonly #asClass: ChunkedEstimator;
  readonly #asRows: BinaryRows;
  readonly #sampler: RowSampler | undefined;
  readonly #waste: TableWasteFinder | undefined;
  /** The type of a batch of rows, if the Report describes a class with decimals. */
  readonly #typeWithDecimals: DataType | undefined;
  #decimalCount = 0;

  constructor(
    private readonly recordClass: RecordClass,
    private readonly options: ObjectTableOptions,
  ) {
    const { key, reportsClass, waste, mapOptions } = options;
    const rowType: DataType = { kind: "struct", fields: recordClass.fields };
    this.#keyed = key === undefined ? undefined : new KeyedRows(key, recordClass);
    this.#asClass = this.#createEstimator(recordClass.options, reportsClass);
    this.#asMaps = this.#createEstimator(mapOptions, !reportsClass);
    this.#asRows = new BinaryRows(recordClass.fields);
    this.#sampler = reportsClass ? new RowSampler(rowType) : undefined;
    this.#waste = waste ? new TableWasteFinder(reportsClass ? recordClass.options : mapOptions) : undefined;
    this.#typeWithDecimals = reportsClass && hasDecimals(rowType) ? { kind: "array", item: rowType } : undefined;
  }

  add(rows: Rows, getJacksonRows: () => Rows): void {
    const duplicates = this.#keyed?.add(rows) ?? [];
    const instances = replaceWithNull(rows, duplicates);
    const maps = replaceWithNull(getJacksonRows(), duplicates);
    this.#asClass.add({ path: [], value: instances });
    this.#asMaps.add({ path: [], value: maps });
    this.#waste?.add(this.options.reportsClass ? instances : maps);
    for (const row of rows) {
      const rowBytes = this.#asRows.add(row);
      this.#sampler?.add(row, rowBytes);
    }
    if (this.#typeWithDecimals) this.#decimalCount += countDecimals(instances, this.#typeWithDecimals);
  }

  getSize(): ObjectTableSize {
    const { vm, scalars } = this.recordClass.mapper.builtins;
    const report = (this.options.reportsClass ? this.#asClass : this.#asMaps).buildReport();
    const high = report.high + this.#decimalCount * scalars.BigInteger.computeSize(MAX_UNSCALED_VALUE, new TokenPool());
    return {
      report: attachFormatter({ ...report, high, ...(this.#waste && { vm: vm.name, waste: this.#waste.getWaste() }) }),
      asMapsBytes: this.#asMaps.computeBytes(),
      asClassBytes: this.#asClass.computeBytes(),
      asRowsBytes: this.#asRows.bytes,
      ...(this.#keyed && { key: this.#keyed.getSize() }),
      ...(this.#sampler && this.#assessFit(this.#sampler, high)),
    };
  }

  #assessFit(sampler: RowSampler, valueBytes: number): FitAssessment {
    sampler.flush();
    const { count: rowCount, bytes: rowBytes } = this.#asRows;
    const keptCount = rowCount - (this.#keyed?.getSize().repeats ?? 0);
    const objectCount = (sampler.objectCount * keptCount) / (rowCount || 1) + (this.#keyed ? keptCount : 0);
    const name = this.#keyed ? "map" : "array";
    const resultBytes = sampler.compressedBytes;
    return assessFit({ name, rowCount, rowBytes, valueBytes, objectCount, resultBytes }, this.options.settings);
  }

  #createEstimator(options: JvmOptions, isReported: boolean): ChunkedEstimator {
    const target = createJvmChunkTarget(options);
    const list = target.createCollectionSizer(true);
    const collection = this.#keyed?.replaceList(list, options.classes !== undefined) ?? list;
    return new ChunkedEstimator(
      { ...target, createCollectionSizer: () => collection },
      isReported ? "report" : "bytes",
    );
  }
}

/** Null preserves the indexes of the other rows, which messages and paths name. */
function replaceWithNull(rows: Rows, indexes: readonly number[]): readonly unknown[] {
  if (indexes.length === 0) return rows;
  const copy: unknown[] = [...rows];
  for (const index of indexes) copy[index] = null;
  return copy;
}
