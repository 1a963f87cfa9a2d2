import { host } from "#host";
import { excludeClassData } from "../boundaries/class-data.js";
import { UnseenKind } from "../boundaries/unseen.js";
import {
  getFunctionSource,
  getOwnKeys,
  getOwnPropertyDescriptor,
  getOwnPropertyNames,
  getOwnPropertySymbols,
  getOwnValue,
  getPrototypeOf,
  isEnumerable,
} from "../host/intrinsics.js";
import { listNamedKeys, listSparseKeys } from "./array-keys.js";
import {
  hasDataProperties,
  isBoundaryMarker,
  isClassOrBuiltIn,
  isConstructor,
  reflectiveAccess,
} from "./boundaries.js";
import {
  ARRAY_METADATA,
  type ClassMetadata,
  findKnownSize,
  getClassMetadata,
  OBJECT_METADATA,
} from "./class-metadata.js";
import { callKnownSize, knownSize } from "./known-size.js";
import { readOwn } from "./members.js";
import { ObjectDescriptor } from "./object-descriptor.js";
import { ACCESSOR, isAccessor, isObject, SlotList } from "./slots.js";

/** `declared`: the object gave its own size. `shared`: it belongs to the program, and does not count. */
export type ReadStatus = "read" | "declared" | "shared";

export interface ObjectReaderOptions {
  /** Skips what JSON leaves out, which is slow to list. */
  readonly isDataOnly?: boolean;
  /** For a value that is sized as a copy, which has its own instance of all that its fields lead to. */
  readonly isCopy?: boolean;
  readonly ignoresKnownSize?: boolean;
  /** Distinguishes what has been entered from what only a class holds. */
  isCounted?(object: object): boolean;
}

/** A plain object with this many keys is read as a collection. */
export const MIN_TABLE_KEYS = 1024;
const BUILT_IN_FUNCTION_KEYS: readonly PropertyKey[] = ["length", "name", "prototype", "arguments", "caller"];
const NO_SYMBOLS: readonly symbol[] = [];

/** Reads the objects of one value, one at a time, without running any of their code. */
export class ObjectReader {
  /** The results of the last `read`. */
  readonly descriptor: ObjectDescriptor = new ObjectDescriptor();
  readonly fields: SlotList = new SlotList();
  /** The getters and setters of the fields, under the field's key. They are closures, and hold state. */
  readonly accessors: SlotList = new SlotList();
  declaredBytes = 0;
  /** What part of the object could not be read. */
  unseen: UnseenKind | undefined = undefined;

  private ownKnownSize: unknown = undefined;
  /** The objects that count although the program shares them: the root, with its prototype or its exports. */
  private entered: ReadonlySet<unknown> | undefined = undefined;
  private isEntered = false;
  private classData: Set<object> | undefined = undefined;
  /** The `knownSize` method of each visited class. Programs add it late, so it is not part of the metadata. */
  private knownSizeMethods: Map<ClassMetadata, unknown> | undefined = undefined;

  constructor(
    private readonly root: unknown,
    private readonly options: ObjectReaderOptions,
  ) {}

  read(object: object): ReadStatus {
    const { descriptor } = this;
    this.isEntered = object === this.root || this.entered?.has(object) === true;
    this.fields.count = this.accessors.count = this.declaredBytes = 0;
    this.unseen = this.ownKnownSize = undefined;
    descriptor.reset(object);
    if (!this.isEntered && this.classData?.has(object)) {
      this.unseen = UnseenKind.classData;
      return "shared";
    }
    if (host.isProxy(object)) {
      descriptor.kind = "proxy";
      return "read";
    }
    try {
      if (!this.readObject(object)) return "shared";
    } catch {
      // Host objects can throw, and so can proxies where the host cannot detect them.
      descriptor.reset(object);
      this.fields.count = 0;
      this.unseen = UnseenKind.unreadableObjects;
      return "read";
    }
    const method =
      this.ownKnownSize === undefined ? this.knownSizeMethods?.get(descriptor.metadata) : this.ownKnownSize;
    if (method === undefined || this.options.ignoresKnownSize) return "read";
    this.unseen = undefined;
    this.declaredBytes = callKnownSize(method, object, descriptor.metadata.name);
    return "declared";
  }

