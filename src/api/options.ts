import type { Layout } from "../layouts/layout.js";
import { getHostLayout } from "../layouts/v8/layout.js";
import type { Settings } from "../measurement/measurer.js";
import { isObject } from "../read/slots.js";
import { createArgumentError, parseBooleanOption } from "../validation/arguments.js";

export interface WalkOptions {
  /** The heap to size the value for. By default, the one that this code runs on. */
  readonly layout?: Layout | undefined;
  /** Objects that neither count nor are entered, or a predicate for them. */
  readonly exclude?:
    | readonly object[]
    | ReadonlySet<object>
    | WeakSet<object>
    | ((object: object) => boolean)
    | undefined;
  /** Stop as soon as the total passes this many bytes, and return that total. */
  readonly limit?: number | undefined;
  /**
   * Guarantees that the value is a tree of plain data, as `JSON.parse` returns: no getters, proxies, symbol keys or
   * hidden fields. A small value is then sized without a system call.
   */
  readonly plain?: boolean | undefined;
}

export interface Options extends WalkOptions {
  /** Return within this time, with an estimate from a sample if the full traversal does not fit. */
  readonly budgetMs?: number | undefined;
}

export const WALK_OPTIONS: readonly string[] = ["layout", "exclude", "limit", "plain"];
export const OPTIONS: readonly string[] = [...WALK_OPTIONS, "budgetMs"];
const NO_OPTIONS: Options = {};

/** @param validNames The options that the caller accepts, so that a misspelt one is not silently ignored. */
export function parseOptions(
  options: Options = NO_OPTIONS,
  validNames: readonly string[],
  isCacheEntry = false,
): Settings {
  if (typeof options !== "object" || options === null) throw createArgumentError("options", "an object", options);
  for (const name in options) {
    if (!validNames.includes(name) && Object.hasOwn(options, name))
      throw new TypeError(`Unknown option ${JSON.stringify(name)}; use ${validNames.join(", ")}`);
  }
  const { layout = getHostLayout(), exclude, limit, budgetMs, plain } = options;
  if (typeof layout?.createSizer !== "function") throw createArgumentError("layout", "a layout, such as jvm()", layout);
  const excludedObjects =
    exclude === undefined || typeof exclude === "function" ? undefined : listExcludedObjects(exclude);
  return {
    layout,
    excludedObjects,
    isExcluded: excludedObjects === undefined ? (exclude as Settings["isExcluded"]) : createPredicate(excludedObjects),
    limit: parseNonNegativeNumber("limit", limit),
    budgetMs: parseNonNegativeNumber("budgetMs", budgetMs),
    isPlain: parseBooleanOption("plain", plain),
    isCacheEntry,
  };
}

function parseNonNegativeNumber(name: string, actual: unknown): number {
  if (actual === undefined) return Number.POSITIVE_INFINITY;
  if (typeof actual === "number" && actual >= 0) return actual;
  throw createArgumentError(name, "a non-negative number", actual);
}

function listExcludedObjects(exclude: unknown): readonly object[] | WeakSet<object> {
  if (exclude instanceof WeakSet) return exclude;
  if (exclude instanceof Set) return [...exclude].filter(isObject);
  if (!Array.isArray(exclude))
    throw createArgumentError("exclude", "an array or Set of objects, or a function", exclude);
  const index = exclude.findIndex((item) => !isObject(item));
  if (index >= 0) throw createArgumentError(`exclude[${index}]`, "an object", exclude[index]);
  // The heap reader needs an ordinary array.
  return [...exclude];
}

function createPredicate(objects: readonly object[] | WeakSet<object>): (object: object) => boolean {
  let set = objects instanceof WeakSet ? objects : undefined;
  return (object) => {
    set ??= new WeakSet(objects as readonly object[]);
    return set.has(object);
  };
}
