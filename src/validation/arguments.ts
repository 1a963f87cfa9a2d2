const MAX_QUOTED_LENGTH = 60;

export function isNonArrayObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Formats an argument for an error message: a primitive by its value, anything else by its type. */
function formatArgument(value: unknown): string {
  if (typeof value === "string")
    return JSON.stringify(value.length > MAX_QUOTED_LENGTH ? `${value.slice(0, MAX_QUOTED_LENGTH)}…` : value);
  if (Array.isArray(value)) return value.length === 0 ? "an empty array" : "an array";
  if (isNonArrayObject(value)) return "an object";
  return typeof value === "function" ? "a function" : String(value);
}

export function createArgumentError(name: string, expected: string, actual: unknown): TypeError {
  return new TypeError(`${name} must be ${expected}; received ${formatArgument(actual)}`);
}

/** Returns `value` if it is in `allowed`, or `allowed[0]` if it is undefined. Otherwise throws. */
export function parseEnumOption<T>(name: string, value: unknown, allowed: readonly T[]): T {
  if (value === undefined) return allowed[0];
  if (allowed.includes(value as T)) return value as T;
  throw createArgumentError(name, `one of ${allowed.join(", ")}`, value);
}

export function rejectUnknownKeys(object: object, allowed: readonly string[], noun: string): void {
  const unknown = Object.keys(object).find((key) => !allowed.includes(key));
  if (unknown === undefined) return;
  throw new TypeError(`unknown ${noun} ${JSON.stringify(unknown)}; expected one of ${allowed.join(", ")}`);
}

/** Runs `action`, and prefixes the message of any TypeError that it throws with `context`. */
export function withTypeErrorContext<T>(context: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw error instanceof TypeError ? new TypeError(`${context}: ${error.message}`) : error;
  }
}

export function parseBooleanOption(name: string, actual: unknown): boolean {
  if (actual === undefined || typeof actual === "boolean") return actual === true;
  throw createArgumentError(name, "true or false", actual);
}

/** For a long call. It throws the signal's reason if that has been aborted already. */
export function checkProgressOptions({
  onProgress,
  signal,
}: {
  onProgress?: unknown;
  signal?: AbortSignal | undefined;
}): void {
  if (onProgress !== undefined && typeof onProgress !== "function")
    throw createArgumentError("onProgress", "a function", onProgress);
  if (signal !== undefined && typeof signal?.throwIfAborted !== "function")
    throw createArgumentError("signal", "an AbortSignal", signal);
  signal?.throwIfAborted();
}
