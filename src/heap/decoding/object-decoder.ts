import { MAX_WORD_LENGTH, SHARED_TAGS } from "../../boundaries/shared-objects.js";
import { IntList } from "../../collections/columns.js";
import { IntMap } from "../../collections/int-map.js";
import { Type, V8 } from "../constants/index.js";
import { isReadOnly, Page, type Ref } from "../memory/page-table.js";
import { Root } from "../memory/root-table.js";
import { getFunctionPrototype, getScript, isFunctionType, isGeneratorType } from "../objects/functions.js";
import { forEachProperty } from "../objects/properties.js";
import { getCharacterBytes, getStringLength, isCopiedWord, readString } from "../objects/strings.js";
import { PAGE_BYTES } from "../source/memory-source.js";
import { BackingStores } from "./backing-stores.js";
import { Body, getArrayFormula, TypeTables } from "./bodies.js";
import { ClassAnalyzer } from "./classes.js";
import type { HeapView } from "./heap-view.js";
import { getInstanceBytes, getInstanceType, MapFlag, type MapInfo, MapRegistry } from "./maps.js";
import { ScopeClassifier, ScopeKind } from "./scopes.js";

const MAX_TAG_LENGTH = 16;
const MAX_TABLE_STRING_LENGTH = 2;

export enum ObjectStatus {
  counted = 0,
  /** The program shares it. */
  shared = 1,
  /** It has a `knownSize` method, whose result stands for all that it holds. */
  declared = 2,
}

let typeTables: TypeTables | undefined;

/** Finds one object's shallow size and its references. The results stay in its fields until the next `decode`. */
export class ObjectDecoder {
  map: Ref = 0;
  info: MapInfo = 0;
  /** With the memory that it alone owns outside the heap. */
  bytes = 0;
  /** Its references are the words from `firstSlot` up to `endSlot`, for which `isTraced`, and `extraSlots`. */
  firstSlot = 0;
  endSlot = 0;
  private untracedWords = 0;
  readonly extraSlots: IntList = new IntList();
  /** Whether it is an internalized string that the rest of the program probably shares. */
  isWord = false;

  /** Whether the value is one of many in a cache. */
  isCacheEntry = false;
  /** Objects that count although the program shares them: the root, with its prototype or its exports. */
  readonly entered: IntMap = new IntMap();
  readonly types: TypeTables;
  readonly classes: ClassAnalyzer;
  readonly scopes: ScopeClassifier;
  readonly maps: MapRegistry;
  readonly backingStores: BackingStores;

  constructor(
    private readonly heap: HeapView,
    onAccessorSlot: (key: Ref, slot: Ref) => void,
  ) {
    typeTables ??= new TypeTables();
    this.types = typeTables;
    this.classes = new ClassAnalyzer(heap);
    this.scopes = new ScopeClassifier(heap);
    this.maps = new MapRegistry(heap, this.classes, onAccessorSlot);
    this.backingStores = new BackingStores(heap);
  }

  /** @param hasCollected Whether objects may have moved since the last traversal. */
  clear(hasCollected: boolean): void {
    this.entered.clear();
    this.classes.clear();
    this.scopes.clear(hasCollected);
    this.maps.clear(hasCollected);
    this.backingStores.clear();
  }

  /** Makes `root` count, and also the prototype of a class or the exports of a module. Returns its instance type. */
  enterRoot(root: Ref): number {
    const { heap, entered } = this;
    const enter = (object: Ref): void => void (isReadOnly(object) || entered.set(object, 1));
    enter(root);
    const type = getInstanceType(this.maps.getInfo(heap.getMap(root)));
    if (isFunctionType(type)) enter(getFunctionPrototype(heap, root));
    else if (type === Type.JS_MODULE_NAMESPACE)
      forEachProperty(heap, root, (_key, slot) => enter(heap.readRef(slot, 0)));
    return type;
  }

  decode(object: Ref, ignoresKnownSize: boolean): ObjectStatus {
    const { heap } = this;
    this.map = heap.getMap(object);
    const info = this.maps.getInfo(this.map);
    const type = getInstanceType(info);
    this.info = info;
    this.bytes = getInstanceBytes(info);
    this.firstSlot = this.endSlot = this.untracedWords = this.extraSlots.length = 0;
    this.isWord = false;
    if (type >= Type.FIRST_JS_RECEIVER) return this.decodeReceiver(object, type, ignoresKnownSize);
    const body: Body = this.types.bodies[type];
    const formula = getArrayFormula(body, type);
    if (formula === undefined) return this.decodeIrregular(object, type, body);

    const length = heap.readInt(object, V8.String.length) & formula.lengthMask;
    if (!heap.canHold(object, V8.FixedArray.data + length * formula.elementBytes)) return ObjectStatus.shared;
    this.bytes = (V8.FixedArray.data + length * formula.elementBytes + 7) & ~7;
    if (formula.firstSlot > 0) this.setSlots(formula.firstSlot, type);
    else if (type === V8.StringType.oneByteTag && length <= MAX_WORD_LENGTH) {
      const index = heap.locateRange(object, this.bytes >> 3);
      this.isWord = isCopiedWord(heap.ints, index);
    }
    return ObjectStatus.counted;
  }

