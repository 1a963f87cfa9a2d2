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

const MODIFIERS: readonly SourceToken[] = ["public", "protected", "private", "final", "transient", "volatile", "\n"];

export function parseJava(source: string): SourceDeclarations {
  const declaredByKeyword: Record<"record" | "class", DeclaredClass[]> = { record: [], class: [] };
  const aliases = new Map<string, string>();
  for (const [tokens, index] of walkTokens(tokenize(source))) {
    const [word, name] = [tokens[index], tokens[index + 1]];
    if (typeof name !== "string" || !/^[\p{L}_$]/u.test(name)) continue;
    if (word === "import") aliases.set(name.replace(/.*\./, ""), name);
    else if (word === "enum") aliases.set(name, ENUM_CLASS);
    else if (word === "record" || word === "class") declaredByKeyword[word].push(parseClass(tokens, index + 1, word));
  }
  // Classes without instance fields, such as an enclosing or `main` class, are ordered last.
  const getSortKey = ({ fields }: DeclaredClass): number => (fields.length === 0 ? 1 : 0);
  const classes = [
    ...declaredByKeyword.record,
    ...declaredByKeyword.class.sort((a, b) => getSortKey(a) - getSortKey(b)),
  ];
  if (!classes[0]?.fields.length) throw new TypeError("source declares no record and no class with instance fields");
  return { classes, aliases };
}

function parseClass(tokens: readonly SourceToken[], start: number, kind: "record" | "class"): DeclaredClass {
  const end = tokens.findIndex((token, index) => index > start && isGroup(token, "{"));
  const [name, ...head] = tokens.slice(start, end + 1).filter((token) => token !== "\n");
  const generics = head[0] === "<" ? takeUntil(head, 1, ">") : [];
  const rest = head.slice(generics.length);
  const members = rest.find((token) => isGroup(token, kind === "record" ? "(" : "{"))?.tokens ?? [];
  return {
    name: String(name),
    extends: rest.includes("extends") ? String(rest[rest.indexOf("extends") + 1]) : undefined,
    typeParameters: splitAtCommas(generics).map(([parameter]) => String(parameter)),
    fields: kind === "record" ? splitAtCommas(removeAnnotations(members), true).map(parseField) : parseFields(members),
  };
}

/** A member declaration ends at a semicolon or at the end of its body. */
function parseFields(body: readonly SourceToken[]): SourceField[] {
  const fields: SourceField[] = [];
  let member: SourceToken[] = [];
  for (const token of removeAnnotations(body)) {
    if (token !== ";" && (!isGroup(token, "{") || member.includes("="))) {
      if (token !== "\n") member.push(token);
      continue;
    }
    const isMethod = takeUntil(member, 0, "=").some((memberToken) => isGroup(memberToken, "("));
    if (token === ";" && member.length > 0 && !isMethod && !member.includes("static")) {
      const [first, ...others] = splitAtCommas(member, true).map((declarator) => takeUntil(declarator, 0, "="));
      const [name, type] = parseField(first);
      fields.push([name, type], ...others.map((other) => parseField([type, ...other])));
    }
    member = [];
  }
  return fields;
}

function parseField(declaration: readonly SourceToken[]): SourceField {
  const tokens = declaration.filter((token) => !MODIFIERS.includes(token));
  const nameIndex = tokens.findLastIndex((token) => typeof token === "string");
  const type = formatTokens(tokens.toSpliced(nameIndex, 1));
  return [String(tokens[nameIndex]), type.replace(/\?(extends|super)/g, "").replace("...", "[]")];
}
