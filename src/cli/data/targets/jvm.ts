import { estimate, explain } from "../../../index.js";
import { createTypeMapper, type JvmOptions, jvm } from "../../../layouts/jvm/layout.js";
import { restoreBigInts, restoreJacksonNumbers } from "../../../layouts/jvm/parse-json.js";
import { detectLanguage } from "../../../layouts/jvm/schema.js";
import { type DataType, toDataType } from "../../../layouts/spark/data-type.js";
import { parseMemoryOptions } from "../../../layouts/spark/memory-settings.js";
import type { Rows } from "../../../layouts/spark/values.js";
import type { Report } from "../../../report/report.js";
import { ChunkedEstimator } from "../../../streaming/chunked-estimator.js";
import { createJvmChunkTarget } from "../../../streaming/jvm-target.js";
import { type ColumnTypes, inferJsonKind } from "../../../tables/columns.js";
import { normalizeName } from "../../../tables/names.js";
import { Table } from "../../../tables/table.js";
import { type CommandOptions, findTableOption, getTableOptions, getVmOptions, needsWholeValue } from "../../options.js";
import type { ParsedChunk } from "../input/reader.js";
import { readClassesFile } from "./classes-file.js";
import {
  type ChunkEstimator,
  computeBroadcastSize,
  createWholeValueEstimator,
  type Target,
  type TargetResult,
} from "./target.js";

/** A fraction with this many characters may have more digits than a double keeps. */
const LONG_FRACTION = /[\d.]{17}/;
const MAX_MATCHED_NAMES = 100;

export async function createJvmTarget(options: CommandOptions): Promise<Target> {
  parseMemoryOptions(options);
  const { list, map, budget: budgetMs, path, copies } = options;
  const described = options.classes === undefined ? undefined : await readClassesFile(options.classes);
  const mapOptions: JvmOptions = { ...getVmOptions(options), list, map };
  const classOptions = described && { ...mapOptions, ...described, list: list ?? described.list };
  const { builtins, record } = createTypeMapper(classOptions ?? mapOptions);
  const fields = record && toDataType(record).fields;
  const decimalNames = new Set(listFieldsOfKind("decimal", fields).map(normalizeName));
  const tableOption = findTableOption(options);
  const isWhole = needsWholeValue(options);

  function createResult(report: Report, asMapsBytes: number | undefined): TargetResult {
    const broadcast = computeBroadcastSize(copies, report.bytes);
    if (described === undefined || asMapsBytes === undefined) return { report, broadcast };
    const records = { className: described.records, language: detectLanguage(described.classes[0]), asMapsBytes };
    return { report, broadcast, records };
  }

  function estimateValue(value: unknown, plain: boolean): TargetResult {
    const report = explain(value, { layout: jvm(classOptions ?? mapOptions), budgetMs, plain, path });
    // A path through a class's fields need not exist in maps.
    const hasMaps = classOptions && path === undefined;
    return createResult(report, hasMaps ? estimate(value, { layout: jvm(mapOptions), budgetMs, plain }) : undefined);
  }

  function createDocumentEstimator(): ChunkEstimator {
    const asClass = classOptions && new ChunkedEstimator(createJvmChunkTarget(classOptions), "report");
    const asMaps = new ChunkedEstimator(createJvmChunkTarget(mapOptions), asClass ? "bytes" : "report");
    return {
      add(chunk) {
        asClass?.add(chunk);
        asMaps.add({ ...chunk, value: getJacksonValue(chunk) });
      },
      getResult: () => createResult((asClass ?? asMaps).buildReport(), asMaps.computeBytes()),
    };
  }

  function createTableEstimator(columns: Map<string, DataType>): ChunkEstimator {
    const table = new Table(columns, { ...(classOptions ?? mapOptions), ...getTableOptions(options) });
    return {
      add(chunk) {
        const rows = chunk.rows ?? (decimalNames.size > 0 ? parseExactDecimals(chunk, decimalNames) : chunk.value);
        table.add(rows as Rows, () => getJacksonValue(chunk) as Rows);
      },
      getResult(fileBytes) {
        const { report, ...size } = table.getSize(fileBytes);
        return { ...createResult(report, size.asMapsBytes), table: size };
      },
    };
  }

  return {
    name: builtins.vm.name,
    fields,
    views: { json: options.join === undefined && !options.cache, spark: !isWhole },
    // A record is never split, since its members' classes depend on all of its keys.
    maySplit: (path) =>
      !isWhole &&
      (tableOption ? path.length === 0 : !fields || path.every((key) => typeof key === "string" && !fields.has(key))),
    getValue: (chunk) => restoreBigInts(chunk.getText(), chunk.value),
    inference: {
      inferKind: inferJsonKind,
      observeText: described ? undefined : observeFractionLiterals,
      // A class declares its own types, so that only the names of the columns matter.
      getVersion: (types) => (described ? (types.getFields()?.size ?? -1) : types.getFields() ? types.version : -1),
    },
    createEstimator(types) {
      if (isWhole) return createWholeValueEstimator(estimateValue, described ? undefined : getJacksonValue);
      const columns = types?.getFields();
      if (columns) return createTableEstimator(columns);
      if (tableOption) throw new Error(`is not a table: ${tableOption} on a JVM requires an array of records`);
      return createDocumentEstimator();
    },
    estimateValue,
  };
}

const jacksonValues = new WeakMap<ParsedChunk, unknown>();

/** In a map, a number's literal determines its class. In a field, only its value matters. */
function getJacksonValue(chunk: ParsedChunk): unknown {
  return jacksonValues.getOrInsertComputed(chunk, () => restoreJacksonNumbers(chunk.getText(), chunk.value));
}

/** Returns the names of the fields, at any depth, whose values or elements have `kind`. */
function listFieldsOfKind(kind: DataType["kind"], fields: DataType["fields"]): string[] {
  return [...(fields ?? [])].flatMap(([name, type]) => {
    let element = type;
    while (element.item) element = element.item;
    return element.kind === kind ? name : listFieldsOfKind(kind, element.fields);
  });
}

/** The literal `1.0` makes a column a double. The text is reparsed only if one may follow the name of a long. */
function observeFractionLiterals(types: ColumnTypes, chunk: ParsedChunk): void {
  const names = [...new Set(listFieldsOfKind("long", types.getFields()))];
  if (names.length === 0) return;
  const isSimple = names.length <= MAX_MATCHED_NAMES && names.every((name) => /^[\w -]*$/.test(name));
  const pattern = new RegExp(String.raw`${isSimple ? `"(?:${names.join("|")})"` : '"'}\s*:[\s\d[\],nul-]*\d[.eE]`);
  if (pattern.test(chunk.getText())) types.observe(getJacksonValue(chunk) as Rows);
}

/** Keeps the literal of each number that a decimal field receives, and of each integer that a double would round. */
function parseExactDecimals(chunk: ParsedChunk, decimalNames: ReadonlySet<string>): unknown {
  if (!LONG_FRACTION.test(chunk.getText())) return chunk.value;
  return JSON.parse(chunk.getText(), (key, value, { source = "" }: { source?: string } = {}) => {
    if (typeof value !== "number" || (Number.isSafeInteger(value) && source.length < 17)) return value;
    if (/^-?\d+$/.test(source)) return BigInt(source);
    return LONG_FRACTION.test(source) && decimalNames.has(normalizeName(key)) ? source : value;
  });
}
