// Node's binary exports V8's postmortem constants as `v8dbg_` symbols.
import { DynamicLibrary, getInt32 } from "node:ffi";
import { expect, test } from "vitest";
import { isKnownV8, Type, V8 } from "../../src/heap/constants/index.js";
import { Body, TypeTables } from "../../src/heap/decoding/bodies.js";

const binary = new DynamicLibrary(null);
const readSymbol = (name) => getInt32(binary.getSymbol(`v8dbg_${name}`));

const constants = {
  FirstNonstringType: Type.FIRST_NONSTRING,
  FirstContextType: Type.FIRST_CONTEXT,
  LastContextType: Type.LAST_CONTEXT,
  FirstJSFunctionType: Type.JS_FUNCTION,
  LastJSFunctionType: Type.JS_CLASS_CONSTRUCTOR,
  TaggedSize: 8,
  SmiShiftSize: 31,
  StringRepresentationMask: V8.StringType.representationMask,
  SeqStringTag: V8.StringType.sequentialTag,
  ConsStringTag: V8.StringType.consTag,
  ExternalStringTag: V8.StringType.externalTag,
  SlicedStringTag: V8.StringType.slicedTag,
  ThinStringTag: V8.StringType.thinTag,
  OneByteStringTag: V8.StringType.oneByteTag,
  type_SeqTwoByteString__SEQ_TWO_BYTE_STRING_TYPE: V8.StringType.notInternalizedTag,
  bit_field3_is_dictionary_map_shift: V8.Map.isDictionaryMapShift,
  bit_field3_number_of_own_descriptors_mask: V8.Map.ownDescriptorsMask,
  bit_field3_number_of_own_descriptors_shift: V8.Map.ownDescriptorsShift,
  class_Map__instance_size_in_words__char: V8.Map.instanceSizeInWords,
  class_Map__inobject_properties_start_or_constructor_function_index__char: V8.Map.inobjectPropertiesStart,
  class_Map__instance_type__uint16_t: V8.Map.instanceType,
  class_Map__bit_field3__int: V8.Map.bitField3,
  class_Map__prototype__Object: V8.Map.prototype,
  class_Map__constructor_or_back_pointer__Tagged_Object_: V8.Map.constructorOrBackPointer,
  class_Map__instance_descriptors_offset: V8.Map.instanceDescriptors,
  class_Map__raw_transitions__Tagged_UnionOf_Smi_MaybeWeak_Map_TransitionArray_: V8.Map.transitions,
  class_DescriptorArray__header_size__uintptr_t: V8.DescriptorArray.headerSize,
  prop_desc_size: V8.DescriptorArray.entrySize / 8,
  prop_desc_details: V8.DescriptorArray.details / 8,
  prop_desc_value: V8.DescriptorArray.value / 8,
  prop_location_mask: V8.PropertyDetails.locationMask,
  prop_index_mask: V8.PropertyDetails.fieldIndexMask,
  prop_index_shift: V8.PropertyDetails.fieldIndexShift,
  prop_attributes_DONT_ENUM: V8.PropertyDetails.dontEnumMask >> readSymbol("prop_attributes_shift"),
  namedictionary_prefix_start_index: (V8.HashTable.prefixStart - V8.FixedArray.data) / 8,
  namedictionaryshape_prefix_size: V8.NameDictionary.prefixSize,
  numberdictionaryshape_prefix_size: V8.NumberDictionary.prefixSize,
  context_idx_scope_info: (V8.Context.scopeInfo - V8.FixedArray.data) / 8,
  context_idx_prev: (V8.Context.previous - V8.FixedArray.data) / 8,
  context_min_slots: (V8.Context.extension - V8.FixedArray.data) / 8,
  scopeinfo_idx_ncontextlocals: V8.ScopeInfo.contextLocalCount / 8 - 1,
  scopeinfo_idx_first_vars: V8.ScopeInfo.variablePart / 8 - 1,
  class_String__length__int32_t: V8.String.length,
  class_SeqOneByteString__chars__char: V8.String.chars,
  class_ConsString__first__String: V8.ConsString.first,
  class_ConsString__second__String: V8.ConsString.second,
  class_ThinString__actual__String: V8.ConsString.first,
  class_SlicedString__parent__String: V8.SlicedString.parent,
  class_SlicedString__offset__SMI: V8.SlicedString.offset,
  class_Symbol__name__Object: V8.Symbol.description,
  class_HeapNumber__value__double: V8.HeapNumber.value,
  class_FixedArrayBase__length__SMI: V8.FixedArray.length,
  class_FixedArray__data__uintptr_t: V8.FixedArray.data,
  class_JSReceiver__raw_properties_or_hash__Tagged_Object_: V8.JSObject.properties,
  class_JSObject__elements__Object: V8.JSObject.elements,
  class_JSFunction__shared__SharedFunctionInfo: V8.JSFunction.shared,
  class_JSFunction__context__Context: V8.JSFunction.context,
  class_JSFunction__prototype_or_initial_map__Tagged_UnionOf_JSPrototype_Map_TheHole_:
    V8.JSFunction.prototypeOrInitialMap,
  class_SharedFunctionInfo__name_or_scope_info__Tagged_NameOrScopeInfoT_: V8.SharedFunctionInfo.nameOrScopeInfo,
  class_SharedFunctionInfo__script__Tagged_HeapObject_: V8.SharedFunctionInfo.script,
  class_UncompiledData__inferred_name__String: V8.UncompiledData.inferredName,
  class_UncompiledData__start_position__int32_t: V8.UncompiledData.startPosition,
  class_UncompiledData__end_position__int32_t: V8.UncompiledData.endPosition,
  class_Script__source__Object: V8.Script.source,
  class_Script__name__Object: V8.Script.name,
  // It shares its slot with `infos`.
  class_Script__wasm_weak_instance_list__Tagged_WeakArrayList_: V8.Script.infos,
  class_Code__instruction_size__int: V8.Code.instructionSize,
  class_JSArrayBuffer__byte_length__size_t: V8.JSArrayBuffer.byteLength,
  class_JSArrayBuffer__backing_store__uintptr_t: V8.JSArrayBuffer.backingStore,
  class_JSArrayBufferView__byte_offset__size_t: V8.JSArrayBufferView.byteOffset,
  class_JSArrayBufferView__byte_length__size_t: V8.JSArrayBufferView.byteLength,
};