  isTraced(word: number): boolean {
    return word >= 32 || ((this.untracedWords >> word) & 1) === 0;
  }

  /** Whether most of `bytes` may lie outside the ordinary pages: in a large object, or outside the heap. */
  get isOffPage(): boolean {
    const type = getInstanceType(this.info);
    const isExternal = type === Type.JS_ARRAY_BUFFER || this.types.bodies[type] === Body.externalString;
    return isExternal || this.bytes > PAGE_BYTES / 2;
  }

  /** Whether the decoded object of a fixed size is nothing but tagged fields, as all others of its map then are. */
  hasOnlyTaggedFields(): boolean {
    const type = getInstanceType(this.info);
    const ownsMemory = this.types.nativeBytes[type] !== 0 || type === Type.WASM_MEMORY_OBJECT;
    return this.types.untracedWords[type] === 0 && !isGeneratorType(type) && !ownsMemory;
  }

  private setSlots(firstSlot: number, type: number): void {
    this.firstSlot = firstSlot;
    this.endSlot = this.bytes >> 3;
    this.untracedWords = this.types.untracedWords[type];
  }

  private decodeIrregular(object: Ref, type: number, body: Body): ObjectStatus {
    const { heap } = this;
    switch (body) {
      case Body.program:
        // A script without functions is a text that failed to parse, as with `JSON.parse`. The SyntaxError retains it.
        if (type !== Type.SCRIPT || !isReadOnly(heap.readRef(object, V8.Script.infos))) return ObjectStatus.shared;
        this.firstSlot = V8.Script.source >> 3;
        this.endSlot = this.firstSlot + 1;
        break;
      case Body.fixedSize:
        if (type === Type.SYMBOL && this.isSharedSymbol(object)) return ObjectStatus.shared;
        this.setSlots(1, type);
        break;
      case Body.indirectString:
        this.setSlots(V8.ConsString.first >> 3, type);
        if (this.isForwarder(object, type) && heap.isYoung(object >> Page.wordBits)) this.bytes = 0;
        if (this.isCacheEntry) this.cutTableStrings(object);
        break;
      case Body.externalString:
        this.bytes += getStringLength(heap, object) * getCharacterBytes(type);
        break;
      case Body.bigInt:
        this.bytes = 16 + 8 * ((heap.readInt(object, V8.BigInt.bitField) >>> V8.BigInt.lengthShift) & 0x1ffffff);
        if (!heap.canHold(object, this.bytes)) return ObjectStatus.shared;
        break;
      case Body.context:
        if (this.scopes.getKind(object) !== ScopeKind.local) return ObjectStatus.shared;
        this.bytes = V8.FixedArray.data + 8 * heap.getLength(object);
        this.setSlots(V8.Context.previous >> 3, type);
        break;
      case Body.sloppyArguments:
        this.bytes = V8.SloppyArgumentsElements.mappedEntries + 8 * heap.getLength(object);
        this.setSlots(2, type);
        break;
      case Body.ephemeronTable:
        this.bytes = V8.FixedArray.data + 8 * heap.getLength(object);
        break;
    }
    return ObjectStatus.counted;
  }

  /** The shortest parts of a concatenation come from tables that all entries share, as the digits of a UUID do. */
  private cutTableStrings(string: Ref): void {
    const { heap } = this;
    for (let word = this.firstSlot; word < this.endSlot; word++) {
      const part = heap.readRef(string, 8 * word);
      if (part !== 0 && getStringLength(heap, part) <= MAX_TABLE_STRING_LENGTH) this.untracedWords |= 1 << word;
    }
  }

  /** A registered symbol lives as long as the process, and a private name as long as its class. */
  private isSharedSymbol(symbol: Ref): boolean {
    return (this.heap.readInt(symbol, V8.Symbol.flags) & (V8.Symbol.isRegisteredMask | V8.Symbol.isPrivateMask)) !== 0;
  }

  /** A thin string or a flattened concatenation. The next scavenge removes a young one, so that does not count. */
  private isForwarder(string: Ref, type: number): boolean {
    const { heap } = this;
    const representation = type & V8.StringType.representationMask;
    if (representation !== V8.StringType.consTag) return representation === V8.StringType.thinTag;
    return heap.readRef(string, V8.ConsString.second) === heap.getRoot(Root.emptyString);
  }

