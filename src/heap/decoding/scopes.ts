// A module's scope leads to the whole program, as a class loader does on the JVM. V8 marks the scopes of scripts, ES
// modules and CommonJS modules. Bundlers and test runners wrap a module in an ordinary function, which is told from a
// factory by its variables and by the source text around it.
import { IntMap } from "../../collections/int-map.js";
import { Type, V8 } from "../constants/index.js";
import { AddressCache } from "../memory/address-cache.js";
import { isReadOnly, type Ref } from "../memory/page-table.js";
import { getScript, isFunctionType } from "../objects/functions.js";
import { forEachContextLocal, getScopeFunctionName, getScopeType, hasScopeFlag } from "../objects/scope-info.js";
import { getStringLength, readString } from "../objects/strings.js";
import type { HeapView } from "./heap-view.js";

export enum ScopeKind {
  unknown = 0,
  /** It counts. */
  local = 1,
  /** It holds a class's private names and methods, and is shared like the class. */
  class = 2,
  module = 3,
}

const LOADER_VARIABLE = /^__(?:webpack_|vi_|vite_|commonJS$|esm$|toESM$|dirname$|filename$)/;
/** A bundler names a wrapper after its file or its number. Jest's has a fixed name. */
const WRAPPER_NAME = /^(?:\d+|Object\.<anonymous>|.*\/.*|.*\.[cm]?[jt]sx?)$/;
const WRAPPER_PARAMETERS = /^(?:async ?)?\((?:exports|module|require|__vi)/;
/** The text before Vitest's block inside its wrapper, a minified UMD factory, or a minified CommonJS wrapper. */
const WRAPPER_PREFIX = /__,?\)=>\{$|\(this,\(?function$|[ ,][\w$]{1,3}=[\w$]{1,3}\($/;
const IMMEDIATE_CALL = /^\s*\)?\s*(?:\.call)?\(/;
/** A function that is called at once and declares this many others is a bundle. */
const MIN_BUNDLE_FUNCTIONS = 3;
const CONTEXT_CHARACTERS = 32;
/** Above V8's own limit, which its stack sets. It ends a cycle in garbage. */
const MAX_SCOPE_DEPTH = 4096;

/** Tells which closure scopes belong to the program. */
export class ScopeClassifier {
  /** By ScopeInfo. */
  private readonly kinds: IntMap = new IntMap();
  private readonly cache: AddressCache;

  constructor(private readonly heap: HeapView) {
    this.cache = new AddressCache(heap.pages);
  }

  clear(hasCollected: boolean): void {
    this.kinds.clear();
    if (hasCollected) this.cache.clear();
  }

  /** Call `classifyScopes` with a closure first, since only a closure leads to the source text. */
  getKind(context: Ref): ScopeKind {
    const scopeInfo = this.heap.readRef(context, V8.Context.scopeInfo);
    if (isReadOnly(scopeInfo)) return ScopeKind.local;
    return this.kinds.get(scopeInfo) || this.getMarkedKind(scopeInfo) || ScopeKind.local;
  }

  /** Whether `context` is one that counts. */
  isLocal(context: Ref): boolean {
    const type = this.heap.getType(context);
    return type >= Type.FIRST_CONTEXT && type <= Type.LAST_CONTEXT && this.getKnownKind(context) === ScopeKind.local;
  }

  /** Classifies the scopes that a function closes over, from the outermost inwards. */
  classifyScopes(callable: Ref, innermostContext: Ref): void {
    const { heap, kinds } = this;
    if (this.getKnownKind(innermostContext) !== ScopeKind.unknown) return;
    const contexts: Ref[] = [];
    let context = innermostContext;
    for (; this.getKnownKind(context) === ScopeKind.unknown && contexts.length < MAX_SCOPE_DEPTH;) {
      contexts.push(context);
      context = heap.readRef(context, V8.Context.previous);
    }
    let kind = this.getKnownKind(context);
    for (const each of contexts.reverse()) {
      const scopeInfo = heap.readRef(each, V8.Context.scopeInfo);
      const isOutermost = kind === ScopeKind.module;
      kind = this.cache.get(scopeInfo) || this.getMarkedKind(scopeInfo);
      kind ||= this.isWrapper(each, scopeInfo, callable, isOutermost) ? ScopeKind.module : ScopeKind.local;
      kinds.set(scopeInfo, kind);
      this.cache.set(scopeInfo, kind);
    }
  }

  private getKnownKind(context: Ref): ScopeKind {
    const type = this.heap.getType(context);
    if (type < Type.FIRST_CONTEXT || type > Type.LAST_CONTEXT) return ScopeKind.local;
    if (type >= Type.MODULE_CONTEXT && type <= Type.SCRIPT_CONTEXT) return ScopeKind.module;
    const scopeInfo = this.heap.readRef(context, V8.Context.scopeInfo);
    return isReadOnly(scopeInfo) ? ScopeKind.local : this.kinds.get(scopeInfo);
  }

  private getMarkedKind(scopeInfo: Ref): ScopeKind {
    if (hasScopeFlag(this.heap, scopeInfo, V8.ScopeInfo.isWrappedFunctionShift)) return ScopeKind.module;
    return getScopeType(this.heap, scopeInfo) === V8.ScopeType.CLASS ? ScopeKind.class : ScopeKind.unknown;
  }

  /** @param isOutermost Whether all enclosing scopes belong to the program. */
  private isWrapper(context: Ref, scopeInfo: Ref, callable: Ref, isOutermost: boolean): boolean {
    const { heap } = this;
    if (!isOutermost) return false;
    let hasLoaderVariable = false;
    let functionCount = 0;
    forEachContextLocal(heap, scopeInfo, (name, offset) => {
      hasLoaderVariable ||=
        heap.readByte(name, V8.String.chars) === 0x5f && matches(readString(heap, name), LOADER_VARIABLE);
      if (isFunctionType(heap.getType(heap.readRef(context, offset)))) functionCount++;
    });
    if (hasLoaderVariable) return true;
    const name = getScopeFunctionName(heap, scopeInfo);
    if (getStringLength(heap, name) > 0) return matches(readString(heap, name), WRAPPER_NAME);

    const source = heap.readRef(getScript(heap, callable), V8.Script.source);
    const start = heap.readSmi(scopeInfo, V8.ScopeInfo.startPosition);
    const end = heap.readSmi(scopeInfo, V8.ScopeInfo.endPosition);
    const readFrom = (offset: number): string => readString(heap, source, offset, offset + CONTEXT_CHARACTERS);
    return (
      matches(readFrom(start), WRAPPER_PARAMETERS) ||
      matches(readFrom(start - CONTEXT_CHARACTERS), WRAPPER_PREFIX) ||
      (functionCount >= MIN_BUNDLE_FUNCTIONS && matches(readFrom(end), IMMEDIATE_CALL))
    );
  }
}

function matches(text: string, pattern: RegExp): boolean {
  return text.search(pattern) >= 0;
}
