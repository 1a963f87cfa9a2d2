import type { ClassDescription } from "../layouts/jvm/descriptions.js";
import { createTypeMapper, type JvmOptions } from "../layouts/jvm/layout.js";
import { detectLanguage } from "../layouts/jvm/schema.js";
import type { TypeMapper } from "../layouts/jvm/type-mapper.js";
import type { Language } from "../layouts/jvm/type-resolver.js";
import type { ClassType } from "../layouts/jvm/types.js";
import { type DataType, toDataType } from "../layouts/spark/data-type.js";
import { deriveCaseClass } from "./case-class.js";
import { type Column, canonicalizeType, describeColumns } from "./columns.js";
import { matchClassToColumns } from "./match-class.js";

export interface RecordClassSummary {
  /** The columns that were measured. */
  readonly columns: readonly Column[];
  /** The columns for which the class has no field. */
  readonly unusedColumns: readonly string[];
  /** The fields that have no column, and so are null. */
  readonly unfilledFields: readonly string[];
  /** The user's class, or the case class that is derived from the columns. */
  readonly className: string;
  /** The language in which the class's type names were resolved. */
  readonly language: Language;
}

/** The class that a table's rows are converted to. */
export interface RecordClass {
  /** For `jvm()`. */
  readonly options: JvmOptions;
  readonly mapper: TypeMapper;
  /** The Spark SQL types of its fields. */
  readonly fields: Map<string, DataType>;
  readonly summary: RecordClassSummary;
}

export function createRecordClass(columns: Map<string, DataType>, jvmOptions: JvmOptions): RecordClass {
  const { classes, records, list } = jvmOptions;
  const inferred = (!classes && canonicalizeType({ kind: "struct", fields: columns })?.fields) || new Map();
  // `collect()` returns an array.
  const options = classes
    ? { ...jvmOptions, ...matchClassToColumns(classes, records, [...columns.keys()]) }
    : { ...jvmOptions, ...deriveCaseClass({ kind: "struct", fields: inferred }), list: list ?? "Object[]" };
  const mapper = createTypeMapper(options);
  const fields = classes ? (toDataType(mapper.record as ClassType).fields as Map<string, DataType>) : inferred;
  // An exact decimal may be text, which a floating-point field does not accept.
  for (const [name, type] of fields)
    if (columns.get(name)?.kind === "decimal" && /float|double/.test(type.kind)) type.isMixed = true;
  const summary = {
    columns: describeColumns(fields, columns),
    unusedColumns: [...columns.keys()].filter((name) => classes && !fields.has(name)),
    unfilledFields: [...fields.keys()].filter((name) => !columns.has(name)),
    className: options.records,
    language: detectLanguage(options.classes.find(({ name }) => name === options.records) as ClassDescription),
  };
  return { options, mapper, fields, summary };
}
