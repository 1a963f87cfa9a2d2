// The object layouts of V8 14.6 (Node 26) with 8-byte tagged slots. Offsets are in bytes and have V8's own names.
// CONTRIBUTING.md explains how to derive the table of another version.

/** A range of instance types, with both ends included. */
export type TypeRange = readonly [first: number, last: number];

const InstanceType = {
  FIRST_NONSTRING: 128,
  SYMBOL: 128,
  BIGINT: 129,
  HEAP_NUMBER: 130,
  ODDBALL: 131,
  ACCESSOR_PAIR: 140,
  CLASS_POSITIONS: 151,
  PROMISE_REACTION: 160,
  SCRIPT: 166,
  FIRST_UNCOMPILED_DATA: 174,
  LAST_UNCOMPILED_DATA: 177,
  IR_REG_EXP_DATA: 184,
  CODE: 186,
  FIXED_ARRAY: 205,
  EPHEMERON_HASH_TABLE: 207,
  GLOBAL_DICTIONARY: 208,
  NAME_DICTIONARY: 209,
  NUMBER_DICTIONARY: 211,
  ORDERED_HASH_MAP: 212,
  ORDERED_HASH_SET: 213,
  BYTE_ARRAY: 218,
  FIXED_DOUBLE_ARRAY: 219,
  SLOPPY_ARGUMENTS_ELEMENTS: 220,
  FIRST_CONTEXT: 221,
  MODULE_CONTEXT: 227,
  NATIVE_CONTEXT: 228,
  SCRIPT_CONTEXT: 229,
  LAST_CONTEXT: 230,
  DESCRIPTOR_ARRAY: 254,
  TRANSITION_ARRAY: 259,
  WEAK_ARRAY_LIST: 300,
  PROTOTYPE_INFO: 162,
  FILLER: 272,
  FREE_SPACE: 273,
  HOLE: 274,
  MAP: 278,
  PROPERTY_ARRAY: 283,
  SCOPE_INFO: 286,
  FIRST_JS_RECEIVER: 304,
  JS_PROXY: 304,
  JS_MODULE_NAMESPACE: 305,
  JS_GLOBAL_OBJECT: 307,
  JS_GLOBAL_PROXY: 308,
  JS_DATA_VIEW: 2059,
  JS_TYPED_ARRAY: 2061,
  JS_ARRAY_BUFFER: 2063,
  JS_BOUND_FUNCTION: 2064,
  JS_FUNCTION: 2066,
  JS_CLASS_CONSTRUCTOR: 2082,
  FIRST_JS_COLLECTION_ITERATOR: 2099,
  LAST_JS_COLLECTION_ITERATOR: 2103,
  FIRST_JS_GENERATOR_OBJECT: 2111,
  JS_ASYNC_GENERATOR_OBJECT: 2113,
  JS_MAP: 2114,
  JS_WEAK_MAP: 2118,
  JS_SET: 2115,
  JS_PROMISE: 2117,
  JS_ARRAY: 2121,
  JS_REG_EXP: 2139,
  WASM_MEMORY_OBJECT: 2162,
} as const;

