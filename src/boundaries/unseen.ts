/** The `what` of a Report's `unseen` entries. */
export enum UnseenKind {
  classData = "what a class or its prototype holds",
  prototypeData = "data on a prototype",
  compiledPrivateFields = "private fields compiled to WeakMaps",
  compiledRegExps = "compiled regular expressions",
  moduleScopes = "module scopes",
  nativeState = "native state",
  unknownTypes = "engine objects of unknown types",
  // The model walker alone cannot read the following.
  privateFields = "private fields",
  closureVariables = "closure variables",
  proxyTargets = "proxy targets",
  promiseState = "promise results and reactions",
  iteratorSources = "iterator sources",
  weakMapValues = "WeakMap values",
  stackTraces = "stack traces",
  engineState = "unused capacity and the parents of sliced strings",
  unreadableObjects = "objects that could not be read",
}

/** The helpers with which TypeScript, Babel, SWC and esbuild move private fields into a module's WeakMaps. */
const COMPILED_PRIVATE = /classPrivateField[GSI]|_class_private_field|__private(?:Add|Get|Set)\b/;
/** Minified, a field is a short name that is used twice, as in `a(this,b,1)` and `c(this,b)`, or `b.set(this,1)`. */
const MINIFIED_PRIVATE =
  /\(this,([\w$]{1,3})[,)][\s\S]{0,4000}?[^\w$.][\w$]{1,3}\(this,\1[,)]|[^\w$.][\w$]+\.set\(this,/;

export function hasCompiledPrivateFields(classSource: string): boolean {
  return COMPILED_PRIVATE.test(classSource) || (classSource.includes("(this,") && MINIFIED_PRIVATE.test(classSource));
}
