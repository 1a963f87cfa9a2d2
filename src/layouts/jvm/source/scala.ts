import { type DeclaredClass, ENUM_CLASS, type SourceDeclarations, type SourceField } from "./declarations.js";
import {
  formatTokens,
  isGroup,
  removeAnnotations,
  type SourceToken,
  splitAtCommas,
  takeUntil,
  tokenize,
  walkTokens,
} from "./tokens.js";

const STATEMENT_TERMINATORS = ["\n", ";"];

export function parseScala(source: string): SourceDeclarations {
  const classes: DeclaredClass[] = [];
  const aliases = new Map<string, string>();
  for (const [tokens, index] of walkTokens(tokenize(source))) {
    const [word, name] = [tokens[index], tokens[index + 1] as string];
    if (word === "import") addImports(takeUntil(tokens, index + 1, ...STATEMENT_TERMINATORS), aliases);
    else if (word === "enum") aliases.set(name, ENUM_CLASS);
    else if (word === "type" && tokens[index + 2] === "=")
      aliases.set(name, formatTokens(takeUntil(tokens, index + 3, ...STATEMENT_TERMINATORS)));
    else if (word === "extends" && tokens[index - 2] === "object") {
      const isEnumeration = name === "Enumeration";
      aliases.set(isEnumeration ? `${tokens[index - 1]}.Value` : name, ENUM_CLASS);
    } else if (word === "class" && tokens[index - 1] === "case") {
      const declared = parseCaseClass(tokens, index + 1);
      // A value class is erased to its single field.
      if (declared.extends === "AnyVal") aliases.set(name, declared.fields[0][1]);
      else classes.push(declared);
    }
  }
  // A trait is an enumeration only if no case class extends it.
  for (const declared of classes)
    if (aliases.get(declared.extends ?? "") === ENUM_CLASS) aliases.delete(declared.extends ?? "");
  if (classes.length === 0) throw new TypeError("source declares no case class");
  return { classes: classes.map((declared) => ({ ...declared, extends: undefined })), aliases };
}

function addImports([path, , selectors]: readonly SourceToken[], aliases: Map<string, string>): void {
  if (typeof path !== "string") return;
  if (!isGroup(selectors, "{")) return void aliases.set(path.replace(/.*\./, ""), path);
  for (const selector of splitAtCommas(selectors.tokens.filter((token) => token !== "\n"))) {
    aliases.set(String(selector.at(-1)), `${path}.${selector[0]}`);
  }
}

function parseCaseClass(tokens: readonly SourceToken[], start: number): DeclaredClass {
  const head: SourceToken[] = [];
  for (let index = start; index < tokens.length && !isGroup(tokens[index - 1], "{"); index++) {
    const continuesOnNextLine = tokens[index + 1] === "extends" || tokens[index + 1] === "with";
    if (tokens[index] === ";" || (tokens[index] === "\n" && !continuesOnNextLine)) break;
    head.push(tokens[index]);
  }
  const [name, typeParameters] = head;
  const parameters = removeAnnotations(head).find((token) => isGroup(token, "("));
  if (parameters === undefined) throw new TypeError(`case class ${name} has no parameters`);
  const body = head.at(-1);
  return {
    name: String(name),
    extends: head.includes("extends") ? String(head[head.indexOf("extends") + 1]) : undefined,
    typeParameters: isGroup(typeParameters, "[")
      ? splitAtCommas(typeParameters.tokens).map((parameter) =>
          String(parameter.find((token) => token !== "+" && token !== "-")),
        )
      : [],
    fields: [
      ...splitAtCommas(parameters.tokens).map(parseField),
      ...(isGroup(body, "{") ? parseBodyFields(body.tokens) : []),
    ],
  };
}

/** A `val` or `var` in the body is a field too. */
function parseBodyFields(body: readonly SourceToken[]): SourceField[] {
  return body.flatMap((token, index) =>
    (token === "val" || token === "var") && typeof body[index + 1] === "string"
      ? [parseField(takeUntil(body, index, "\n"))]
      : [],
  );
}

function parseField(declaration: readonly SourceToken[]): SourceField {
  const tokens = takeUntil(removeAnnotations(declaration), 0, "=");
  const colonIndex = tokens.indexOf(":");
  const name = String(tokens.at(colonIndex < 0 ? -1 : colonIndex - 1)).replaceAll("`", "");
  return [name, colonIndex < 0 ? "AnyRef" : formatTokens(tokens.slice(colonIndex + 1)).replace(/(.*)\*$/, "Seq[$1]")];
}
