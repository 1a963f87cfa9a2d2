/** The key of a method through which an object gives its own size in bytes, which replaces that of everything it references. */
export const knownSize: unique symbol = Symbol.for("heapweight.knownSize");

export function callKnownSize(method: unknown, object: object, className: string): number {
  if (typeof method !== "function") {
    throw new TypeError(
      `[knownSize] of ${className} must be a method; received ${method === null ? "null or an accessor" : typeof method}`,
    );
  }
  const bytes: unknown = Reflect.apply(method, object, []);
  if (typeof bytes === "number" && bytes >= 0 && bytes <= Number.MAX_SAFE_INTEGER) return Math.ceil(bytes);
  const actual = typeof bytes === "number" ? bytes : typeof bytes;
  throw new TypeError(`[knownSize]() of ${className} must return a number of bytes, 0 or more; received ${actual}`);
}
