// Built-ins captured at load and called directly, so that no override on a subclass or an instance runs.

type Method<Result, Rest extends unknown[] = []> = (self: unknown, ...rest: Rest) => Result;

function bindMethod<Result, Rest extends unknown[] = []>(owner: object, key: PropertyKey): Method<Result, Rest> {
  return Function.prototype.call.bind(Reflect.get(owner, key)) as Method<Result, Rest>;
}

function bindGetter<Result>(owner: object, key: PropertyKey): Method<Result> {
  return bindMethod(Object.getOwnPropertyDescriptor(owner, key) as PropertyDescriptor, "get");
}

export const getOwnPropertyDescriptor: typeof Object.getOwnPropertyDescriptor = Object.getOwnPropertyDescriptor;
export const getOwnPropertyNames: typeof Object.getOwnPropertyNames = Object.getOwnPropertyNames;
export const getOwnPropertySymbols: typeof Object.getOwnPropertySymbols = Object.getOwnPropertySymbols;
export const getPrototypeOf: typeof Reflect.getPrototypeOf = Reflect.getPrototypeOf;
export const getEnumerableKeys: (object: object) => string[] = Object.keys;
export const getEnumerableValues: (object: object) => unknown[] = Object.values;
export const getOwnKeys: typeof Reflect.ownKeys = Reflect.ownKeys;
export const getProperty: typeof Reflect.get = Reflect.get;
export const hasOwn: typeof Object.hasOwn = Object.hasOwn;
export const isEnumerable: Method<boolean, [PropertyKey]> = bindMethod(Object.prototype, "propertyIsEnumerable");
export const lookUpGetter: Method<unknown, [PropertyKey]> = bindMethod(Object.prototype, "__lookupGetter__");
export const getFunctionSource: Method<string> = bindMethod(Function.prototype, "toString");

export const getMapSize: Method<number> = bindGetter(Map.prototype, "size");
export const getMapEntries: Method<MapIterator<[unknown, unknown]>> = bindMethod(Map.prototype, "entries");
export const getSetSize: Method<number> = bindGetter(Set.prototype, "size");
export const getSetValues: Method<SetIterator<unknown>> = bindMethod(Set.prototype, "values");

const typedArrayPrototype: object = Object.getPrototypeOf(Int8Array.prototype);
export const getTypedArrayName: Method<string | undefined> = bindGetter(typedArrayPrototype, Symbol.toStringTag);
export const getTypedArrayLength: Method<number> = bindGetter(typedArrayPrototype, "length");
export const getTypedArrayOffset: Method<number> = bindGetter(typedArrayPrototype, "byteOffset");
export const getTypedArrayBuffer: Method<object> = bindGetter(typedArrayPrototype, "buffer");
export const getDataViewBuffer: Method<object> = bindGetter(DataView.prototype, "buffer");
export const getBufferLength: Method<number> = bindGetter(ArrayBuffer.prototype, "byteLength");
// A page that is not cross-origin isolated has no SharedArrayBuffer.
export const getSharedBufferLength: Method<number> = bindGetter(
  (globalThis.SharedArrayBuffer ?? ArrayBuffer).prototype,
  "byteLength",
);

export const getDateTime: Method<number> = bindMethod(Date.prototype, "getTime");
export const getRegExpSource: Method<string> = bindGetter(RegExp.prototype, "source");
export const execRegExp: Method<unknown, [string]> = bindMethod(RegExp.prototype, "exec");
export const unboxers: Readonly<Record<string, Method<unknown>>> = Object.fromEntries(
  [Number, String, Boolean, Symbol, BigInt].map(({ name, prototype }) => [name, bindMethod(prototype, "valueOf")]),
);

/** A data property's value, without running a getter. */
export function getOwnValue(object: object, key: PropertyKey): unknown {
  try {
    return getOwnPropertyDescriptor(object, key)?.value;
  } catch {
    // A variable or export that is not initialised yet.
    return undefined;
  }
}

/**
 * The same for a prototype. `--frozen-intrinsics` turns the data properties of built-in prototypes into accessors,
 * and keeps each value on its getter.
 */
export function getPrototypeValue(prototype: object, key: PropertyKey, isProxy: (object: object) => boolean): unknown {
  const descriptor = getOwnPropertyDescriptor(prototype, key);
  const get = descriptor?.get;
  return get === undefined || isProxy(get) ? descriptor?.value : getOwnValue(get, "value");
}

export function isNative(source: string): boolean {
  return source.length < 200 && source.includes("[native code]");
}
