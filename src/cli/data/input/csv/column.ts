import type { DataType } from "../../../../layouts/spark/data-type.js";
import { truncateName } from "../../../../read/path-segments.js";
import type { RowViews } from "../reader.js";
import type { ColumnValues } from "../rows.js";
import { SparkColumn } from "../spark-column.js";
import { type CellFormat, getCellFormats, TEXT_FORMAT } from "./cell-formats.js";

type FormatLocation = (rowIndex: number) => string;

/** Converts the cells of one column: to JSON, in the first format that matches them all, and to Spark's values. */
export class CsvColumn {
  /** Names the cell that made a string column of one whose other cells have a narrower type. */
  note: string | undefined;
  /** Incremented by a change of type that invalidates the cells converted so far. */
  version = 0;
  readonly spark: SparkColumn = new SparkColumn();
  readonly #formats: readonly CellFormat[];
  #formatIndex = 0;
  #hasValues = false;

  /** @param declaredType The type of the class's field, if any. */
  constructor(
    readonly name: string,
    private readonly declaredType: DataType | undefined,
    hasDecimalComma: boolean,
  ) {
    this.#formats = getCellFormats(declaredType, hasDecimalComma);
  }

  startPass(): void {
    this.#hasValues = false;
  }

  convert(cells: readonly string[], views: RowViews, formatLocation: FormatLocation): ColumnValues {
    const { name, spark } = this;
    const json = views.json ? this.#convertToJson(cells, formatLocation) : [];
    if (views.spark) this.#inferSparkType(cells, formatLocation);
    this.#hasValues ||= cells.some((cell) => cell !== "");
    return {
      name,
      formatJson: (index) => json[index],
      getSparkValue: (index) => (cells[index] === "" ? null : spark.convert(cells[index])),
    };
  }

  #convertToJson(cells: readonly string[], formatLocation: FormatLocation): string[] {
    const formats = this.#formats;
    const initialIndex = this.#formatIndex;
    const values: string[] = [];
    while (values.length < cells.length) {
      const value = formats[this.#formatIndex](cells[values.length]);
      if (value !== undefined) values.push(value);
      else {
        if (++this.#formatIndex === formats.length) throw this.#createMismatchError(cells, formatLocation);
        values.length = 0;
      }
    }
    if (this.#formatIndex === initialIndex) return values;
    if (this.#hasValues) this.version++;
    if (formats[this.#formatIndex] === TEXT_FORMAT) {
      const countMatches = (format: CellFormat): number =>
        cells.filter((cell) => (format(cell) ?? "null") !== "null").length;
      const majority = formats.find((format) => format !== TEXT_FORMAT && countMatches(format) > cells.length / 2);
      const index = majority ? cells.findIndex((cell) => majority(cell) === undefined) : -1;
      if (index >= 0) this.#setNote(cells[index], formatLocation(index));
    }
    return values;
  }

  #inferSparkType(cells: readonly string[], formatLocation: FormatLocation): void {
    const { spark } = this;
    for (let index = 0; index < cells.length; index++) {
      const previousKind = spark.type.kind;
      if (cells[index] === "" || !spark.observe(cells[index])) continue;
      this.version++;
      if (spark.type.kind === "string" && previousKind !== "null") this.#setNote(cells[index], formatLocation(index));
    }
  }

  /** A single total, unit or typo changes the size of a whole column. */
  #setNote(cell: string, location: string): void {
    this.note ??= `Took ${this.name} as text, because of ${JSON.stringify(truncateName(cell))} on ${location}`;
  }

  #createMismatchError(cells: readonly string[], formatLocation: FormatLocation): Error {
    const kind = this.declaredType?.kind;
    const index = cells.findIndex((cell) => this.#formats.every((format) => format(cell) === undefined));
    const cause =
      index >= 0
        ? `${JSON.stringify(truncateName(cells[index]))} in the column ${this.name} is not a valid ${kind}`
        : `from this line, the column ${this.name} mixes several formats of ${kind}`;
    return new Error(`${formatLocation(Math.max(0, index))}: ${cause}`);
  }
}