/** Instance types that have a symbol, by the name of their class. */
const classNames = {
  SYMBOL: "Symbol",
  HEAP_NUMBER: "HeapNumber",
  ODDBALL: "Oddball",
  ACCESSOR_PAIR: "AccessorPair",
  CLASS_POSITIONS: "ClassPositions",
  PROMISE_REACTION: "PromiseReaction",
  SCRIPT: "Script",
  IR_REG_EXP_DATA: "IrRegExpData",
  CODE: "Code",
  FIXED_ARRAY: "FixedArray",
  BYTE_ARRAY: "ByteArray",
  FIXED_DOUBLE_ARRAY: "FixedDoubleArray",
  PROTOTYPE_INFO: "PrototypeInfo",
  WEAK_ARRAY_LIST: "WeakArrayList",
  SLOPPY_ARGUMENTS_ELEMENTS: "SloppyArgumentsElements",
  MAP: "Map",
  PROPERTY_ARRAY: "PropertyArray",
  SCOPE_INFO: "ScopeInfo",
  JS_PROXY: "JSProxy",
  JS_GLOBAL_PROXY: "JSGlobalProxy",
  JS_DATA_VIEW: "JSDataView",
  JS_TYPED_ARRAY: "JSTypedArray",
  JS_ARRAY_BUFFER: "JSArrayBuffer",
  JS_BOUND_FUNCTION: "JSBoundFunction",
  JS_ASYNC_GENERATOR_OBJECT: "JSAsyncGeneratorObject",
  JS_MAP: "JSMap",
  JS_SET: "JSSet",
  JS_WEAK_MAP: "JSWeakMap",
  JS_PROMISE: "JSPromise",
  JS_ARRAY: "JSArray",
  WASM_MEMORY_OBJECT: "WasmMemoryObject",
};

test("the running V8 has a table", () => {
  expect(isKnownV8).toBe(true);
});

test("offsets and masks equal the binary's", () => {
  expect(constants).toEqual(Object.fromEntries(Object.keys(constants).map((name) => [name, readSymbol(name)])));
});

test.each(Object.entries(classNames))("%s_TYPE equals the binary's", (name, className) => {
  expect(Type[name]).toBe(readSymbol(`type_${className}__${name}_TYPE`));
});

test.each([
  ["SharedFunctionInfo__SHARED_FUNCTION_INFO", Body.program],
  ["FeedbackCell__FEEDBACK_CELL", Body.program],
  ["BytecodeWrapper__BYTECODE_WRAPPER", Body.program],
  ["DescriptorArray__DESCRIPTOR_ARRAY", Body.program],
  ["SourceTextModule__SOURCE_TEXT_MODULE", Body.program],
  ["JSGlobalObject__JS_GLOBAL_OBJECT", Body.program],
  ["ContextCell__CONTEXT_CELL", Body.fixedSize],
  ["WeakCell__WEAK_CELL", Body.fixedSize],
  ["CallSiteInfo__CALL_SITE_INFO", Body.fixedSize],
  ["WasmTagObject__WASM_TAG_OBJECT", Body.fixedSize],
  ["WasmStruct__WASM_STRUCT", Body.unknown],
])("the ranges give %s its body", (name, body) => {
  expect(new TypeTables().bodies[readSymbol(`type_${name}_TYPE`)]).toBe(body);
});

test.each([
  ["JSDate__JS_DATE", "class_JSDate__value__Object"],
  ["JSTypedArray__JS_TYPED_ARRAY", "class_JSTypedArray__external_pointer__uintptr_t"],
  ["JSArrayBuffer__JS_ARRAY_BUFFER", "class_JSArrayBuffer__byte_length__size_t"],
  ["JSFunction__JS_FUNCTION", "class_JSFunction__raw_feedback_cell__Tagged_FeedbackCell_"],
])("%s does not trace %s", (type, field) => {
  expect(V8.untracedFields[readSymbol(`type_${type}_TYPE`)]).toContain(readSymbol(field));
});
