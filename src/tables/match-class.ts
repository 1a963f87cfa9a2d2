import type { ClassDescription } from "../layouts/jvm/descriptions.js";
import { createTypeMapper, type DescribedRecords } from "../layouts/jvm/layout.js";
import type { ClassType } from "../layouts/jvm/types.js";
import { normalizeName } from "./names.js";

/**
 * Matches the fields of a class with the columns of a table. As in Spark, a class may use only some of the columns.
 * If a field has no column as well, that is rejected as a likely misspelling.
 */
export function matchClassToColumns(
  descriptions: readonly ClassDescription[],
  recordsOption: string | undefined,
  columns: readonly string[],
): DescribedRecords {
  const records = recordsOption ?? descriptions[0]?.name;
  // Validates the descriptions.
  createTypeMapper({ classes: descriptions, records });
  const classes = renameFields(descriptions, records, columns);
  const { fields, ignoreUnknown } = createTypeMapper({ classes, records }).record as ClassType;
  const unfilled = [...fields.keys()].filter((field) => !columns.includes(field as string));
  const unused = columns.filter((column) => !fields.has(column));
  if (unfilled.length > 0 && unused.length > 0 && !ignoreUnknown) {
    throw new TypeError(
      `class ${records} has no field for the column ${unused.join(", ")}, and no column fills its field ${unfilled.join(", ")}`,
    );
  }
  return { records, classes: classes.map((each) => (each.name === records ? { ...each, ignoreUnknown: true } : each)) };
}

/** Returns `classes`, with each field of the record class and its superclasses renamed to its matching column. */
function renameFields(
  classes: readonly ClassDescription[],
  records: string,
  columns: readonly string[],
): ClassDescription[] {
  const classChain = new Set([records]);
  for (const name of classChain) classChain.add(classes.find((each) => each.name === name)?.extends ?? records);
  const fields = new Set(classes.flatMap((each) => (classChain.has(each.name) ? Object.keys(each.fields) : [])));
  const unmatched = new Map(columns.filter((name) => !fields.has(name)).map((name) => [normalizeName(name), name]));
  const matchColumn = (field: string): string => {
    const column = columns.includes(field) ? undefined : unmatched.get(normalizeName(field));
    if (column !== undefined) unmatched.delete(normalizeName(field));
    return column ?? field;
  };
  return classes.map((each) => {
    if (!classChain.has(each.name)) return each;
    return {
      ...each,
      fields: Object.fromEntries(Object.entries(each.fields).map(([name, type]) => [matchColumn(name), type])),
    };
  });
}
