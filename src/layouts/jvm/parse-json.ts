import { clearLastMatch } from "../../read/two-byte.js";
import { typed } from "./typed.js";

const QUOTE_OR_NUMBER = /"|-?\d+(\.\d+)?([eE][+-]?\d+)?/g;
/** An integer literal of up to this many characters is exactly representable as a JavaScript number. */
const MAX_SAFE_LITERAL_LENGTH = 15;

/** Selects the number literals to reparse, and converts them. */
interface NumberParser {
  /** A prefilter: text that does not match contains no literal to reparse. */
  readonly prefilter: RegExp;
  matches(token: string, isInteger: boolean): boolean;
  parse(token: string): unknown;
}

const JACKSON_NUMBER_PARSER: NumberParser = {
  // A fraction rounds to an integer only if it starts with many zeros or nines, or has a long integer part.
  prefilter: /\.(?:0+(?!\d)|0{7}|9{7})|\d[eE][-+\d]|(?:^|[^.\d])\d{8}(?:\d{7}|\d*\.[09])/,
  matches: (token, isInteger) => (isInteger ? token.length > MAX_SAFE_LITERAL_LENGTH : Number.isInteger(Number(token))),
  parse(token) {
    if (/[.eE]/.test(token)) return typed("java.lang.Double", Number(token));
    const integer = BigInt(token);
    return BigInt.asIntN(64, integer) === integer ? typed("java.lang.Long", integer) : integer;
  },
};

const BIGINT_PARSER: NumberParser = {
  prefilter: /[^.\d]\d{16}/,
  matches: (token, isInteger) => isInteger && !Number.isSafeInteger(Number(token)),
  parse: BigInt,
};

/**
 * `JSON.parse` that preserves the class that Jackson infers from a number literal: `1.0` and `1e3` are Doubles, and a
 * long integer is an exact Long or BigInteger. Such Doubles and Longs are wrapped by `typed`.
 */
export function parseJson(text: string): unknown {
  // The unmodified text is parsed first, so that a SyntaxError reports the original offset.
  return restoreJacksonNumbers(text, JSON.parse(text));
}

/** @internal `parseJson` for a caller that already has `parsed`, the result of `JSON.parse(text)`. */
export function restoreJacksonNumbers(text: string, parsed: unknown): unknown {
  return reparseNumbers(text, parsed, JACKSON_NUMBER_PARSER);
}

/** @internal Replaces the integers that `JSON.parse` rounded with bigints. */
export function restoreBigInts(text: string, parsed: unknown): unknown {
  return reparseNumbers(text, parsed, BIGINT_PARSER);
}

/** A reviver's `context.source` gives the same literals, but revivers overflow the stack at a depth of about 3,000. */
function reparseNumbers(text: string, parsed: unknown, parser: NumberParser): unknown {
  const marker = `\0${Math.random()}:`;
  const marked = parser.prefilter.test(text) ? markNumbers(text, marker, parser) : undefined;
  clearLastMatch();
  if (marked === undefined) return parsed;

  const wrapper = { root: JSON.parse(marked) as unknown };
  const pending: Record<string, unknown>[] = [wrapper];
  for (let object = pending.pop(); object !== undefined; object = pending.pop()) {
    for (const [key, value] of Object.entries(object)) {
      if (typeof value === "object" && value !== null) pending.push(value as Record<string, unknown>);
      else if (typeof value === "string" && value.startsWith(marker))
        object[key] = parser.parse(value.slice(marker.length));
    }
  }
  return wrapper.root;
}

/** Replaces each selected literal with a string that starts with `marker`. Returns undefined if there is none. */
function markNumbers(text: string, marker: string, parser: NumberParser): string | undefined {
  const tokens = new RegExp(QUOTE_OR_NUMBER);
  const chunks: string[] = [];
  let copiedLength = 0;
  for (let match = tokens.exec(text); match !== null; match = tokens.exec(text)) {
    const [token, fraction, exponent] = match;
    if (token === '"') tokens.lastIndex = findStringEnd(text, tokens.lastIndex);
    else if (parser.matches(token, (fraction ?? exponent) === undefined)) {
      chunks.push(text.slice(copiedLength, match.index), JSON.stringify(marker + token));
      copiedLength = tokens.lastIndex;
    }
  }
  return copiedLength === 0 ? undefined : chunks.join("") + text.slice(copiedLength);
}

/** Returns the offset after the closing quote. A regular expression would overflow its stack on a long string. */
function findStringEnd(text: string, start: number): number {
  let offset = start;
  while (text[offset] !== '"') offset += text[offset] === "\\" ? 2 : 1;
  return offset + 1;
}
