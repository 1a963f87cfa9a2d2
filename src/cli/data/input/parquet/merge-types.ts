import { type DataType, formatDataType, MAX_DECIMAL_PRECISION } from "../../../../layouts/spark/data-type.js";

/** In each list, Spark reads a kind from Parquet files that have one of the kinds before it. */
const WIDENING_ORDERS: readonly (readonly DataType["kind"][])[] = [
  ["byte", "short", "int", "long"],
  ["float", "double"],
];

/** Widens `target` to hold the values of `source` too, as `mergeSchema` does. Returns whether they differed. */
export function mergeTypes(target: DataType, source: DataType, path = ""): boolean {
  if (target.kind !== source.kind) {
    const order = WIDENING_ORDERS.find((kinds) => kinds.includes(target.kind) && kinds.includes(source.kind));
    if (order === undefined)
      throw new Error(
        `the column ${path} is ${formatDataType(source)}, but ${formatDataType(target)} in earlier files`,
      );
    if (order.indexOf(source.kind) > order.indexOf(target.kind)) target.kind = source.kind;
    return true;
  }
  if (target.precision !== source.precision || target.scale !== source.scale) {
    const types = [target, source];
    const wholeDigits = types.map(({ precision = MAX_DECIMAL_PRECISION, scale = 0 }) => precision - scale);
    target.scale = Math.max(...types.map(({ scale = 0 }) => scale));
    target.precision = Math.max(...wholeDigits) + target.scale;
    return true;
  }
  let differs = target.fields?.size !== source.fields?.size;
  for (const child of ["key", "item"] as const)
    if (target[child] && source[child] && mergeTypes(target[child], source[child], path)) differs = true;
  for (const [name, type] of source.fields ?? []) {
    const existing = target.fields?.get(name);
    if (existing === undefined) target.fields?.set(name, structuredClone(type));
    if (existing === undefined || mergeTypes(existing, type, path ? `${path}.${name}` : name)) differs = true;
  }
  return differs;
}
