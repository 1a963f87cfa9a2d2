import type { ClassDescription } from "../layouts/jvm/descriptions.js";
import type { DescribedRecords } from "../layouts/jvm/layout.js";
import { isPrimitiveType } from "../layouts/jvm/vm.js";
import { type DataType, MAX_CLASS_FIELDS } from "../layouts/spark/data-type.js";

const ROOT_CLASS = "Record";
const SCALA_CLASSES: Partial<Record<DataType["kind"], string>> = {
  decimal: "BigDecimal",
  binary: "Array[Byte]",
  variant: "Array[Byte]",
  date: "java.sql.Date",
  timestamp: "java.sql.Timestamp",
};

/** Derives a case class from the type of a row. Only a nullable primitive becomes an `Option`. */
export function deriveCaseClass(row: DataType): DescribedRecords {
  const classes: ClassDescription[] = [];

  function getScalaType(type: DataType, className: string): string {
    const { kind, key, item, fields } = type;
    const primitive = isPrimitiveType(kind) && kind[0].toUpperCase() + kind.slice(1);
    if (primitive) return type.hasNulls ? `Option[${primitive}]` : primitive;
    if (key && item) return `Map[${getScalaType(key, className)}, ${getScalaType(item, className)}]`;
    if (item) return `Seq[${getScalaType(item, className)}]`;
    if (!fields) return SCALA_CLASSES[kind] ?? "String";
    if (type !== row && fields.size > MAX_CLASS_FIELDS) return "Map[String, Any]";
    const fieldTypes = [...fields].map(([name, field]) => [
      name,
      getScalaType(field, `${className}.${name.replace(/\W/g, "_")}`),
    ]);
    const name = classes.some((other) => other.name === className) ? `${className}$${classes.length}` : className;
    classes.push({ name, fields: Object.fromEntries(fieldTypes), language: "scala", ignoreUnknown: true });
    return name;
  }

  return { classes, records: getScalaType(row, ROOT_CLASS) };
}