const TABLE = {
  InstanceType: InstanceType as typeof InstanceType,

  /** Types of a fixed size whose slots are all tagged, apart from their `untracedFields`. */
  fixedSizeTypes: [
    [128, 128], // Symbol
    [130, 130], // HeapNumber
    [132, 136], // Microtasks
    [140, 141], // AccessorPair, AliasedArgumentsEntry
    [145, 145], // AsyncGeneratorRequest
    [149, 149], // CallSiteInfo
    [151, 151], // ClassPositions
    [155, 155], // ErrorStackData
    [159, 161], // PromiseCapability, PromiseReaction, PropertyDescriptorObject
    [165, 165], // RegExpDataWrapper
    [169, 170], // StackFrameInfo, StackTraceInfo
    [172, 173], // Tuple2, WasmExceptionTag
    [182, 184], // RegExpData
    [204, 204], // Foreign
    [263, 263], // Cell
    [265, 265], // ContextCell
    [284, 284], // PropertyCell
    [301, 301], // WeakCell
    [304, 304], // JSProxy
    [1040, 2166], // JSObject and its subclasses
  ] as readonly TypeRange[],

  /** FixedArray and the hash tables. */
  taggedArrayTypes: [[205, 217]] as readonly TypeRange[],

  /** Code, its metadata and the objects that lead to a whole realm. They never count. */
  programTypes: [
    [131, 131], // Oddball
    [137, 139], // Inline cache handlers, AccessCheckInfo
    [142, 144], // AllocationMemento, ArrayBoilerplateDescription, AsmWasmData
    [146, 148], // BreakPoint, BreakPointInfo, BytecodeWrapper
    [150, 150], // ClassBoilerplate
    [152, 154], // CodeWrapper, DebugInfo, EnumCache
    [156, 158], // FeedbackCell, FunctionTemplateRareData, ModuleRequest
    [162, 164], // PrototypeInfo, PrototypeSharedClosureInfo, RegExpBoilerplateDescription
    [166, 168], // Script, ScriptOrModule, SourceTextModuleInfoEntry
    [171, 171], // TemplateObjectDescription
    [174, 181], // UncompiledData, WasmFunctionData
    [185, 187], // BytecodeArray, Code, InterpreterData
    [192, 199], // InstructionStream, trusted arrays
    [227, 229], // ModuleContext, NativeContext, ScriptContext
    [251, 261], // Templates, DescriptorArray, modules, WeakFixedArray, TransitionArray, AccessorInfo, AllocationSite
    [264, 264], // ClosureFeedbackCellArray
    [270, 275], // FeedbackMetadata, FeedbackVector, fillers, Hole, InterceptorInfo
    [278, 280], // Map, MegaDomHandler, ObjectBoilerplateDescription
    [286, 288], // ScopeInfo, ScriptContextTable, SharedFunctionInfo
    [296, 296], // WasmNull
    [300, 300], // WeakArrayList
    [305, 308], // Module namespaces, JSGlobalObject, JSGlobalProxy
    [2067, 2092], // Classes, built-in constructors and built-in prototypes
  ] as readonly TypeRange[],

  /** By instance type: the offsets of the fields that are raw, weak, or lead to code. */
  untracedFields: {
    128: [8], // Symbol: hash and flags
    130: [8], // HeapNumber: value
    165: [8], // RegExpDataWrapper: data
    184: [40, 48, 56, 64, 112], // IrRegExpData: bytecode, code and flags
    204: [8], // Foreign: foreign_address
    265: [16, 24, 32], // ContextCell: dependent_code, state, double_value
    284: [32], // PropertyCell: dependent_code
    301: [8, 24, 32, 56, 64], // WeakCell: registry, target, unregister_token, key list
    2059: [24, 40, 48, 56, 64], // JSDataView: cpp_heap_wrappable, bit_field, byte_offset, byte_length, data_pointer
    2060: [24, 40, 48, 56, 64], // JSRabGsabDataView
    2061: [24, 40, 48, 56, 64, 72, 80], // JSTypedArray: also length, external_pointer and base_pointer (its elements)
    2062: [24, 40, 48, 56, 64, 72, 80], // JSDetachedTypedArray
    2063: [24, 32, 40, 48, 56, 64, 72], // JSArrayBuffer: views, lengths, backing_store, extension, bit_field
    2066: [24, 32, 48, 56], // JSFunction: dispatch_handle, shared, feedback_cell, prototype_or_initial_map
    2126: [24], // JSDate: value
    2131: [24], // JSExternalObject: value
    2132: [64], // JSFinalizationRegistry: next_dirty
    2157: [24], // JSWeakRef: target
    2159: [56], // WasmGlobalObject: raw_type
    2165: [48], // WasmTableObject: raw_type
  } as Readonly<Record<number, readonly number[]>>,

  /**
   * Types whose state is in native memory, with the resident bytes of a typical instance (`npm run bench -- native`).
   * 0 means that no size is typical.
   */
  nativeStateTypes: [
    [[1040, 1040], 0], // Special API objects
    [[1058, 2058], 0], // API objects, such as Node's handles
    [[2124, 2124], 1_250], // JSCollator
    [[2127, 2127], 27_000], // JSDateTimeFormat
    [[2128, 2128], 950], // JSDisplayNames
    [[2129, 2129], 770], // JSDurationFormat
    [[2131, 2131], 0], // JSExternalObject
    [[2133, 2133], 260], // JSListFormat
    [[2134, 2134], 310], // JSLocale
    [[2136, 2136], 6_600], // JSNumberFormat
    [[2137, 2137], 1_900], // JSPluralRules
    [[2141, 2141], 7_500], // JSRelativeTimeFormat
    [[2142, 2142], 2_400], // JSSegmentIterator
    [[2143, 2143], 6_700], // JSSegmenter
    [[2144, 2144], 2_300], // JSSegments
    [[2147, 2154], 320], // Temporal values
    [[2155, 2155], 0], // JSV8BreakIterator
    [[2163, 2163], 0], // WasmModuleObject
  ] as readonly (readonly [TypeRange, number])[],

  /** The bits of a string's instance type. */
  StringType: {
    representationMask: 7,
    sequentialTag: 0,
    consTag: 1,
    externalTag: 2,
    slicedTag: 3,
    thinTag: 5,
    oneByteTag: 8,
    notInternalizedTag: 32,
  },

  MemoryChunk: { youngGenerationFlags: 0x18, largeYoungFlags: 0x90, largeObjectStart: 16 },
  Isolate: { newAllocationTop: 208 },

  Map: {
    instanceSizeInWords: 8,
    inobjectPropertiesStart: 9,
    instanceType: 12,
    bitField3: 16,
    prototype: 24,
    constructorOrBackPointer: 32,
    instanceDescriptors: 40,
    prototypeValidityCell: 56,
    transitions: 64,
    ownDescriptorsMask: 0xffc00,
    ownDescriptorsShift: 10,
    isPrototypeMapShift: 20,
    isDictionaryMapShift: 21,
    mayHaveInterestingPropertiesShift: 28,
    constructionCounterShift: 29,
  },
  DescriptorArray: { numberOfAllDescriptors: 8, enumCache: 24, headerSize: 32, entrySize: 24, details: 8, value: 16 },
  /** The offsets of its keys and its indices. */
  EnumCache: { arrays: [8, 16] as readonly number[] },
  PropertyDetails: {
    dontEnumMask: 8,
    locationMask: 32,
    fieldIndexMask: 0x1ff80000,
    fieldIndexShift: 19,
  },
  Name: { rawHashField: 8, hashShift: 2 },
  String: { length: 12, chars: 16 },
  ConsString: { first: 16, second: 24 },
  SlicedString: { parent: 16, offset: 24 },
  ExternalString: { resourceData: 24 },
  Symbol: { flags: 12, description: 16, isPrivateMask: 1, isPrivateNameMask: 2, isRegisteredMask: 8 },
  BigInt: { bitField: 8, lengthShift: 1, digits: 16 },
  HeapNumber: { value: 8 },
  Oddball: { toString: 16 },
  FixedArray: { length: 8, data: 16 },
  PropertyArray: { lengthMask: 1023 },
  HashTable: { numberOfElements: 16, capacity: 32, prefixStart: 40 },
  NameDictionary: { prefixSize: 3 },
  NumberDictionary: { prefixSize: 1 },
  GlobalDictionary: { prefixSize: 2 },
  OrderedHashTable: { numberOfElements: 16, numberOfDeletedElements: 24, numberOfBuckets: 32, bucketsStart: 40 },
  SloppyArgumentsElements: { mappedEntries: 32 },
  Cell: { value: 8 },
  PropertyCell: { name: 8, details: 16, value: 24 },
  AccessorPair: { getter: 8, setter: 16 },
  ClassPositions: { start: 8, end: 16 },
  Context: { scopeInfo: 16, previous: 24, extension: 32 },
  ScopeInfo: {
    flags: 8,
    parameterCount: 16,
    contextLocalCount: 24,
    startPosition: 32,
    endPosition: 40,
    variablePart: 48,
    maxInlinedLocalNames: 75,
    scopeTypeMask: 15,
    hasSavedClassVariableShift: 10,
    functionVariableShift: 12,
    hasInferredFunctionNameShift: 14,
    hasContextExtensionSlotShift: 26,
    isWrappedFunctionShift: 30,
  },
  ScopeType: { SCRIPT: 0, REPL_MODE: 1, CLASS: 2, FUNCTION: 4, MODULE: 5, BLOCK: 7 },
  SharedFunctionInfo: { trustedFunctionData: 8, nameOrScopeInfo: 24, script: 40 },
  UncompiledData: { inferredName: 8, startPosition: 16, endPosition: 20 },
  Script: { source: 8, name: 16, infos: 88 },
  Module: { exports: 8 },
  Code: { instructionSize: 56 },
  IrRegExpData: { compiledFields: [40, 48, 56, 64] as readonly number[] },
  JSObject: { properties: 8, elements: 16, headerSize: 24 },
  JSArray: { length: 24 },
  JSCollection: { table: 24 },
  JSFunction: { shared: 32, context: 40, prototypeOrInitialMap: 56 },
  JSBoundFunction: { targetFunction: 24, boundThis: 32, boundArguments: 40 },
  JSGeneratorObject: { function: 24, context: 32, receiver: 40 },
  JSProxy: { target: 16, handler: 24 },
  JSPromise: { reactionsOrResult: 24 },
  PromiseReaction: { rejectHandler: 24, fulfillHandler: 32 },
  JSModuleNamespace: { module: 32 },
  JSArrayBuffer: {
    byteLength: 40,
    backingStore: 56,
    extension: 64,
    bitField: 72,
    isDetachableMask: 2,
    isSharedMask: 16,
    isResizableMask: 32,
  },
  JSArrayBufferView: { buffer: 32, byteOffset: 48, byteLength: 56 },
  WasmMemoryObject: { arrayBuffer: 24, managedBackingStore: 32 },
  Foreign: { foreignAddress: 8 },
  ManagedPtrDestructor: { sharedPtr: 24 },
  BackingStore: { bufferStart: 0, byteLength: 8 },
};

export type V8Constants = typeof TABLE;
export const V8_14_6: V8Constants = TABLE;
