import { createArgumentError, parseEnumOption } from "../../../validation/arguments.js";
import type { ClassDescription } from "../descriptions.js";
import { type DescribedRecords, parseClasses } from "../layout.js";
import type { Language } from "../type-resolver.js";
import type { DeclaredClass, SourceDeclarations } from "./declarations.js";
import { parseJava } from "./java.js";
import { parseScala } from "./scala.js";

const NAME = /[\p{L}_$][\p{L}\p{N}_$.]*/gu;
const MAX_ALIAS_DEPTH = 8;

/**
 * Parses the case classes of Scala source, or the records and classes of Java source. The first is the record class;
 * the others are included only if it references them, directly or transitively.
 */
export function parseSource(source: string, language: Language): DescribedRecords {
  if (typeof source !== "string") throw createArgumentError("source", "the text of a .scala or .java file", source);
  const isScala = parseEnumOption("language", language ?? null, ["java", "scala"]) === "scala";
  const described = parseClasses(describeReferencedClasses(isScala ? parseScala(source) : parseJava(source), language));
  // Spark's `collect()` returns an array.
  return isScala ? { ...described, list: "Object[]" } : described;
}

function describeReferencedClasses({ classes, aliases }: SourceDeclarations, language: Language): ClassDescription[] {
  const referenced = new Set<DeclaredClass>([classes[0]]);

  function resolveAliases(type: string, owner: DeclaredClass, depth = 0): string {
    return type.replace(NAME, (name) => {
      if (owner.typeParameters.includes(name)) return "java.lang.Object";
      const simpleName = /^\p{Lu}/u.test(name) ? name.replace(/.*\./, "") : name;
      const declared = classes.find((candidate) => candidate.name === simpleName);
      if (declared !== undefined) referenced.add(declared);
      const alias = aliases.get(name) ?? aliases.get(simpleName);
      if (declared !== undefined || alias === undefined || depth > MAX_ALIAS_DEPTH) return declared?.name ?? name;
      return resolveAliases(alias, owner, depth + 1);
    });
  }

  const descriptions: ClassDescription[] = [];
  // Set iteration also visits the classes that `resolveAliases` adds during the loop.
  for (const declared of referenced) {
    descriptions.push({
      name: declared.name,
      extends: declared.extends && resolveAliases(declared.extends, declared),
      fields: Object.fromEntries(declared.fields.map(([name, type]) => [name, resolveAliases(type, declared)])),
      language,
    });
  }
  return descriptions;
}
