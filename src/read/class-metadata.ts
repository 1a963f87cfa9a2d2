import { host } from "#host";
import { findNodeClassRule } from "../boundaries/shared-objects.js";
import { hasCompiledPrivateFields, UnseenKind } from "../boundaries/unseen.js";
import { getFunctionSource, getOwnValue, getPrototypeValue, hasOwn, isNative, unboxers } from "../host/intrinsics.js";
import { hasDataProperties, listPrototypeChain } from "./boundaries.js";
import { knownSize } from "./known-size.js";
import type { ReflectedKind } from "./reflected-kind.js";

/** What all objects with one prototype have in common. The same instance each time, so it can key a WeakMap. */
export interface ClassMetadata {
  /** The constructor's name. */
  readonly name: string;
  readonly prototype: object | null;
  /** Whether these are the objects of literals and `JSON.parse`, in any realm, or have no prototype. */
  readonly isPlain: boolean;
  /** Whether the prototype is a built-in's own, not a subclass's. */
  readonly isBuiltIn: boolean;
  /** Whether the source of a class in the chain has a private name. */
  readonly mayHavePrivateFields: boolean;
  /** The kind that the prototype chain implies. Each instance must still be checked for its internal slots. */
  readonly claimedKind: ReflectedKind;
  /** The name of the nearest built-in class. */
  readonly builtInName: string;
  /** Instances belong to the whole program, like modules and DOM nodes. */
  readonly isBoundary: boolean;
  /** What instances hold that reflection cannot read. */
  readonly unreadable: UnseenKind | undefined;
  /** The user-defined classes in the chain, each with its prototype. */
  readonly classes: readonly (readonly [type: object, prototype: object])[];
  /** The fields that link an instance into one of Node's lists. */
  readonly listFields: readonly string[] | undefined;
}

const KINDS: ReadonlyMap<unknown, ReflectedKind> = new Map(
  Object.entries<ReflectedKind>({
    Map: "map",
    Set: "set",
    ArrayBuffer: "arrayBuffer",
    SharedArrayBuffer: "sharedArrayBuffer",
    Date: "date",
    RegExp: "regExp",
    Error: "error",
    Promise: "promise",
    Generator: "generator",
    AsyncGenerator: "generator",
    "Map Iterator": "iterator",
    "Set Iterator": "iterator",
    "Array Iterator": "iterator",
    WeakMap: "weakMap",
    WeakSet: "weakSet",
    WeakRef: "weakRef",
    ...Object.fromEntries(Object.keys(unboxers).map((name) => [name, "boxed"])),
  }),
);
const READABLE_BUILT_INS = /^(?:Object|Function|DataView|\w*Array|\w*Error|\w*Function)$/;
const BOUNDARIES = new Set(["Node", "Window", "WorkerGlobalScope"]);
const PRIVATE_NAME = /\.\s*#[^\s\d]|[{};\s]#[^\s\d][\w$]*\s*[=;}\n]/;

const metadataByPrototype: WeakMap<object, ClassMetadata> = new WeakMap();
const NO_PROTOTYPE: ClassMetadata = analyzePrototype(null);
export const OBJECT_METADATA: ClassMetadata = getClassMetadata(Object.prototype);
export const ARRAY_METADATA: ClassMetadata = getClassMetadata(Array.prototype);

export function getClassMetadata(prototype: object | null): ClassMetadata {
  return prototype === null ? NO_PROTOTYPE : metadataByPrototype.getOrInsertComputed(prototype, analyzePrototype);
}

/** The method that instances inherit, `null` if it is an accessor, or undefined. */
export function findKnownSize(prototype: object | null): unknown {
  const owner = listPrototypeChain(prototype).find((link) => hasOwn(link, knownSize));
  return owner && (getOwnValue(owner, knownSize) ?? null);
}

function analyzePrototype(prototype: object | null): ClassMetadata {
  let name = "";
  let builtInName = "";
  let claimedKind: ReflectedKind = "object";
  let isBoundary = false;
  let unreadable: UnseenKind | undefined;
  let mayHavePrivateFields = false;
  let isBuiltIn = false;
  let listFields: readonly string[] | undefined;
  const classes: [object, object][] = [];
  const chain = listPrototypeChain(prototype);
  for (const link of chain) {
    const type = getConstructor(link);
    const source = type ? getFunctionSource(type) : "";
    const className = type ? getClassName(type) : "";
    const rule = findNodeClassRule(type && className, (method) => hasOwn(link, method));
    listFields ??= rule?.listFields;
    isBoundary ||= rule !== undefined && rule.listFields === undefined;
    const tag = getPrototypeValue(link, Symbol.toStringTag, host.isProxy);
    const linkKind = KINDS.get(isNative(source) ? className : tag);
    if (linkKind && claimedKind === "object") claimedKind = linkKind;
    name ||= className || (linkKind ? String(tag) : "");
    if (isNative(source)) {
      if (!linkKind && !READABLE_BUILT_INS.test(className)) unreadable = UnseenKind.nativeState;
      isBoundary ||= BOUNDARIES.has(className);
      builtInName ||= className;
      isBuiltIn ||= link === prototype;
    } else if (type) {
      mayHavePrivateFields ||= source.includes("#") && PRIVATE_NAME.test(source);
      if (hasCompiledPrivateFields(source)) unreadable = UnseenKind.compiledPrivateFields;
      classes.push([type, link]);
    } else if (hasDataProperties(link)) {
      unreadable ??= UnseenKind.prototypeData;
    }
  }
  return {
    name: name || "Object",
    prototype,
    isPlain: prototype === null || (chain.length === 1 && builtInName === "Object"),
    claimedKind,
    builtInName,
    isBuiltIn,
    isBoundary,
    unreadable,
    mayHavePrivateFields,
    // `Buffer` has a hundred methods to look through, and no data.
    classes: builtInName.endsWith("8Array") ? [] : classes,
    listFields,
  };
}

function getConstructor(prototype: object): object | undefined {
  const type = getPrototypeValue(prototype, "constructor", host.isProxy);
  return typeof type === "function" && !host.isProxy(type) ? type : undefined;
}

function getClassName(type: object): string {
  const name = getOwnValue(type, "name");
  return typeof name === "string" ? name : "";
}
