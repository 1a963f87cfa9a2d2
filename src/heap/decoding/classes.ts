import { type ClassDataAccess, MAX_DESCRIPTION_KEYS } from "../../boundaries/class-data.js";
import { findNodeClassRule, isCapitalized, MAX_LABEL_LENGTH } from "../../boundaries/shared-objects.js";
import { Type } from "../constants/index.js";
import { isReadOnly, type Ref } from "../memory/page-table.js";
import { Root } from "../memory/root-table.js";
import { getFunctionPrototype, isFunctionType, readFunctionName } from "../objects/functions.js";
import { countProperties, forEachProperty, isPrivateName } from "../objects/properties.js";
import { getStringLength, isStringType, readString } from "../objects/strings.js";
import type { HeapView } from "./heap-view.js";

/** Longer than any program's chain. It ends a cycle in garbage. */
export const MAX_INHERITANCE_DEPTH = 1000;

/** What the objects that inherit from one prototype have in common. */
export interface PrototypeChain {
  readonly prototype: Ref;
  /** The class whose prototype this is, or 0. */
  readonly type: Ref;
  readonly parent: PrototypeChain | undefined;
  readonly hasKnownSize: boolean;
  /** Whether a class in the chain holds data, which `excludeClassData` must find. */
  readonly hasClassData: boolean;
  readonly isShared: boolean;
  readonly listFields: readonly string[] | undefined;
  /** Whether the data of this class has been excluded. */
  isSearched?: boolean;
}

const BUILT_IN_CHAIN: PrototypeChain = {
  prototype: 0,
  type: 0,
  parent: undefined,
  hasKnownSize: false,
  hasClassData: false,
  isShared: false,
  listFields: undefined,
};

/** Analyses classes and prototypes. They are mutable, so the results last for one traversal. */
export class ClassAnalyzer implements Omit<ClassDataAccess<Ref>, "exclude"> {
  private readonly chains: Map<Ref, PrototypeChain> = new Map();
  private readonly keyNames: Map<Ref, string> = new Map();

  constructor(private readonly heap: HeapView) {}

  clear(): void {
    if (this.chains.size > 0) this.chains.clear();
    if (this.keyNames.size > 0) this.keyNames.clear();
  }

  getChain(prototype: Ref): PrototypeChain {
    if (this.heap.isBuiltInPrototype(prototype)) return BUILT_IN_CHAIN;
    return this.chains.get(prototype) ?? this.addChain(prototype);
  }

  /** Whether a property of an object with this chain links it to all others of its class. */
  isListField({ listFields }: PrototypeChain, key: Ref): boolean {
    return listFields?.includes(this.keyNames.getOrInsertComputed(key, this.readKeyName)) === true;
  }

  private readonly readKeyName = (key: Ref): string => readString(this.heap, key, 0, MAX_LABEL_LENGTH);

  private addChain(prototype: Ref): PrototypeChain {
    const { heap, chains } = this;
    const links: Ref[] = [];
    let link = prototype;
    for (
      ;
      !chains.has(link) && !heap.isBuiltInPrototype(link) && this.isOrdinary(link);
      link = heap.getPrototype(link)
    ) {
      chains.set(link, BUILT_IN_CHAIN);
      links.push(link);
    }
    let chain = chains.get(link) ?? BUILT_IN_CHAIN;
    while (links.length > 0) chain = this.extendChain(chain, links.pop() as Ref);
    return chain;
  }

  /** The function whose `prototype` is `object`, if its `constructor` property says so. Otherwise 0. */
  getOwningClass(object: Ref): Ref {
    const type = this.getConstructor(object);
    return type !== 0 && getFunctionPrototype(this.heap, type) === object ? type : 0;
  }

