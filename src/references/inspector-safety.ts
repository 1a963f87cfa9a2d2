// The inspector describes each value that it returns, and for some it reads properties, getters included.
import {
  getFunctionSource,
  getOwnKeys,
  getOwnPropertyDescriptor,
  getOwnValue,
  getPrototypeOf,
  getTypedArrayLength,
  isNative,
} from "../host/intrinsics.js";

const { types } = process.getBuiltinModule("node:util");

/** The engine creates these properties of a function when they are first read. */
const LAZY_FUNCTION_KEYS: ReadonlySet<PropertyKey> = new Set(["prototype", "arguments", "caller"]);
const MAX_LISTED_LENGTH: number = 2 ** 16;
/** The inspector copies each string that it lists, several times over, which could exhaust the heap. */
export const MAX_INSPECTED_CHARACTERS: number = 2 ** 22;

/** Whether the inspector can list an object without running the program's code, as far as reflection can tell. */
export function isSafeToInspect(object: object): boolean {
  if (types.isProxy(object)) return true;
  if (inheritsFromProxy(object) || !isSafeToDescribe(object) || !isSafeToDescribe(getPrototypeOf(object))) return false;
  if (getLength(object) > MAX_LISTED_LENGTH) return true;
  let characterCount = 0;
  return getOwnKeys(object).every((key) => {
    if (typeof object === "function" && LAZY_FUNCTION_KEYS.has(key)) return true;
    const { value, get } =
      key === "stack" ? getStackDescriptor(object) : (getOwnPropertyDescriptor(object, key) as PropertyDescriptor);
    if (typeof value === "string") characterCount += value.length;
    return (
      characterCount <= MAX_INSPECTED_CHARACTERS &&
      (get === undefined ? isSafeToDescribe(value) : !isCalledOnListing(get))
    );
  });
}

function getLength(object: object): number {
  return Array.isArray(object) ? object.length : types.isTypedArray(object) ? getTypedArrayLength(object) : 0;
}

/** The inspector calls a getter without a script, such as a bound function or a proxy, as if it were a built-in. */
function isCalledOnListing(get: object): boolean {
  return types.isProxy(get) || isNative(getFunctionSource(get));
}

function isSafeToDescribe(value: unknown): boolean {
  return !Error.isError(value) || ["name", "message", "stack"].every((name) => isText(findDescriptor(value, name)));
}

/** An object as the value would be converted to a string. */
function isText({ value, get }: PropertyDescriptor): boolean {
  return (get === undefined || isFrozenText(get)) && Object(value) !== value;
}

/** Under `--frozen-intrinsics`, `Error.prototype.name` is a getter of Node's, which carries its value. */
function isFrozenText(get: object): boolean {
  return !types.isProxy(get) && Object.isFrozen(get) && typeof getOwnValue(get, "value") === "string";
}

/** The property that a read would find. A proxy on the way is returned as its getter. */
function findDescriptor(object: object, name: string): PropertyDescriptor {
  for (let link: object | null = object; link !== null; link = getPrototypeOf(link)) {
    if (types.isProxy(link)) return { get: link as () => unknown };
    if (Object.hasOwn(link, name))
      return name === "stack" ? getStackDescriptor(link) : (getOwnPropertyDescriptor(link, name) as PropertyDescriptor);
  }
  return {};
}

/** An own `stack` property, or an empty descriptor for the engine's. */
function getStackDescriptor(object: object): PropertyDescriptor {
  const descriptor = getOwnPropertyDescriptor(object, "stack") as PropertyDescriptor;
  const { get } = descriptor;
  // Each realm has its own getter, which is nameless, unlike a bound function.
  const isBuiltIn =
    get !== undefined && !types.isProxy(get) && isNative(getFunctionSource(get)) && getOwnValue(get, "name") === "";
  return isBuiltIn ? {} : descriptor;
}

function inheritsFromProxy(object: object): boolean {
  for (let link = getPrototypeOf(object); link !== null; link = getPrototypeOf(link))
    if (types.isProxy(link)) return true;
  return false;
}

/**
 * Describing an Error formats its stack trace, permanently, through the user's `Error.prepareStackTrace`.
 * If the hook throws, the inspector omits the trace, which stays unformatted.
 */
export function runWithoutStackFormatting<Result>(realms: readonly (typeof globalThis)[], work: () => Result): Result {
  const classes = [...new Set(realms.map((realm) => realm.Error))];
  const hooks = classes.map((type) => getOwnPropertyDescriptor(type, HOOK));
  for (const type of classes)
    Reflect.defineProperty(type, HOOK, { value: abortFormatting, configurable: true, writable: true });
  try {
    return work();
  } finally {
    classes.forEach((type, index) => {
      const hook = hooks[index];
      if (hook) Reflect.defineProperty(type, HOOK, hook);
      else Reflect.deleteProperty(type, HOOK);
    });
  }
}

const HOOK = "prepareStackTrace";

function abortFormatting(): never {
  throw HOOK;
}
