import { IntMap } from "../../collections/int-map.js";
import { formatFunctionDetail, shortenScriptUrls } from "../../naming/function-names.js";
import type { TreeRecorder } from "../../recording/tree-recorder.js";
import { Type, V8 } from "../constants/index.js";
import { type ClassAnalyzer, MAX_INHERITANCE_DEPTH } from "../decoding/classes.js";
import type { HeapView } from "../decoding/heap-view.js";
import type { Ref } from "../memory/page-table.js";
import { Root } from "../memory/root-table.js";
import { getScript, getSourceRange, isFunctionType, readFunctionName } from "../objects/functions.js";
import { isStringType, readString } from "../objects/strings.js";

const MAX_NAME_LENGTH = 256;
const MAX_URL_LENGTH = 4096;
const PRIMITIVE_NAMES: Readonly<Record<number, string>> = {
  [Type.SYMBOL]: "symbol",
  [Type.BIGINT]: "bigint",
  [Type.HEAP_NUMBER]: "number",
};

interface FunctionSource {
  readonly type: number;
  readonly name: string;
  readonly script: Ref;
  readonly position: number;
}

/** Gives each object its type in a Report: its class, or for a function its name and position. */
export class TypeNames {
  /** By map, and for functions by SharedFunctionInfo: the index of the type, plus 1. */
  private readonly types: IntMap = new IntMap();
  /** By prototype. */
  private readonly classNames: Map<Ref, string> = new Map();
  private readonly functions: FunctionSource[] = [];

  constructor(
    private readonly heap: HeapView,
    private readonly classes: ClassAnalyzer,
    private readonly recorder: TreeRecorder,
  ) {}

  getType(object: Ref, map: Ref, instanceType: number): number {
    const { heap, types } = this;
    const isBound = instanceType === Type.JS_BOUND_FUNCTION;
    const callable = isBound ? heap.readRef(object, V8.JSBoundFunction.targetFunction) : object;
    const isFunction = isFunctionType(isBound ? heap.getType(callable) : instanceType);
    const key = (isFunction && heap.readRef(callable, V8.JSFunction.shared)) || map;
    let type = types.get(key) - 1;
    if (type < 0) {
      type = isFunction ? this.addFunction(callable) : this.addType(map, instanceType);
      types.set(key, type + 1);
    }
    return type;
  }

  /** Call it at the end, when all scripts are known. */
  addFunctionDetails(): void {
    const { heap, recorder } = this;
    const scripts = Array.from(
      Map.groupBy(this.functions, ({ script }) => script),
      ([script, functions]) => ({
        script,
        functions,
        url: readString(heap, heap.readRef(script, V8.Script.name), 0, MAX_URL_LENGTH),
      }),
    );
    const files = shortenScriptUrls(scripts.map(({ url }) => url));
    for (const { script, functions, url } of scripts) {
      functions.sort((a, b) => a.position - b.position);
      const source = readString(heap, heap.readRef(script, V8.Script.source), 0, functions.at(-1)?.position);
      let line = 1;
      let lineStart = 0;
      for (const { type, name, position } of functions) {
        for (
          let end = source.indexOf("\n", lineStart);
          end >= 0 && end < position;
          end = source.indexOf("\n", lineStart)
        ) {
          line++;
          lineStart = end + 1;
        }
        const detail = formatFunctionDetail(name, files.get(url) ?? "", line, position - lineStart + 1);
        if (detail !== "") recorder.types[type] = { ...recorder.types[type], detail };
      }
    }
  }

  private addFunction(callable: Ref): number {
    const { heap } = this;
    const type = this.recorder.types.push({ name: "Function", isObject: true }) - 1;
    const [position] = getSourceRange(heap, callable);
    this.functions.push({ type, name: readFunctionName(heap, callable), script: getScript(heap, callable), position });
    return type;
  }

  private addType(map: Ref, type: number): number {
    const { recorder } = this;
    if (type === Type.JS_PROXY) return recorder.getType("Proxy", true);
    if (type >= Type.FIRST_JS_RECEIVER) {
      const prototype = this.heap.readRef(map, V8.Map.prototype);
      return recorder.getType(this.classNames.getOrInsertComputed(prototype, this.readClassName), true);
    }
    if (type >= Type.FIRST_CONTEXT && type <= Type.LAST_CONTEXT) return recorder.getType("(closure scope)", true);
    const partName = type >= Type.FIXED_ARRAY && type <= Type.FIXED_DOUBLE_ARRAY ? "(object elements)" : "(system)";
    return recorder.getType(isStringType(type) ? "string" : (PRIMITIVE_NAMES[type] ?? partName), false);
  }

  /** The name of the nearest class, or else the nearest tag, which is all that iterators and generators have. */
  private readonly readClassName = (firstPrototype: Ref): string => {
    const { heap, classes } = this;
    let prototype = firstPrototype;
    for (let depth = 0; depth < MAX_INHERITANCE_DEPTH && classes.isOrdinary(prototype); depth++) {
      const type = classes.getConstructor(prototype);
      const name =
        // A class that is named at run time has its name in a property.
        readString(heap, type && heap.findValue(type, Root.name), 0, MAX_NAME_LENGTH) ||
        readFunctionName(heap, type) ||
        readString(heap, heap.findValue(prototype, Root.toStringTag), 0, MAX_NAME_LENGTH);
      if (name !== "") return name;
      prototype = heap.getPrototype(prototype);
    }
    return "Object";
  };
}
