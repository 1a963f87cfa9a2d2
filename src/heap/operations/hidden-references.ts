import { MAX_INSPECTED_CHARACTERS } from "../../references/inspector-safety.js";
import type { HiddenReferences } from "../../references/reference-finder.js";
import { Type, V8 } from "../constants/index.js";
import type { Ref } from "../memory/page-table.js";
import { Root } from "../memory/root-table.js";
import { isFunctionType, isGeneratorType } from "../objects/functions.js";
import { forEachProperty, isPrivateName } from "../objects/properties.js";
import { forEachContextLocal } from "../objects/scope-info.js";
import { getStringLength, readString } from "../objects/strings.js";
import { isValueType } from "../objects/values.js";
import type { HeapReader } from "../reader.js";
import { DEFAULT_OPTIONS, type Traversal } from "../traversal/traversal.js";

const MAX_SCOPE_DEPTH = 4096;

/** Selects the objects that are worth inspecting: their hidden state has other objects, and no huge string. */
export function findHiddenReferences(reader: HeapReader, objects: readonly object[]): HiddenReferences[] {
  const read = (traversal: Traversal): HiddenReferences[] => {
    const { heap } = traversal;
    const elements = heap.readRef(heap.getRoot(Root.declared), V8.JSObject.elements);
    return objects.flatMap((object, index) => {
      const variables = readHiddenState(traversal, heap.readRef(elements, V8.FixedArray.data + 8 * index));
      return variables === undefined ? [] : [{ object, variables }];
    });
  };
  return reader.read({ value: undefined, declared: objects }, DEFAULT_OPTIONS, read) ?? [];
}

/** The variables to follow, or undefined if the object is not worth inspecting. */
function readHiddenState(traversal: Traversal, object: Ref): string[] | undefined {
  const { heap } = traversal;
  const type = heap.getType(object);
  const isIterator = type >= Type.FIRST_JS_COLLECTION_ITERATOR && type <= Type.LAST_JS_COLLECTION_ITERATOR;
  if (type === Type.JS_PROXY || type === Type.JS_WEAK_MAP || isIterator) return [];
  const values: Ref[] = [];
  forEachProperty(heap, object, (key, slot) => {
    if (isPrivateName(heap, key)) values.push(heap.readRef(slot, 0));
  });
  if (type === Type.JS_PROMISE) values.push(heap.readRef(object, V8.JSPromise.reactionsOrResult));
  if (type === Type.JS_BOUND_FUNCTION) {
    values.push(
      heap.readRef(object, V8.JSBoundFunction.boundThis),
      heap.readRef(object, V8.JSBoundFunction.targetFunction),
    );
  }
  if (isGeneratorType(type)) values.push(heap.readRef(object, V8.JSGeneratorObject.receiver));
  if (values.reduce((sum, value) => sum + getStringLength(heap, value), 0) > MAX_INSPECTED_CHARACTERS) return undefined;
  if (isGeneratorType(type)) return readVariables(traversal, heap.readRef(object, V8.JSGeneratorObject.function));
  const variables = isFunctionType(type) ? readVariables(traversal, object) : [];
  return variables.length > 0 || values.some((value) => heap.getType(value) >= Type.FIRST_JS_RECEIVER)
    ? variables
    : undefined;
}

function readVariables({ heap, decoder: { scopes } }: Traversal, callable: Ref): string[] {
  const variables: string[] = [];
  let context = heap.readRef(callable, V8.JSFunction.context);
  scopes.classifyScopes(callable, context);
  for (let depth = 0; depth < MAX_SCOPE_DEPTH && scopes.isLocal(context); depth++) {
    const owner = context;
    forEachContextLocal(heap, heap.readRef(context, V8.Context.scopeInfo), (name, offset) => {
      const type = heap.getType(heap.readRef(owner, offset));
      // Any other type that is not a value is a cell, which holds one.
      if (type >= Type.FIRST_JS_RECEIVER || (type >= 0 && !isValueType(type))) variables.push(readString(heap, name));
    });
    context = heap.readRef(context, V8.Context.previous);
  }
  return variables;
}
