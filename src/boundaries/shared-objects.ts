// What the whole program shares, by name. The heap reader and the model walker apply the same rules.

/** An object whose own `Symbol.toStringTag` is one of these is a namespace or a global object. */
export const SHARED_TAGS: ReadonlySet<unknown> = new Set([
  "Module",
  "global",
  "process",
  "console",
  "Math",
  "JSON",
  "Reflect",
  "Atomics",
  "Intl",
  "WebAssembly",
]);

export interface NodeClassRule {
  /** A method on the prototype, which distinguishes Node's class from a user's class of the same name. */
  readonly method: string;
  /** The fields that link an instance to all others. Without them, the instances themselves are shared. */
  readonly listFields?: readonly string[];
}

/** By class name. */
const NODE_CLASS_RULES: ReadonlyMap<string, NodeClassRule> = new Map([
  ["Module", { method: "_compile" }],
  ["ModuleJob", { method: "_instantiate" }],
  ["ModuleJobSync", { method: "runSync" }],
  ["ModuleLoader", { method: "import" }],
  ["Timeout", { method: "hasRef", listFields: ["_idlePrev", "_idleNext"] }],
  ["Immediate", { method: "hasRef", listFields: ["_idlePrev", "_idleNext"] }],
  ["Socket", { method: "_unrefTimer", listFields: ["server", "_server"] }],
  ["ClientRequest", { method: "_implicitHeader", listFields: ["agent"] }],
]);

/** @param className Undefined if the prototype's `constructor` is an accessor, as that of Node's Module is. */
export function findNodeClassRule(
  className: string | undefined,
  hasMethod: (name: string) => boolean,
): NodeClassRule | undefined {
  const rule = NODE_CLASS_RULES.get(className ?? "Module");
  return rule && hasMethod(rule.method) ? rule : undefined;
}

/** A longer string on a class or a prototype is data, not a label. */
export const MAX_LABEL_LENGTH = 256;

/**
 * Short words in a value, such as `"open"` or `"User"`, are internalized, so the engine shares them with the rest of
 * the program. This many bytes of them do not count.
 */
export const SHARED_WORD_BYTES = 768;

/** `JSON.parse` internalizes strings up to this length, as the compiler does with all literals. */
export const MAX_WORD_LENGTH = 9;

/** Digits make identifiers, dates and amounts, which belong to each value. */
export function isWordCharacter(code: number): boolean {
  return code <= 0x7f && (code < 0x30 || code > 0x39);
}

/** Whether a name marks a `function` with methods and data of its own as a class. */
export function isCapitalized(name: string): boolean {
  return name.charAt(0) !== name.charAt(0).toLowerCase();
}

export function isWord(text: string): boolean {
  if (text.length > MAX_WORD_LENGTH) return false;
  for (let index = 0; index < text.length; index++) if (!isWordCharacter(text.charCodeAt(index))) return false;
  return true;
}