  /** False for an object that the whole program shares. */
  private readObject(object: object): boolean {
    const { descriptor } = this;
    const metadata = this.getMetadata(getPrototypeOf(object));
    descriptor.metadata = metadata;
    if (metadata.isBoundary && !this.isEntered) return false;
    if (this.knownSizeMethods?.get(metadata) !== undefined && !this.options.ignoresKnownSize) {
      const own = getOwnPropertyDescriptor(object, knownSize);
      if (own) this.ownKnownSize = own.value ?? null;
      return !isBoundaryMarker(object, "constructor");
    }
    this.unseen = metadata.unreadable;
    if (Array.isArray(object)) return this.readArray(object, metadata);
    if (metadata !== OBJECT_METADATA) {
      if (typeof object === "function") return this.readFunction(object);
      if (ArrayBuffer.isView(object)) return this.readView(object, metadata);
      if (metadata.claimedKind !== "object") descriptor.identifyBuiltIn(metadata.claimedKind);
    }
    const symbols =
      metadata === OBJECT_METADATA && this.skipsNonJsonKeys(object) ? NO_SYMBOLS : getOwnPropertySymbols(object);
    const isNamespace = symbols.length > 0 && symbols.some((symbol) => isBoundaryMarker(object, symbol));
    if (isNamespace && !this.isEntered) return false;
    // Its characters would be listed as properties.
    if (descriptor.kind === "boxed" && typeof descriptor.inner === "string") return true;

    const names = getOwnPropertyNames(object);
    if (isNamespace && object === this.root && metadata.prototype === null) {
      this.entered = new Set(names.map((name) => getOwnValue(object, name)).filter(isObject));
    }
    if (names.length >= MIN_TABLE_KEYS && metadata.isPlain) {
      descriptor.kind = "table";
      descriptor.length = names.length;
      descriptor.tableKeys = names;
    } else {
      if (names.length === 0 && descriptor.kind === "object") descriptor.identifyBuiltIn(host.getInternalKind(object));
      if (!this.readNames(object, names)) return false;
      if (metadata.listFields !== undefined && !this.options.isCopy) this.clearListFields(metadata.listFields);
    }
    return symbols.length === 0 || this.readSymbols(object, symbols);
  }

  /** Only for plain objects and arrays, whose prototype chain has no proxy for `in` to run. */
  private skipsNonJsonKeys(object: object): boolean {
    return this.options.isDataOnly === true && !(knownSize in object);
  }

  private getMetadata(prototype: object | null): ClassMetadata {
    if (prototype === OBJECT_METADATA.prototype) return OBJECT_METADATA;
    if (prototype === ARRAY_METADATA.prototype) return ARRAY_METADATA;
    const metadata = getClassMetadata(prototype);
    this.knownSizeMethods ??= new Map();
    if (!this.knownSizeMethods.has(metadata)) {
      this.knownSizeMethods.set(metadata, findKnownSize(prototype));
      if (!this.options.isCopy) this.findClassData(metadata);
    }
    return metadata;
  }

  private findClassData({ classes }: ClassMetadata): void {
    const isCounted = (object: object): boolean =>
      object === this.root || this.entered?.has(object) === true || this.options.isCounted?.(object) === true;
    const exclude = (object: object): boolean => {
      if (isCounted(object)) return false;
      this.classData = (this.classData ?? new Set()).add(object);
      return true;
    };
    for (const [type, prototype] of classes) {
      for (const owner of [prototype, type]) {
        if (!isCounted(owner)) excludeClassData({ ...reflectiveAccess, exclude }, owner, prototype);
      }
    }
  }

