import { host } from "#host";
import { getOwnValue, getPrototypeOf, isEnumerable } from "../../host/intrinsics.js";
import { listPrototypeChain } from "../../read/boundaries.js";
import { type ClassMetadata, getClassMetadata } from "../../read/class-metadata.js";
import type { ObjectDescriptor } from "../../read/object-descriptor.js";
import type { ReflectedKind } from "../../read/reflected-kind.js";
import { ACCESSOR, HOLE, isObject, type SlotList } from "../../read/slots.js";

export const UNCLONEABLE_KINDS: Partial<Record<ReflectedKind, string>> = {
  function: "A function",
  proxy: "A Proxy",
  promise: "A Promise",
  generator: "A generator",
  iterator: "An iterator",
  weakMap: "A WeakMap",
  weakSet: "A WeakSet",
  weakRef: "A WeakRef",
};
/** Node implements these in JavaScript, so only their names distinguish them from user classes. */
const STREAM = /^(?:Readable|Writable|Transform)Stream$/;
const UNCLONEABLE_LIKE_URL = /^(?:URL|URLSearchParams|Headers|Request|Response|FormData|MessageEvent)$/;

/** Detects what `structuredClone` rejects. That differs between engines, so it is called wherever that runs no user code. */
export class CloneabilityCheck {
  /** The classes whose instances are known to be cloneable in this walk. */
  private readonly cloneable: Set<ClassMetadata> = new Set();

  /** Returns the subject of the error message if the object cannot be cloned. */
  describeUncloneable(descriptor: ObjectDescriptor, fields: SlotList): string | undefined {
    const { object, kind, metadata, inner } = descriptor;
    if (kind === "function" || kind === "proxy") return UNCLONEABLE_KINDS[kind];
    if (kind === "boxed") return typeof inner === "symbol" ? "A symbol" : undefined;
    if (kind === "arrayBuffer" || kind === "typedArray" || kind === "dataView")
      return describeUncloneableMemory(descriptor);
    if (kind !== "object" && !UNCLONEABLE_KINDS[kind]) return undefined;
    if (metadata.isPlain) return isArguments(fields) ? "An arguments object" : undefined;
    if (this.cloneable.has(metadata)) return undefined;

    // The engine's and the web's classes have a tag or a native constructor. Few of a program's own do.
    const tag = findTag(metadata);
    const isNative = metadata.claimedKind !== "object" || !["", "Object", "Iterator"].includes(metadata.builtInName);
    const isUncloneable =
      (tag !== undefined || isNative || fields.count === 0) &&
      (hasOnlyPrimitives(object, fields) ? !canClone(object) : isNative || isUncloneableByName(tag as string, object));
    if (isUncloneable) return UNCLONEABLE_KINDS[kind] ?? `An instance of ${tag ?? metadata.name}`;
    // With a native class it can depend on the instance, as with the shared and the unshared memory of WebAssembly.
    if (!isNative) this.cloneable.add(metadata);
    return undefined;
  }
}

/** `describeUncloneable` for the values that a walk does not enter: primitives, and objects that the program shares. */
export function describeUncloneableValue(value: unknown): string | undefined {
  if (typeof value === "function") return "A function";
  if (typeof value === "symbol") return value === ACCESSOR || value === HOLE ? undefined : "A symbol";
  if (!isObject(value) || host.isProxy(value)) return undefined;
  const prototype = getPrototypeOf(value);
  if (prototype === Object.prototype || prototype === Array.prototype) return undefined;
  if (value === globalThis) return "The global object";
  const tag = getOwnValue(value, Symbol.toStringTag);
  if (tag === "Module" || tag === "process") return tag === "Module" ? "A module's namespace" : "The process";
  const { isBoundary, builtInName, name } = getClassMetadata(prototype);
  return isBoundary && builtInName !== "Object" && builtInName !== "" ? `An instance of ${name}` : undefined;
}

function findTag({ prototype }: ClassMetadata): string | undefined {
  const tag = listPrototypeChain(prototype).reduce<unknown>(
    (nearest, link) => nearest ?? getOwnValue(link, Symbol.toStringTag),
    undefined,
  );
  return typeof tag === "string" ? tag : undefined;
}

/** If so, cloning `object` is fast and runs no getter. */
function hasOnlyPrimitives(object: object, { keys, values, count }: SlotList): boolean {
  for (let slot = 0; slot < count; slot++) {
    const isCloned = typeof keys[slot] === "string" && isEnumerable(object, keys[slot]);
    if (isCloned && (isObject(values[slot]) || typeof values[slot] === "symbol")) return false;
  }
  return true;
}

function isUncloneableByName(tag: string, object: object): boolean {
  if (!STREAM.test(tag) && !(UNCLONEABLE_LIKE_URL.test(tag) && !canClone(new URL("about:blank")))) return false;
  return Object.prototype.isPrototypeOf.call(Reflect.get(globalThis, tag).prototype, object);
}

/** A detached buffer has no length, and neither has a view that is out of bounds. */
function describeUncloneableMemory({ object, kind, length }: ObjectDescriptor): string | undefined {
  if (length > 0) return undefined;
  try {
    if (kind === "arrayBuffer") new Uint8Array(object as ArrayBuffer);
    else if (kind === "typedArray") Uint8Array.prototype.at.call(object, 0);
    else Reflect.get(DataView.prototype, "byteLength", object);
    return undefined;
  } catch {
    return kind === "arrayBuffer" ? "A detached ArrayBuffer" : "A view of a detached or shrunk ArrayBuffer";
  }
}

function isArguments({ keys, count }: SlotList): boolean {
  return count > 2 && keys[count - 1] === Symbol.iterator && keys[count - 2] === "callee";
}

function canClone(object: object): boolean {
  try {
    structuredClone(object);
    return true;
  } catch {
    return false;
  }
}
