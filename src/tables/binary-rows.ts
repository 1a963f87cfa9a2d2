import type { DataType } from "../layouts/spark/data-type.js";
import { computeFieldSize, getNullBitmapSize } from "../layouts/spark/unsafe-row.js";
import { getCell, type Row } from "../layouts/spark/values.js";

/** A table as Spark's `UnsafeRow`s, summed by column. */
export class BinaryRows {
  count = 0;
  bytes = 0;
  readonly columnBytes: Float64Array;
  readonly #names: string[];
  readonly #types: DataType[];

  constructor(fields: Map<string, DataType>) {
    this.#names = [...fields.keys()];
    this.#types = [...fields.values()];
    this.columnBytes = new Float64Array(fields.size);
  }

  /** Returns the row's size. */
  add(row: Row): number {
    const names = this.#names;
    let rowBytes = getNullBitmapSize(names.length);
    for (let index = 0; index < names.length; index++) {
      const bytes = computeFieldSize(getCell(row, names[index]), this.#types[index]);
      this.columnBytes[index] += bytes;
      rowBytes += bytes;
    }
    this.count++;
    this.bytes += rowBytes;
    return rowBytes;
  }
}
