import type { Runtime, Session } from "node:inspector";
import { isSafeToInspect, runWithoutStackFormatting } from "./inspector-safety.js";

/** What reflection cannot reach of an object. */
export interface InternalSlots {
  /** The values of private fields and of internal slots such as `[[Target]]`. */
  readonly values: unknown[];
  /** Copies of the variables of a function's or a generator's scopes, innermost first. */
  readonly scopes: object[];
}

interface InspectedProperties {
  readonly internalProperties?: Runtime.InternalPropertyDescriptor[];
  readonly privateProperties?: Runtime.InternalPropertyDescriptor[];
}

const OBJECT_GROUP = "heapweight";
/** The inspector can name an object only through an expression, so this property is global while it is used. */
const TRANSFER_GLOBAL = "__heapweightTransfer";
/** Slots that reference an object. */
const OBJECT_SLOT = /^(?:#|\[\[(?:Target|Handler|TargetFunction|BoundThis|PromiseResult|GeneratorReceiver)\]\])/;
/** Slots that reference a list which the inspector allocates. */
const LIST_SLOT = /^\[\[(?:Scopes|BoundArgs|Entries)\]\]/;

let session: Session | undefined;

/**
 * Reads internal slots through an in-process inspector session, which opens no port. The result has no entry for an
 * object whose inspection would run the program's code, and none at all where the inspector is denied.
 */
export function readInternalSlots(objects: readonly object[]): Map<object, InternalSlots> {
  const results = new Map<object, InternalSlots>();
  try {
    // Under Jest, the inspector evaluates in another realm than ours.
    const mainGlobal: typeof globalThis = process.getBuiltinModule("node:vm").runInThisContext("this");
    const transfer: { content?: unknown } = Object.create(null);
    Object.defineProperty(mainGlobal, TRANSFER_GLOBAL, { value: transfer, configurable: true });
    try {
      connect();
      runWithoutStackFormatting([globalThis, mainGlobal], () => {
        for (const object of objects.filter(isSafeToInspect)) results.set(object, inspect(object, transfer));
      });
    } finally {
      Reflect.deleteProperty(mainGlobal, TRANSFER_GLOBAL);
      disconnect();
    }
  } catch {
    // The permission model forbids it, or the global object is frozen.
  }
  return results;
}

function inspect(object: object, transfer: { content?: unknown }): InternalSlots {
  transfer.content = object;
  const expression = `${TRANSFER_GLOBAL}.content`;
  const { objectId, subtype } = post<Runtime.EvaluateReturnType>("Runtime.evaluate", {
    expression,
    objectGroup: OBJECT_GROUP,
  }).result;
  const { privateProperties = [], internalProperties = [] } = post<InspectedProperties>("Runtime.getProperties", {
    objectId,
    ownProperties: true,
    nonIndexedPropertiesOnly: true,
  });
  // Reflection reads the entries of a Map or a Set.
  const isFollowed = (name: string): boolean =>
    OBJECT_SLOT.test(name) || (LIST_SLOT.test(name) && subtype !== "map" && subtype !== "set");
  const slots = [...privateProperties, ...internalProperties].filter(
    ({ name, value }) => value?.objectId && isFollowed(name),
  );
  post("Runtime.callFunctionOn", {
    objectId,
    functionDeclaration: `(...values) => { ${TRANSFER_GLOBAL}.content = values }`,
    arguments: slots.map(({ value }) => ({ objectId: value?.objectId })),
  });
  const result: InternalSlots = { values: [], scopes: [] };
  slots.forEach(({ name }, index) => {
    const value = (transfer.content as object[])[index];
    // The inspector's lists have no prototype.
    const items: Record<string, object>[] = LIST_SLOT.test(name) ? Array.prototype.slice.call(value) : [value];
    for (const item of items) {
      if (name === "[[Scopes]]") result.scopes.push(item.object);
      else if (name !== "[[Entries]]") result.values.push(item);
      else if (subtype === "weakmap") result.values.push(item.value);
      else result.values.push(item.key, item.value);
    }
  });
  return result;
}

function connect(): void {
  if (session !== undefined) return;
  const created = new (process.getBuiltinModule("node:inspector").Session)();
  created.connect();
  session = created;
}

/** While any session is connected, V8 retains the arguments of `console` calls. */
function disconnect(): void {
  // The end of any session stops the heap profiler's tracking, whoever started it. With a port open, V8 retains the
  // arguments anyway.
  const flags = [...process.execArgv, process.env.NODE_OPTIONS].join(" ").replaceAll("_", "-");
  if (flags.includes("--track-heap-objects") || process.getBuiltinModule("node:inspector").url() !== undefined) {
    post("Runtime.releaseObjectGroup", { objectGroup: OBJECT_GROUP });
    return;
  }
  session?.disconnect();
  session = undefined;
}

/** An in-process session responds before `post` returns. */
function post<Reply>(method: string, request: object): Reply {
  let response: { error: unknown; reply?: object } = { error: `The inspector did not respond to ${method}` };
  session?.post(method, request, (error, reply) => {
    response = { error, reply };
  });
  if (response.error) throw response.error;
  return response.reply as Reply;
}
