/** The kind of an object according to its internal slots, regardless of its prototype. */
export type ReflectedKind =
  | "object"
  /** A plain object with over a thousand keys. They are read as members, like a Map's, so that they can be sampled. */
  | "table"
  | "array"
  | "map"
  | "set"
  | "typedArray"
  | "dataView"
  | "arrayBuffer"
  | "sharedArrayBuffer"
  | "date"
  | "regExp"
  | "error"
  | "boxed"
  | "function"
  | "promise"
  | "generator"
  | "iterator"
  | "proxy"
  | "weakMap"
  | "weakSet"
  | "weakRef";
