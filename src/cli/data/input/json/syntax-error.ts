import { countLineEnds } from "../lines.js";

export interface TextPosition {
  readonly line: number;
  readonly column: number;
}

export const START_POSITION: TextPosition = { line: 1, column: 1 };

export interface JsonError {
  readonly cause: string;
  /** Undefined if the text is nested too deeply to locate the error. */
  readonly offset: number | undefined;
}

/** `JSON.parse`, with an error that gives the position. The parameters are those of `createSyntaxError`. */
export async function parseJsonAt(text: string, start: TextPosition, isRecord = false): Promise<unknown> {
  try {
    return JSON.parse(text);
  } catch {
    throw createSyntaxError(await findJsonError(text), text, start, isRecord);
  }
}

/** Locates the error in text that `JSON.parse` rejected. V8's message has no offset for an unexpected token. */
export async function findJsonError(text: string): Promise<JsonError> {
  const { visit, printParseErrorCode } = await import("jsonc-parser");
  let first: JsonError = { cause: "Syntax error", offset: undefined };
  const onError = (code: number, tokenOffset: number, tokenLength: number): never => {
    const name = printParseErrorCode(code).replace(/(?<!^)[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
    // An error inside a string is reported at its opening quote, unless the text ends in it.
    const isTruncated = name.endsWith("end of string") && tokenOffset + tokenLength === text.length;
    const offset = isTruncated ? text.length : tokenOffset;
    const isTokenError = !/string|character|unicode|Comma|Colon/.test(name);
    const token =
      offset < text.length ? `token '${String.fromCodePoint(text.codePointAt(offset) ?? 0)}'` : "end of input";
    first = { cause: isTokenError ? `Unexpected ${token}` : name, offset };
    throw new SyntaxError();
  };
  try {
    visit(text, { onError }, { disallowComments: true });
  } catch {
    // The first error, or a stack overflow, ends the visit.
  }
  return first;
}

/**
 * @param start The position of `text` in its file.
 * @param isRecord Whether `text` is one line of JSON Lines.
 */
export function createSyntaxError(
  { cause, offset }: JsonError,
  text: string,
  start: TextPosition,
  isRecord = false,
): Error {
  if (offset === undefined) return new Error(`invalid JSON from line ${start.line} on: ${cause}`);
  const { line, column } = advancePosition(text.slice(0, offset), start);
  return new Error(`invalid JSON at line ${line}, column ${column}: ${cause}${getHint(text, offset, isRecord)}`);
}

export function advancePosition(text: string, { line, column }: TextPosition): TextPosition {
  const lineEnds = countLineEnds(text);
  return {
    line: line + lineEnds,
    column: lineEnds === 0 ? column + text.length : text.length - text.lastIndexOf("\n"),
  };
}

function getHint(text: string, offset: number, isRecord: boolean): string {
  const rest = text.slice(offset, offset + 9);
  if (/^-?(NaN|Infinity)/.test(rest)) return " (JSON has no NaN or Infinity)";
  if (rest.trim() === "") return isRecord ? " (JSON Lines needs a whole value on each line)" : " (is it truncated?)";
  if (/^\/[/*]/.test(rest)) return " (JSON has no comments)";
  if (rest.includes("\0")) return " (UTF-16 needs a byte-order mark)";
  return /^[\]}]/.test(rest) && text.slice(0, offset).trimEnd().endsWith(",") ? " (JSON has no trailing commas)" : "";
}
