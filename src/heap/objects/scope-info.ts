import { V8 } from "../constants/index.js";
import type { HeapMemory } from "../memory/heap-memory.js";
import { isReadOnly, type Ref } from "../memory/page-table.js";

const { ScopeInfo } = V8;
/** Above V8's limit on the variables of a function, so a greater count is garbage. */
const MAX_LOCAL_COUNT: number = 2 ** 23;

export function hasScopeFlag(memory: HeapMemory, scopeInfo: Ref, shift: number): boolean {
  return ((memory.readInt(scopeInfo, ScopeInfo.flags) >>> shift) & 1) === 1;
}

export function getScopeType(memory: HeapMemory, scopeInfo: Ref): number {
  return memory.readInt(scopeInfo, ScopeInfo.flags) & ScopeInfo.scopeTypeMask;
}

function countLocals(memory: HeapMemory, scopeInfo: Ref): number {
  const count = memory.readSmi(scopeInfo, ScopeInfo.contextLocalCount);
  return count >= 0 && count <= MAX_LOCAL_COUNT ? count : 0;
}

/** Visits the variables that live in a context of this scope, with their offset in the context. Not for module scopes. */
export function forEachContextLocal(
  memory: HeapMemory,
  scopeInfo: Ref,
  visit: (name: Ref, offset: number) => void,
): void {
  const count = countLocals(memory, scopeInfo);
  const hasExtension = hasScopeFlag(memory, scopeInfo, ScopeInfo.hasContextExtensionSlotShift);
  const firstOffset = V8.Context.extension + (hasExtension ? 8 : 0);
  if (count < ScopeInfo.maxInlinedLocalNames) {
    for (let index = 0; index < count; index++) {
      visit(memory.readRef(scopeInfo, ScopeInfo.variablePart + 8 * index), firstOffset + 8 * index);
    }
    return;
  }
  const table = memory.readRef(scopeInfo, ScopeInfo.variablePart);
  const end = V8.FixedArray.data + 8 * memory.getLength(table);
  for (let offset = V8.HashTable.prefixStart; offset + 16 <= end; offset += 16) {
    const isUsed = memory.readInt(table, offset + 8) === 0;
    if (isUsed) visit(memory.readRef(table, offset), firstOffset + 8 * memory.readSmi(table, offset + 8));
  }
}

/** The name of the scope's function, or else the name that the parser inferred from an assignment. 0 if it has neither. */
export function getScopeFunctionName(memory: HeapMemory, scopeInfo: Ref): Ref {
  if (isReadOnly(scopeInfo)) return 0;
  const count = countLocals(memory, scopeInfo);
  const flags = memory.readInt(scopeInfo, ScopeInfo.flags);
  let offset = ScopeInfo.variablePart + 8 * ((count < ScopeInfo.maxInlinedLocalNames ? count : 1) + count);
  if ((flags >>> ScopeInfo.hasSavedClassVariableShift) & 1) offset += 8;
  if ((flags >>> ScopeInfo.functionVariableShift) & 3) {
    const name = memory.readRef(scopeInfo, offset);
    if (memory.readInt(name, V8.String.length) > 0) return name;
    offset += 16;
  }
  return (flags >>> ScopeInfo.hasInferredFunctionNameShift) & 1 ? memory.readRef(scopeInfo, offset) : 0;
}