  /**
   * Whether a `function` is a class from before `class`: its prototype refers back to it and has methods or a parent.
   * One with data of its own must also be capitalized or extend another.
   */
  isConstructor(callable: Ref): boolean {
    const { heap } = this;
    const prototype = getFunctionPrototype(heap, callable);
    if (!this.isOrdinary(prototype) || this.getConstructor(prototype) !== callable) return false;
    const hasParent = this.isOrdinary(heap.getPrototype(heap.getPrototype(prototype)));
    if (countProperties(heap, prototype) === 1 && !hasParent) return false;
    const extendsClass = getFunctionPrototype(heap, heap.getPrototype(callable)) !== 0;
    return extendsClass || !this.hasLargeProperty(callable) || isCapitalized(readFunctionName(heap, callable));
  }

  /** Whether a class or a prototype has an enumerable or private property that may be large. */
  hasLargeProperty(object: Ref): boolean {
    const { heap } = this;
    let hasLargeProperty = false;
    forEachProperty(heap, object, (key, slot, isEnumerable) => {
      if (hasLargeProperty || !(isEnumerable || isPrivateName(heap, key))) return;
      const value = heap.readRef(slot, 0);
      hasLargeProperty = this.isData(value) || getStringLength(heap, value) > MAX_LABEL_LENGTH;
    });
    return hasLargeProperty;
  }

  listChildren(object: Ref): Ref[] {
    const { heap } = this;
    const children: Ref[] = [];
    const isOwner = isFunctionType(heap.getType(object)) || this.getConstructor(object) !== 0;
    if (!this.isOrdinary(object) || heap.getType(object) === Type.JS_ARRAY) return children;
    if (!isOwner && countProperties(heap, object) > MAX_DESCRIPTION_KEYS) return children;
    forEachProperty(heap, object, (key, slot, isEnumerable) => {
      const value = isEnumerable ? heap.readRef(slot, 0) : 0;
      if (this.isData(value) && isStringType(heap.getType(key))) children.push(value);
    });
    return children;
  }

  inheritsFrom(object: Ref, prototype: Ref): boolean {
    let link = object;
    for (let depth = 0; depth < MAX_INHERITANCE_DEPTH && this.isOrdinary(link); depth++) {
      if (link === prototype) return true;
      link = this.heap.getPrototype(link);
    }
    return false;
  }

  private extendChain(parent: PrototypeChain, prototype: Ref): PrototypeChain {
    const { heap } = this;
    const type = this.getConstructor(prototype);
    const rule =
      type === 0 && heap.findSlot(prototype, Root.constructorName) === 0
        ? undefined
        : findNodeClassRule(type === 0 ? undefined : readFunctionName(heap, type), (name) =>
            this.hasProperty(prototype, name),
          );
    const chain: PrototypeChain = {
      prototype,
      type,
      parent,
      hasKnownSize: parent.hasKnownSize || heap.findSlot(prototype, Root.knownSize) !== 0,
      hasClassData:
        parent.hasClassData || (type !== 0 && (this.hasLargeProperty(prototype) || this.hasLargeProperty(type))),
      isShared: parent.isShared || (rule !== undefined && rule.listFields === undefined),
      listFields: rule?.listFields ?? parent.listFields,
    };
    this.chains.set(prototype, chain);
    return chain;
  }

  /** The value of the own property `constructor`, if it is a function. Otherwise 0. */
  getConstructor(prototype: Ref): Ref {
    const type = this.isOrdinary(prototype) ? this.heap.findValue(prototype, Root.constructorName) : 0;
    return isFunctionType(this.heap.getType(type)) ? type : 0;
  }

  private hasProperty(object: Ref, name: string): boolean {
    let isFound = false;
    forEachProperty(this.heap, object, (key) => {
      isFound ||= getStringLength(this.heap, key) === name.length && readString(this.heap, key) === name;
    });
    return isFound;
  }

  /** Whether it has properties that can be listed, which a proxy has not. */
  isOrdinary(object: Ref): boolean {
    return !isReadOnly(object) && this.heap.getType(object) > Type.JS_GLOBAL_PROXY;
  }

  private isData(value: Ref): boolean {
    const type = isReadOnly(value) ? 0 : this.heap.getType(value);
    return type >= Type.FIRST_JS_RECEIVER && !isFunctionType(type) && type !== Type.JS_BOUND_FUNCTION;
  }
}
