import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import type { DataType } from "../../../layouts/spark/data-type.js";
import { type ColumnValues, createConstantColumn } from "./rows.js";
import { SparkColumn } from "./spark-column.js";

const NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__";

/** The columns that the names of a table's directories define, such as `year=2024`. */
export interface Partitioning {
  readonly types: ReadonlyMap<string, DataType>;
  /** By the directory that contains a data file. */
  readonly columnsByDirectory: ReadonlyMap<string, readonly ColumnValues[]>;
}

/** As in sql/execution/datasources/PartitioningUtils.scala. */
export function discoverPartitions(root: string, files: readonly string[]): Partitioning {
  const directories = [...new Set(files.map((file) => dirname(file)))];
  rejectTableFormats(root, directories);
  const partitions = directories.map((directory) => parsePartitionPath(relative(root, directory)));
  const names = partitions[0].map(([name]) => name);
  const columns = names.map(() => new SparkColumn(false));
  for (const [index, partition] of partitions.entries()) {
    if (partition.map(([name]) => name).join("/") !== names.join("/"))
      throw new Error(`${directories[0]} and ${directories[index]} have different partition columns`);
    for (const [depth, [, text]] of partition.entries()) if (text !== null) columns[depth].observe(text);
  }
  const createColumn = ([name, text]: [string, string | null], depth: number): ColumnValues => {
    const value = text === null ? null : columns[depth].convert(text);
    return createConstantColumn(name, value, typeof value === "bigint" ? String(value) : JSON.stringify(value));
  };
  return {
    types: new Map(names.map((name, depth) => [name, columns[depth].type])),
    columnsByDirectory: new Map(
      directories.map((directory, index) => [directory, partitions[index].map(createColumn)]),
    ),
  };
}

function parsePartitionPath(path: string): [name: string, value: string | null][] {
  return path.split(sep).flatMap((segment) => {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(segment) ?? [];
    if (name === undefined) return [];
    return [[unescapeSegment(name), value === NULL_PARTITION || value === "" ? null : unescapeSegment(value)]];
  });
}

/** Hive escapes only ASCII characters, so this is not URL decoding. */
function unescapeSegment(text: string): string {
  return text.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}

/** These formats keep removed files beside current ones, and only their logs distinguish the two. */
function rejectTableFormats(root: string, directories: readonly string[]): void {
  const candidates = new Set([resolve(root), ...directories.map((directory) => resolve(directory))]);
  for (const directory of candidates) {
    const isInsideRoot = directory.startsWith(resolve(root) + sep);
    if (isInsideRoot || /=|^(?:data|metadata)$/.test(basename(directory))) candidates.add(dirname(directory));
    const format = detectTableFormat(directory);
    if (format === undefined) continue;
    const advice = "write its current rows as plain Parquet, and measure those";
    throw new Error(`is in ${format} format, whose directory also holds removed rows; ${advice}`);
  }
}

function detectTableFormat(directory: string): string | undefined {
  const contains = (name: string): boolean => existsSync(join(directory, name));
  if (contains("_delta_log")) return "Delta Lake";
  if (contains(".hoodie") || contains(".hoodie_partition_metadata")) return "Apache Hudi";
  const isIceberg =
    contains(`metadata${sep}`) &&
    readdirSync(join(directory, "metadata")).some((name) => /\.metadata\.json/.test(name));
  return isIceberg ? "Apache Iceberg" : undefined;
}
