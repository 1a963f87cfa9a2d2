/** A parsed type expression. `int[]` is the name `[]` with one argument, and `(A, B)` is `Tuple2[A, B]`. */
export interface TypeSyntax {
  readonly name: string;
  readonly args: readonly TypeSyntax[];
  /** Whether the type arguments use Scala's square brackets. */
  readonly isBracketed: boolean;
}

const NAME = String.raw`[\p{L}_$][\p{L}\p{N}_$.]*`;
const CLASS_NAME = new RegExp(`^${NAME}$`, "u");
const TOKEN = new RegExp(String.raw`${NAME}|\[\s*\]|\S`, "gu");
const SCALA_ONLY_NAMES = new Set(["Int", "Char", "Any", "AnyRef", "BigInt"]);
/** The JVM's limit on array dimensions, which also bounds the parser's recursion. */
const MAX_NESTING = 255;

export function isClassName(text: string): boolean {
  return CLASS_NAME.test(text);
}

export function parseType(text: string): TypeSyntax {
  const tokens: string[] = text.match(TOKEN) ?? [];
  const createSyntaxError = (): TypeError => new TypeError(`malformed type ${JSON.stringify(text)}`);
  if (tokens.filter((token) => "<[(".includes(token[0])).length > MAX_NESTING) throw createSyntaxError();
  let tokenIndex = 0;

  function consumeToken(token: string): boolean {
    const isNext = tokens[tokenIndex]?.replace(/\s/g, "") === token;
    if (isNext) tokenIndex++;
    return isNext;
  }

  function readList(closingBracket: string): TypeSyntax[] {
    const types = [readType()];
    while (consumeToken(",")) types.push(readType());
    if (!consumeToken(closingBracket)) throw createSyntaxError();
    return types;
  }

  function readType(): TypeSyntax {
    if (consumeToken("(")) {
      const args = readList(")");
      return args.length === 1 ? args[0] : { name: `scala.Tuple${args.length}`, args, isBracketed: true };
    }
    const name = consumeToken("?") ? "java.lang.Object" : (tokens[tokenIndex++] ?? "");
    if (!isClassName(name)) throw createSyntaxError();
    const isBracketed = consumeToken("[");
    const args = isBracketed ? readList("]") : consumeToken("<") ? readList(">") : [];
    let type: TypeSyntax = { name, args, isBracketed };
    while (consumeToken("[]")) type = { name: "[]", args: [type], isBracketed: false };
    return type;
  }

  const type = readType();
  if (tokenIndex < tokens.length) throw createSyntaxError();
  return type;
}

/** Whether the expression is valid in Scala but not in Java. */
export function isScalaSyntax(type: TypeSyntax): boolean {
  return type.isBracketed || SCALA_ONLY_NAMES.has(type.name);
}
