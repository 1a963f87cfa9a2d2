import { getOwnPropertySymbols } from "../../host/intrinsics.js";
import type { ClassInfo } from "../../layouts/layout.js";
import { Type, V8 } from "../constants/index.js";
import { Root } from "../memory/root-table.js";
import { forEachProperty } from "../objects/properties.js";
import { isValueType, readPropertyKey } from "../objects/values.js";
import type { Traversal } from "../traversal/traversal.js";

/** For the root of a started traversal. Its own fields include the store of those that do not fit in the object. */
export function readClassInfo({ heap, decoder }: Traversal, object: object): ClassInfo {
  const root = heap.getRoot(Root.value);
  let shellSize = 8 * heap.readByte(heap.getMap(root), V8.Map.instanceSizeInWords);
  const pointerFields: (string | symbol)[] = [];
  if (heap.getType(root) === Type.JS_PROXY) return { shellSize, pointerFields };
  const store = heap.readRef(root, V8.JSObject.properties);
  if (heap.getLength(store) > 0) {
    decoder.decode(store, true);
    shellSize += decoder.bytes;
  }
  const symbols = getOwnPropertySymbols(object);
  forEachProperty(heap, root, (key, slot) => {
    const name = readPropertyKey(heap, key);
    const index =
      typeof name === "symbol" ? symbols.findIndex(({ description = "" }) => description === name.description) : -1;
    const field = index < 0 ? name : symbols.splice(index, 1)[0];
    const type = heap.getType(heap.readRef(slot, 0));
    if (field !== undefined && isValueType(type) && type !== Type.ODDBALL) pointerFields.push(field);
  });
  return { shellSize, pointerFields };
}
