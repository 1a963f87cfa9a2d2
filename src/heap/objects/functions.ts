import { Type, V8 } from "../constants/index.js";
import type { HeapMemory } from "../memory/heap-memory.js";
import type { Ref } from "../memory/page-table.js";
import { getScopeFunctionName } from "./scope-info.js";
import { getStringLength, readString } from "./strings.js";

const { SharedFunctionInfo } = V8;
const MAX_NAME_LENGTH = 256;

export function isFunctionType(type: number): boolean {
  return type >= Type.JS_FUNCTION && type <= Type.JS_CLASS_CONSTRUCTOR;
}

/** 0 for a built-in or a native function. */
export function getScript(memory: HeapMemory, callable: Ref): Ref {
  const script = memory.readRef(memory.readRef(callable, V8.JSFunction.shared), SharedFunctionInfo.script);
  return memory.getType(script) === Type.SCRIPT ? script : 0;
}

/** The value of the `prototype` property. It is not an object until the program first reads it. */
export function getFunctionPrototype(memory: HeapMemory, callable: Ref): Ref {
  const { prototypeOrInitialMap } = V8.JSFunction;
  const byteSize = 8 * memory.readByte(memory.getMap(callable), V8.Map.inobjectPropertiesStart);
  const target = byteSize > prototypeOrInitialMap ? memory.readRef(callable, prototypeOrInitialMap) : 0;
  const type = memory.getType(target);
  if (type === Type.MAP) return memory.readRef(target, V8.Map.prototype);
  return type >= Type.FIRST_JS_RECEIVER ? target : 0;
}

/** The name that a heap snapshot gives the function. */
export function readFunctionName(memory: HeapMemory, callable: Ref): string {
  const shared = memory.readRef(callable, V8.JSFunction.shared);
  let name = memory.readRef(shared, SharedFunctionInfo.nameOrScopeInfo);
  if (memory.getType(name) === Type.SCOPE_INFO) name = getScopeFunctionName(memory, name);
  else if (getStringLength(memory, name) === 0) {
    name = memory.readRef(getUncompiledData(memory, shared), V8.UncompiledData.inferredName);
  }
  return readString(memory, name, 0, MAX_NAME_LENGTH);
}

/** Where the function's parameter list starts and where its body ends, as offsets in its script. */
export function getSourceRange(memory: HeapMemory, callable: Ref): [start: number, end: number] {
  const shared = memory.readRef(callable, V8.JSFunction.shared);
  const scopeInfo = memory.readRef(shared, SharedFunctionInfo.nameOrScopeInfo);
  if (memory.getType(scopeInfo) === Type.SCOPE_INFO) {
    return [memory.readSmi(scopeInfo, V8.ScopeInfo.startPosition), memory.readSmi(scopeInfo, V8.ScopeInfo.endPosition)];
  }
  const data = getUncompiledData(memory, shared);
  return [memory.readInt(data, V8.UncompiledData.startPosition), memory.readInt(data, V8.UncompiledData.endPosition)];
}

/** 0 once the function has been compiled. */
function getUncompiledData(memory: HeapMemory, shared: Ref): Ref {
  const data = memory.readRef(shared, SharedFunctionInfo.trustedFunctionData);
  const type = memory.getType(data);
  return type >= Type.FIRST_UNCOMPILED_DATA && type <= Type.LAST_UNCOMPILED_DATA ? data : 0;
}

export function isGeneratorType(type: number): boolean {
  return type >= Type.FIRST_JS_GENERATOR_OBJECT && type <= Type.JS_ASYNC_GENERATOR_OBJECT;
}