  private clearListFields(listFields: readonly string[]): void {
    const { keys, values, count } = this.fields;
    for (let slot = 0; slot < count; slot++) if (listFields.includes(keys[slot] as string)) values[slot] = null;
  }

  /** It sees only strings as keys, so the engine can compare them by address. */
  private readNames(object: object, names: string[]): boolean {
    const { fields } = this;
    const { values } = fields;
    for (let slot = 0; slot < names.length; slot++) {
      const name = names[slot];
      if (name === "stack" && !isEnumerable(object, name)) {
        // Reading a captured trace formats it, which runs `Error.prepareStackTrace` and the error's getters.
        this.unseen = UnseenKind.stackTraces;
        values[slot] = ACCESSOR;
        continue;
      }
      if ((name === "constructor" || name === "globalThis") && !this.isEntered && isBoundaryMarker(object, name))
        return false;
      values[slot] = this.readField(object, name);
    }
    fields.keys = names;
    fields.count = names.length;
    return true;
  }

  private readKeys(object: object, keys: readonly PropertyKey[]): boolean {
    if (keys.length === 0) return true;
    const names = keys.filter((key) => typeof key === "string");
    const symbols = keys.filter((key) => typeof key === "symbol");
    return this.readNames(object, names) && this.readSymbols(object, symbols);
  }

  private readSymbols(object: object, symbols: readonly symbol[]): true {
    for (const symbol of symbols) {
      const value = this.readField(object, symbol);
      if (symbol === knownSize) this.ownKnownSize = value ?? null;
      this.fields.add(symbol, value);
    }
    return true;
  }

  private readField(object: object, key: PropertyKey): unknown {
    const value = readOwn(object, key);
    if (!isAccessor(value)) return value;
    const descriptor = getOwnPropertyDescriptor(object, key) as PropertyDescriptor;
    this.descriptor.firstAccessor ??= descriptor.get ?? descriptor.set;
    if (descriptor.get) this.accessors.add(key, descriptor.get);
    if (descriptor.set) this.accessors.add(key, descriptor.set);
    return ACCESSOR;
  }

  private readArray(array: unknown[], metadata: ClassMetadata): boolean {
    const { descriptor } = this;
    descriptor.kind = "array";
    descriptor.length = array.length;
    const sparseKeys = listSparseKeys(array, descriptor.length);
    descriptor.isSparse = sparseKeys !== undefined;
    if (sparseKeys === undefined && metadata === ARRAY_METADATA && this.skipsNonJsonKeys(array)) return true;
    return this.readKeys(
      array,
      sparseKeys ?? listNamedKeys(array, descriptor.length, this.isEntered || !metadata.isBuiltIn),
    );
  }

  private readView(view: object, metadata: ClassMetadata): boolean {
    const { descriptor } = this;
    descriptor.identifyView();
    return this.readKeys(
      view,
      listNamedKeys(view, descriptor.length, !metadata.isBuiltIn && metadata.name !== "Buffer"),
    );
  }

  private readFunction(callable: object): boolean {
    const source = getFunctionSource(callable);
    const isShared = isClassOrBuiltIn(source);
    const keys =
      isShared && !this.isEntered ? [] : getOwnKeys(callable).filter((key) => !BUILT_IN_FUNCTION_KEYS.includes(key));
    if (!this.isEntered && (isShared || (keys.length > 0 && isConstructor(callable)))) {
      const hasData = !this.options.isCopy && (hasDataProperties(callable) || source.includes("static #"));
      this.unseen = hasData ? UnseenKind.classData : undefined;
      return false;
    }
    this.descriptor.kind = "function";
    if (!this.readKeys(callable, keys)) return false;
    const prototype = callable === this.root ? getOwnValue(callable, "prototype") : undefined;
    if (isObject(prototype) && !host.isProxy(prototype) && hasDataProperties(prototype)) {
      this.entered = new Set([prototype]);
      this.fields.add("prototype", prototype);
    }
    return true;
  }
}
