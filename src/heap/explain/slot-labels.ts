import { IntMap } from "../../collections/int-map.js";
import { INNER, type Labels } from "../../graph/labels.js";
import { Type, V8 } from "../constants/index.js";
import type { HeapView } from "../decoding/heap-view.js";
import type { Ref } from "../memory/page-table.js";
import { isFunctionType, isGeneratorType } from "../objects/functions.js";
import { countOwnDescriptors, getDescriptor, getFieldIndex } from "../objects/properties.js";
import { forEachContextLocal } from "../objects/scope-info.js";
import { readPropertyKey } from "../objects/values.js";

/** The labels of an object's words and of its PropertyArray's, by word index, for `getLabel`. */
export interface MapLabels {
  readonly inObject: number[];
  readonly outOfObject: number[];
}

const HEADER_WORDS: number = V8.FixedArray.data >> 3;

/** The internal fields that have a name in a path, by their offset. */
function getInternalNames(type: number): Readonly<Record<number, string>> {
  const { JSProxy, JSBoundFunction, PromiseReaction } = V8;
  if (isFunctionType(type)) return { [V8.JSFunction.context]: "(closure)" };
  if (isGeneratorType(type)) return { [V8.JSGeneratorObject.context]: "(closure)" };
  if (type >= Type.JS_DATA_VIEW && type < Type.JS_ARRAY_BUFFER) return { [V8.JSArrayBufferView.buffer]: "buffer" };
  switch (type) {
    case Type.JS_PROXY:
      return { [JSProxy.target]: "[[Target]]", [JSProxy.handler]: "[[Handler]]" };
    case Type.JS_BOUND_FUNCTION:
      return {
        [JSBoundFunction.targetFunction]: "[[TargetFunction]]",
        [JSBoundFunction.boundThis]: "[[BoundThis]]",
        [JSBoundFunction.boundArguments]: "[[BoundArgs]]",
      };
    case Type.JS_PROMISE:
      return { [V8.JSPromise.reactionsOrResult]: "[[PromiseResult]]" };
    case Type.PROMISE_REACTION:
      return { [PromiseReaction.rejectHandler]: "(handler)", [PromiseReaction.fulfillHandler]: "(handler)" };
    default:
      return {};
  }
}

/** Names the slots of objects and of closure scopes. */
export class SlotLabels {
  /** By property key, its label. */
  private readonly keyLabels: IntMap = new IntMap();
  /** By map or ScopeInfo, an index into `tables` plus 1. */
  private readonly tableIndexes: IntMap = new IntMap();
  private readonly tables: MapLabels[] = [];
  private handlerLabel = 0;

  constructor(
    private readonly heap: HeapView,
    private readonly labels: Labels,
  ) {}

  getKeyLabel(key: Ref): number {
    let label = this.keyLabels.get(key);
    if (label === 0) {
      const name = readPropertyKey(this.heap, key);
      label = name === undefined ? INNER : this.labels.internField(name);
      if (key !== 0) this.keyLabels.set(key, label);
    }
    return label;
  }

  /** A table has a property's negated key until its label is needed, which it never is for a Smi. */
  getLabel(table: number[], word: number): number {
    if (table[word] < 0) table[word] = this.getKeyLabel(-table[word]);
    return table[word] ?? INNER;
  }

  getMapLabels(map: Ref, type: number): MapLabels {
    return this.tables[this.tableIndexes.get(map) - 1] ?? this.addTable(map, this.readMapLabels(map, type));
  }

  getContextLabels(context: Ref): MapLabels {
    const scopeInfo = this.heap.readRef(context, V8.Context.scopeInfo);
    return (
      this.tables[this.tableIndexes.get(scopeInfo) - 1] ?? this.addTable(scopeInfo, this.readScopeLabels(scopeInfo))
    );
  }

  private addTable(key: Ref, table: MapLabels): MapLabels {
    if (key !== 0) this.tableIndexes.set(key, this.tables.push(table));
    return table;
  }

  private readScopeLabels(scopeInfo: Ref): MapLabels {
    const inObject: number[] = [];
    forEachContextLocal(this.heap, scopeInfo, (name, offset) => {
      inObject[offset >> 3] = this.getKeyLabel(name);
    });
    return { inObject, outOfObject: [] };
  }

  private readMapLabels(map: Ref, type: number): MapLabels {
    const { heap, labels } = this;
    const wordCount = heap.readByte(map, V8.Map.instanceSizeInWords);
    const table: MapLabels = { inObject: new Array(wordCount).fill(INNER), outOfObject: [INNER, INNER] };
    for (const [offset, name] of Object.entries(getInternalNames(type))) {
      if (name === "(handler)") this.handlerLabel ||= labels.all.push({ text: `.${name}`, role: "field" }) - 1;
      table.inObject[Number(offset) >> 3] = name === "(handler)" ? this.handlerLabel : labels.internField(name);
    }
    if (type <= Type.JS_GLOBAL_PROXY) return table;
    const firstWord = heap.readByte(map, V8.Map.inobjectPropertiesStart);
    for (let index = 0, count = countOwnDescriptors(heap, map); index < count; index++) {
      const descriptor = getDescriptor(heap, map, index);
      const word = firstWord + getFieldIndex(heap, descriptor);
      if (word < firstWord) continue;
      const entry = -heap.readRef(descriptor, 0) || INNER;
      if (word < wordCount) table.inObject[word] = entry;
      else table.outOfObject[HEADER_WORDS + word - wordCount] = entry;
    }
    return table;
  }
}