  private decodeReceiver(object: Ref, type: number, ignoresKnownSize: boolean): ObjectStatus {
    const { heap, info } = this;
    const body: Body = this.types.bodies[type];
    if (body === Body.unknown) return ObjectStatus.counted;
    const isShared = body === Body.program || this.isSharedReceiver(object, type);
    if (isShared && this.entered.get(object) === 0) return ObjectStatus.shared;
    if (!ignoresKnownSize && !isShared && this.hasKnownSize(object)) return ObjectStatus.declared;
    if (type > Type.JS_PROXY && type <= Type.JS_GLOBAL_PROXY) {
      const owner = type === Type.JS_GLOBAL_PROXY ? heap.getPrototype(object) : object;
      forEachProperty(heap, owner, this.addExtraSlot);
      return ObjectStatus.counted;
    }
    this.setSlots(1, type);
    if (info & MapFlag.hasListFields) this.cutListFields(object);
    else if (isFunctionType(type)) this.decodeFunction(object);
    else if (isGeneratorType(type)) {
      const { function: functionOffset, context } = V8.JSGeneratorObject;
      this.scopes.classifyScopes(heap.readRef(object, functionOffset), heap.readRef(object, context));
    } else if (type === Type.JS_ARRAY_BUFFER) this.bytes += this.backingStores.claimArrayBuffer(object);
    else if (type === Type.WASM_MEMORY_OBJECT) this.bytes += this.backingStores.claimWasmMemory(object);
    else if (type === Type.JS_TYPED_ARRAY && this.backingStores.claimPooledView(object)) {
      this.untracedWords |= 1 << (V8.JSArrayBufferView.buffer >> 3);
    }
    return ObjectStatus.counted;
  }

  /** A closure in `decodeReceiver` would make every call of it allocate a context. */
  private readonly addExtraSlot = (_key: Ref, slot: Ref): void => this.extraSlots.push(slot);

  private isSharedReceiver(object: Ref, type: number): boolean {
    const { heap, info, classes } = this;
    if (info & MapFlag.isShared || (info & MapFlag.isPrototype && classes.getOwningClass(object) !== 0)) return true;
    if (type === Type.JS_FUNCTION) {
      const hasRealmContext = heap.getType(heap.readRef(object, V8.JSFunction.context)) === Type.NATIVE_CONTEXT;
      if ((hasRealmContext && getScript(heap, object) === 0) || classes.isConstructor(object)) return true;
    }
    const tag = info & MapFlag.mayHaveTag ? heap.findValue(object, Root.toStringTag) : 0;
    return tag !== 0 && SHARED_TAGS.has(readString(heap, tag, 0, MAX_TAG_LENGTH));
  }

  private hasKnownSize(object: Ref): boolean {
    const { info } = this;
    if (info & MapFlag.hasKnownSize) return true;
    return (info & MapFlag.isDictionary) !== 0 && this.heap.findSlot(object, Root.knownSize) !== 0;
  }

  private decodeFunction(callable: Ref): void {
    const { heap } = this;
    this.scopes.classifyScopes(callable, heap.readRef(callable, V8.JSFunction.context));
    const { prototypeOrInitialMap } = V8.JSFunction;
    if (8 * heap.readByte(heap.getMap(callable), V8.Map.inobjectPropertiesStart) <= prototypeOrInitialMap) {
      // Without a prototype slot, that word is an in-object property.
      this.untracedWords &= ~(1 << (prototypeOrInitialMap >> 3));
    } else if (!isReadOnly(heap.readRef(callable, prototypeOrInitialMap))) {
      const target = heap.readRef(callable, prototypeOrInitialMap);
      const isInitialMap = heap.getType(target) === Type.MAP;
      this.extraSlots.push(
        isInitialMap ? heap.getSlotRef(target, V8.Map.prototype) : heap.getSlotRef(callable, prototypeOrInitialMap),
      );
    }
  }

  /** Lists the properties one by one, without those that link the object to all others of its class. */
  private cutListFields(object: Ref): void {
    const { heap, extraSlots } = this;
    const chain = this.classes.getChain(heap.getPrototype(object));
    const store = heap.readRef(object, V8.JSObject.properties);
    if (!isReadOnly(store)) {
      const isDictionary = this.info & MapFlag.isDictionary;
      this.bytes +=
        V8.FixedArray.data +
        8 * (heap.readSmi(store, V8.FixedArray.length) & (isDictionary ? 0xffffff : V8.PropertyArray.lengthMask));
    }
    this.firstSlot = V8.JSObject.elements >> 3;
    this.endSlot = this.firstSlot + 1;
    forEachProperty(heap, object, (key, slot) => {
      if (!this.classes.isListField(chain, key)) extraSlots.push(slot);
    });
  }
}
