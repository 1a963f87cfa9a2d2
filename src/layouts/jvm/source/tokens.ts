/** The tokens between a pair of brackets. */
export interface BracketGroup {
  readonly open: string;
  readonly tokens: SourceToken[];
}

export type SourceToken = string | BracketGroup;

const CLOSING_BRACKETS: Record<string, string | undefined> = { "(": ")", "[": "]", "{": "}" };
const COMMENT = /\/\/.*|\/\*[\s\S]*?\*\//;
const LITERAL = /"""[\s\S]*?"{3,}|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\[^'\n]*'?)'/;
const WORD = /`[^`\n]+`|@?[\p{L}\p{N}_$]+(?:\.[\p{L}_$][\p{L}\p{N}_$]*)*/u;
const TOKEN = new RegExp(`(${COMMENT.source})|(${LITERAL.source})|${WORD.source}|\\.\\.\\.|=>|\\S|\\n`, "gu");
const MAX_NESTING = 255;

/** Splits source into identifiers, operators, newlines and bracket groups. Drops comments and literals' text. */
export function tokenize(source: string): SourceToken[] {
  const open: BracketGroup[] = [{ open: "", tokens: [] }];
  for (const [token, comment, literal] of source.replace(/\r\n?/g, "\n").matchAll(TOKEN)) {
    const group = open[open.length - 1];
    if (comment !== undefined) continue;
    if (token === CLOSING_BRACKETS[group.open]) open.pop();
    else if (Object.hasOwn(CLOSING_BRACKETS, token)) {
      if (open.length > MAX_NESTING) throw new TypeError(`source nests brackets more than ${MAX_NESTING} levels deep`);
      const inner: BracketGroup = { open: token, tokens: [] };
      group.tokens.push(inner);
      open.push(inner);
    } else if (token !== "\n" || group.open === "" || group.open === "{") group.tokens.push(literal ? '""' : token);
  }
  if (open.length > 1) throw new TypeError(`source has an unclosed "${open[open.length - 1].open}"`);
  return open[0].tokens;
}

export function isGroup(token: SourceToken | undefined, open: string): token is BracketGroup {
  return typeof token === "object" && token.open === open;
}

/** Yields each token at any depth, in source order, as its enclosing token list and its index in that list. */
export function* walkTokens(
  tokens: readonly SourceToken[],
): Generator<[tokens: readonly SourceToken[], index: number]> {
  for (const [index, token] of tokens.entries()) {
    yield [tokens, index];
    if (typeof token === "object") yield* walkTokens(token.tokens);
  }
}

/** Returns the tokens from `start` up to, but excluding, the first of `terminators`. */
export function takeUntil(tokens: readonly SourceToken[], start: number, ...terminators: string[]): SourceToken[] {
  let end = start;
  while (end < tokens.length && !terminators.includes(tokens[end] as string)) end++;
  return tokens.slice(start, end);
}

/** Splits at top-level commas. `tokenize` does not group Java's angle brackets, because they are also operators. */
export function splitAtCommas(tokens: readonly SourceToken[], hasAngleBrackets = false): SourceToken[][] {
  const segments: SourceToken[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    if (hasAngleBrackets) depth += token === "<" ? 1 : token === ">" ? -1 : 0;
    if (token === "," && depth <= 0) segments.push([]);
    else segments[segments.length - 1].push(token);
  }
  return segments.filter((segment) => segment.length > 0);
}

export function removeAnnotations(tokens: readonly SourceToken[]): SourceToken[] {
  const isAnnotation = (token: SourceToken | undefined): boolean => typeof token === "string" && token.startsWith("@");
  return tokens.filter(
    (token, index) => !isAnnotation(token) && !(isGroup(token, "(") && isAnnotation(tokens[index - 1])),
  );
}

export function formatTokens(tokens: readonly SourceToken[]): string {
  const formatToken = (token: SourceToken): string =>
    typeof token === "object"
      ? token.open + formatTokens(token.tokens) + CLOSING_BRACKETS[token.open]
      : token === ","
        ? ", "
        : token;
  return tokens.map(formatToken).join("");
}
