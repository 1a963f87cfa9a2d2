import { hasCompiledPrivateFields, UnseenKind } from "../../boundaries/unseen.js";
import { IntMap } from "../../collections/int-map.js";
import { Type, V8 } from "../constants/index.js";
import { Body } from "../decoding/bodies.js";
import type { PrototypeChain } from "../decoding/classes.js";
import type { HeapView } from "../decoding/heap-view.js";
import { ScopeKind } from "../decoding/scopes.js";
import { isReadOnly, type Ref } from "../memory/page-table.js";
import { getFunctionPrototype, getScript, getSourceRange, isFunctionType } from "../objects/functions.js";
import { forEachProperty } from "../objects/properties.js";
import { readString } from "../objects/strings.js";
import type { Traversal } from "../traversal/traversal.js";

/** A set of them is an integer with a bit for each, by its index here. */
export const UNSEEN_KINDS: readonly UnseenKind[] = [
  UnseenKind.classData,
  UnseenKind.prototypeData,
  UnseenKind.compiledPrivateFields,
  UnseenKind.compiledRegExps,
  UnseenKind.moduleScopes,
  UnseenKind.nativeState,
  UnseenKind.unknownTypes,
];
/** Set in every cached result, so that none is 0. */
const IS_CACHED: number = 1 << UNSEEN_KINDS.length;
/** The Code object, its wrapper, its relocation table and the header and padding of its instructions. */
const MAX_CODE_OVERHEAD_BYTES = 512;
/** A value whose objects have more prototypes than this has made them at run time, and they are freed with it. */
const MAX_SHARED_PROTOTYPES = 256;

export function getUnseenBit(kind: UnseenKind): number {
  return 1 << UNSEEN_KINDS.indexOf(kind);
}

/** Finds what objects hold beyond the bytes that count. */
export class UnseenFinder {
  /** An upper bound on the compiled forms of the regular expressions. */
  compiledBytes = 0;
  /** By map, or by the shared object. */
  private readonly cache: IntMap = new IntMap();
  /** Those that do not count. */
  private readonly prototypes: Set<Ref> = new Set();
  private readonly heap: HeapView;

  constructor(private readonly traversal: Traversal) {
    this.heap = traversal.heap;
  }

  /** For an object that counts. */
  findInObject(object: Ref, map: Ref, type: number): number {
    if (type < Type.FIRST_NONSTRING) return 0;
    if (type === Type.IR_REG_EXP_DATA) return this.findCompiledForms(object);
    let bits = this.cache.get(map);
    if (bits === 0) {
      bits = IS_CACHED | this.findInMap(map, type);
      this.cache.set(map, bits);
    }
    return bits & ~IS_CACHED;
  }

  /** For an object that the program shares. */
  findInShared(object: Ref, type: number): number {
    const { heap, cache } = this;
    const { classes, scopes } = this.traversal.decoder;
    if (type >= Type.FIRST_CONTEXT && type <= Type.LAST_CONTEXT) {
      const isModule =
        type === Type.MODULE_CONTEXT || type === Type.SCRIPT_CONTEXT || scopes.getKind(object) === ScopeKind.module;
      return isModule ? getUnseenBit(UnseenKind.moduleScopes) : 0;
    }
    if (!isFunctionType(type) || getScript(heap, object) === 0) return 0;
    if (cache.get(object) === 0) {
      const hasLargeProperty =
        classes.hasLargeProperty(object) || classes.hasLargeProperty(getFunctionPrototype(heap, object));
      cache.set(object, IS_CACHED | (hasLargeProperty ? getUnseenBit(UnseenKind.classData) : 0));
    }
    return cache.get(object) & ~IS_CACHED;
  }

  private findInMap(map: Ref, type: number): number {
    const { heap, traversal } = this;
    const { types, classes } = traversal.decoder;
    if (types.bodies[type] === Body.unknown) return getUnseenBit(UnseenKind.unknownTypes);
    let bits = types.nativeBytes[type] === 0 ? 0 : getUnseenBit(UnseenKind.nativeState);
    if (type <= Type.JS_GLOBAL_PROXY || isFunctionType(type)) return bits;
    let chain: PrototypeChain | undefined = classes.getChain(heap.readRef(map, V8.Map.prototype));
    for (; chain !== undefined && chain.prototype !== 0; chain = chain.parent) {
      if (chain.type !== 0) bits |= this.findInClass(chain.type);
      if (traversal.isCounted(chain.prototype)) continue;
      const isExcess = this.prototypes.add(chain.prototype).size > MAX_SHARED_PROTOTYPES;
      if (isExcess || (chain.type === 0 && classes.hasLargeProperty(chain.prototype)))
        bits |= getUnseenBit(chain.type === 0 ? UnseenKind.prototypeData : UnseenKind.classData);
    }
    return bits;
  }

  private findInClass(type: Ref): number {
    const { heap, cache } = this;
    const shared = heap.readRef(type, V8.JSFunction.shared);
    if (isReadOnly(shared)) return 0;
    if (cache.get(shared) === 0) {
      let [start, end] = getSourceRange(heap, type);
      forEachProperty(heap, type, (_key, slot) => {
        const positions = heap.readRef(slot, 0);
        if (heap.getType(positions) !== Type.CLASS_POSITIONS) return;
        start = heap.readSmi(positions, V8.ClassPositions.start);
        end = heap.readSmi(positions, V8.ClassPositions.end);
      });
      const source = readString(heap, heap.readRef(getScript(heap, type), V8.Script.source), start, end);
      cache.set(
        shared,
        IS_CACHED | (hasCompiledPrivateFields(source) ? getUnseenBit(UnseenKind.compiledPrivateFields) : 0),
      );
    }
    return cache.get(shared) & ~IS_CACHED;
  }

  private findCompiledForms(data: Ref): number {
    const { heap } = this;
    let bytes = 0;
    for (const offset of V8.IrRegExpData.compiledFields) {
      const form = heap.readRef(data, offset);
      if (isReadOnly(form)) continue;
      const isCode = heap.getType(form) === Type.CODE;
      bytes += MAX_CODE_OVERHEAD_BYTES + (isCode ? heap.readInt(form, V8.Code.instructionSize) : heap.getLength(form));
    }
    this.compiledBytes += bytes;
    return bytes > 0 ? getUnseenBit(UnseenKind.compiledRegExps) : 0;
  }
}
