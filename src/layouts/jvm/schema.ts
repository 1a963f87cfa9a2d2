import { withTypeErrorContext } from "../../validation/arguments.js";
import type { BuiltinTypes } from "./builtins.js";
import type { ClassDescription } from "./descriptions.js";
import { type DeclaredField, layOutClass } from "./java-class.js";
import { createTypeResolver, type Language } from "./type-resolver.js";
import { isScalaSyntax, parseType } from "./type-syntax.js";
import { boxType, type ClassType, type JvmType } from "./types.js";

/** Classes may reference each other, so each is created with its name and laid out afterwards. */
type MutableClassType = { -readonly [Key in keyof ClassType]: ClassType[Key] };

const ROOT_CLASS_NAMES = ["Object", "java.lang.Object", "AnyRef"];

/** The described classes, linked and laid out. */
export interface Schema {
  readonly classes: ReadonlyMap<string, ClassType>;
  /** Keyed by the prototype of the bound JavaScript class. */
  readonly boundClasses: ReadonlyMap<object | null, ClassType>;
  /** Resolves the type name of a `typed` wrapper. Primitives are boxed, because the value is not in a field. */
  resolveType(text: string): JvmType;
}

export function createSchema(builtins: BuiltinTypes, descriptions: readonly ClassDescription[]): Schema {
  const classes = new Map<string, MutableClassType>();
  const boundClasses = new Map<object | null, ClassType>();
  const resolve = createTypeResolver(builtins, classes);
  for (const { name } of descriptions) {
    if (classes.has(name)) throw new TypeError(`class ${name} occurs more than once in classes`);
    classes.set(name, { kind: "instance", name } as MutableClassType);
  }
  for (const description of sortSuperclassesFirst(descriptions)) {
    const { name, bind } = description;
    const classType = classes.get(name) as MutableClassType;
    const superclass = classes.get(description.extends ?? "");
    const language = detectLanguage(description);
    const fields = new Map(superclass?.fields);
    const declared = Object.entries(description.fields).map(([field, text]): DeclaredField => {
      const type = withTypeErrorContext(`field ${name}.${field}`, () => resolve(parseType(text), language));
      fields.set(field, type);
      return { name: field, type: text, storage: type.kind === "primitive" ? type.storage : "ref" };
    });
    classType.javaClass = layOutClass(builtins.vm, name, declared, superclass?.javaClass);
    classType.info = classType.javaClass.info;
    classType.fields = fields;
    classType.optionFields = [...fields.keys()].filter((field) => fields.get(field)?.kind === "option");
    classType.ignoreUnknown = description.ignoreUnknown ?? superclass?.ignoreUnknown ?? false;
    const bound = bind && boundClasses.getOrInsert(bind.prototype, classType);
    if (bound && bound !== classType) {
      throw new TypeError(`classes ${bound.name} and ${name} are bound to the same JavaScript class`);
    }
  }
  const typesByText = new Map<string, JvmType>();
  const resolveText = (text: string): JvmType => {
    const syntax = parseType(text);
    return boxType(resolve(syntax, isScalaSyntax(syntax) ? "scala" : "java"));
  };
  return { classes, boundClasses, resolveType: (text) => typesByText.getOrInsertComputed(text, resolveText) };
}

/** Returns the language in which the description's field types are resolved. */
export function detectLanguage({ name, language, fields }: ClassDescription): Language {
  const types = Object.entries(fields).map(([field, text]) =>
    withTypeErrorContext(`field ${name}.${field}`, () => parseType(text)),
  );
  return language ?? (types.some(isScalaSyntax) ? "scala" : "java");
}

function sortSuperclassesFirst(descriptions: readonly ClassDescription[]): Set<ClassDescription> {
  const byName = new Map(descriptions.map((description) => [description.name, description]));
  const ordered = new Set<ClassDescription>();
  for (const description of descriptions) {
    const chain: ClassDescription[] = [];
    for (let next: ClassDescription | undefined = description; next !== undefined && !ordered.has(next);) {
      if (chain.includes(next)) {
        const cycle = [...chain.slice(chain.indexOf(next)), next].map(({ name }) => name);
        throw new TypeError(`inheritance cycle: ${cycle.join(" extends ")}`);
      }
      chain.push(next);
      const parent: string = next.extends ?? ROOT_CLASS_NAMES[0];
      if (!byName.has(parent) && !ROOT_CLASS_NAMES.includes(parent)) {
        throw new TypeError(`class ${next.name} extends ${JSON.stringify(parent)}, which is not in classes`);
      }
      next = next.extends === undefined ? undefined : byName.get(parent);
    }
    for (const ancestor of chain.reverse()) ordered.add(ancestor);
  }
  return ordered;
}
