import type { DataTypeKind } from "../../../layouts/spark/data-type.js";
import type { KeyPath } from "../../../streaming/chunk.js";
import type { ColumnTypes } from "../../../tables/columns.js";
import type { CommandResult } from "../../job.js";
import type { CsvOptions } from "../input/csv/reader.js";
import type { ParsedChunk, RowViews } from "../input/reader.js";

export type TargetResult = Pick<CommandResult, "report" | "records" | "table" | "broadcast">;

/** Accumulates the chunks of one pass over an input. */
export interface ChunkEstimator {
  add(chunk: ParsedChunk): void;
  /** @param fileBytes The size of the input before decompression. */
  getResult(fileBytes: number): TargetResult | Promise<TargetResult>;
}

export interface TypeInference {
  inferKind(value: unknown): DataTypeKind;
  /** Widens `types`, which has observed the chunk's values, by what only its text shows. */
  readonly observeText?: ((types: ColumnTypes, chunk: ParsedChunk) => void) | undefined;
  /** Returns a number that changes when an estimator for earlier types becomes invalid. */
  getVersion(types: ColumnTypes): number;
}

/** The heap layout that the command's options select. */
export interface Target {
  readonly name: string;
  /** The fields of the record class. */
  readonly fields?: CsvOptions["fields"];
  /** By default only the JSON view. */
  readonly views?: RowViews;
  maySplit(path: KeyPath): boolean;
  /** Returns the chunk's value, with its numbers as exact as this heap stores them. */
  getValue(chunk: ParsedChunk): unknown;
  /** Absent if the target does not use the columns of a table. */
  readonly inference?: TypeInference;
  createEstimator(types: ColumnTypes | undefined): ChunkEstimator;
  /** @param plain Whether the value is a tree of plain data. */
  estimateValue(value: unknown, plain: boolean): TargetResult | Promise<TargetResult>;
}

/** Retains every chunk, and measures them as one value. */
export function createWholeValueEstimator(
  estimateValue: Target["estimateValue"],
  getValue: Target["getValue"] = ({ value }) => value,
): ChunkEstimator {
  const values: unknown[] = [];
  return {
    add: (chunk) => values.push(getValue(chunk)),
    // The copy has no unused capacity.
    getResult: () => estimateValue(values.length === 1 ? values[0] : values.splice(0).flat().slice(), true),
  };
}

/** Data from a file shares no memory between its copies. */
export function computeBroadcastSize(copies: number | undefined, bytesPerCopy: number): TargetResult["broadcast"] {
  return copies === undefined ? undefined : { copies, bytesPerCopy, sharedBytes: 0, totalBytes: copies * bytesPerCopy };
}
