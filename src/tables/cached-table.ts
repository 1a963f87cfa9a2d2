import { computeReferenceArraySize, type Vm } from "../layouts/jvm/vm.js";
import { BATCH_ROW_COUNT, CachedColumn, type Encoding } from "../layouts/spark/cached-column.js";
import type { DataType } from "../layouts/spark/data-type.js";
import { getCell, type Rows } from "../layouts/spark/values.js";
import type { Report } from "../report/report.js";
import { BinaryRows } from "./binary-rows.js";
import { createBranch, createColumnBranch, createReport } from "./report.js";

/** A `DefaultCachedBatch`, its statistics row, and the header of that row's array. */
const BATCH_OBJECT_BYTES = 56;

interface ColumnTotal {
  readonly name: string;
  readonly type: DataType;
  readonly encodings: Set<Encoding>;
  batch: CachedColumn;
  bytes: number;
}

/** A table as the column batches that `df.cache()` stores. */
export class CachedTable {
  readonly #rows: BinaryRows;
  readonly #columns: ColumnTotal[];

  constructor(
    fields: Map<string, DataType>,
    private readonly vm: Vm,
  ) {
    this.#rows = new BinaryRows(fields);
    this.#columns = Array.from(fields, ([name, type]) => ({
      name,
      type,
      encodings: new Set(),
      batch: new CachedColumn(type),
      bytes: 0,
    }));
  }

  add(rows: Rows): void {
    for (const row of rows) {
      for (const { name, batch } of this.#columns) batch.add(getCell(row, name));
      this.#rows.add(row);
      if (this.#rows.count % BATCH_ROW_COUNT === 0) this.#finishBatch();
    }
  }

  getSize(elapsedMs: number): { report: Report; asRowsBytes: number } {
    const { count, bytes: asRowsBytes } = this.#rows;
    if (count % BATCH_ROW_COUNT > 0) this.#finishBatch();
    const batchCount = Math.ceil(count / BATCH_ROW_COUNT);
    const columns = this.#columns.map(({ name, type, encodings, bytes }) => ({
      ...createColumnBranch("", name, type, bytes, count),
      ...(count > 0 && { detail: `(${[...encodings].join(", ")})` }),
    }));
    const batchBytes = BATCH_OBJECT_BYTES + computeReferenceArraySize(this.vm, columns.length);
    const overheadBytes = batchCount * batchBytes + computeReferenceArraySize(this.vm, batchCount);
    const batches = createBranch("(self)", "DefaultCachedBatch", overheadBytes, batchCount);
    const children = [...columns, { ...batches, path: "", kind: "self" as const, objects: count }];
    return { report: createReport("InMemoryRelation", children, elapsedMs), asRowsBytes };
  }

  #finishBatch(): void {
    for (const column of this.#columns) {
      const { encoding, bytes } = column.batch.computeSize(this.vm);
      column.encodings.add(encoding);
      column.bytes += bytes;
      column.batch = new CachedColumn(column.type);
    }
  }
}
