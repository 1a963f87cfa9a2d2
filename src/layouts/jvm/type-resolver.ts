import type { BuiltinTypes } from "./builtins.js";
import { createTupleType, MAX_TUPLE_ARITY } from "./scala/tuples.js";
import type { TypeSyntax } from "./type-syntax.js";
import { boxType, type ContainerType, createMappingType, createSequenceType, type JvmType } from "./types.js";

export type Language = "java" | "scala";

/** What a type name resolves to. Omitted type arguments default to `Object`. */
type TypeConstructor = readonly [arity: number, create: (args: readonly JvmType[]) => JvmType];

/** Both languages resolve the qualified name, and `languages` resolve the simple name too. */
type TypeDefinition = readonly [qualifiedName: string, languages: readonly Language[], TypeConstructor];

const JAVA: readonly Language[] = ["java"];
const SCALA: readonly Language[] = ["scala"];
const ALL_LANGUAGES: readonly Language[] = ["java", "scala"];

/** For classes with an ambiguous simple name: the languages in which that name resolves to them. */
const SIMPLE_NAME_LANGUAGES: Record<string, readonly Language[] | undefined> = {
  "java.math.BigDecimal": JAVA,
  "scala.math.BigDecimal": SCALA,
  "java.sql.Date": [],
};

/** Returns a function that resolves parsed type expressions. A class in `described` may shadow a library class. */
export function createTypeResolver(
  builtins: BuiltinTypes,
  described: ReadonlyMap<string, JvmType>,
): (syntax: TypeSyntax, language: Language) => JvmType {
  const constructors: Record<Language, Map<string, TypeConstructor>> = { java: new Map(), scala: new Map() };
  for (const [name, languages, typeConstructor] of listDefinitions(builtins)) {
    for (const language of ALL_LANGUAGES) constructors[language].set(name, typeConstructor);
    for (const language of languages) constructors[language].set(name.replace(/.*\./, ""), typeConstructor);
  }
  return function resolve({ name, args }, language): JvmType {
    const types = args.map((arg) => resolve(arg, language));
    if (described.has(name)) return described.get(name) as JvmType;
    const [arity, create] = constructors[language].get(name) ?? [];
    if (create === undefined) throw createUnknownTypeError(name, [...constructors[language].keys()]);
    if (types.length > 0 && types.length !== arity) {
      throw new TypeError(`${name} takes ${arity} type argument${arity === 1 ? "" : "s"}; received ${types.length}`);
    }
    return create(types.length > 0 ? types : Array(arity).fill(builtins.any));
  };
}

function createUnknownTypeError(name: string, knownNames: readonly string[]): TypeError {
  const similar =
    knownNames.find((known) => known.endsWith(`.${name}`)) ??
    knownNames.find((known) => known.toLowerCase() === name.toLowerCase());
  return new TypeError(`unknown type "${name}"${similar === undefined ? "" : `; did you mean ${similar}?`}`);
}

/** A later definition of a simple name replaces an earlier one. */
function* listDefinitions(builtins: BuiltinTypes): Generator<TypeDefinition> {
  const { any, containers, primitives, scalars } = builtins;
  const asConstant = (type: JvmType): TypeConstructor => [0, () => type];
  const asSequence = (container: ContainerType): TypeConstructor => [
    1,
    ([item]) => createSequenceType(container, boxType(item)),
  ];
  const asMapping = (container: ContainerType): TypeConstructor => [
    2,
    ([key, item]) => createMappingType(container, boxType(key), boxType(item)),
  ];
  const array: TypeConstructor = [1, ([item]) => builtins.createArrayType(item)];
  const { info } = builtins.getClass("scala.Some");

  for (const type of [any, ...Object.values(scalars)]) {
    yield [type.name, SIMPLE_NAME_LANGUAGES[type.name] ?? ALL_LANGUAGES, asConstant(type)];
  }
  for (const type of Object.values(primitives)) {
    yield [type.name, ALL_LANGUAGES, asConstant(type)];
    yield [type.box.name, ALL_LANGUAGES, asConstant(type.box)];
    yield [`scala.${type.name[0].toUpperCase()}${type.name.slice(1)}`, SCALA, asConstant(type)];
  }
  yield ["scala.Any", SCALA, asConstant(any)];
  yield ["scala.AnyRef", SCALA, asConstant(any)];
  yield ["[]", ALL_LANGUAGES, array];
  yield ["scala.Array", SCALA, array];
  yield ["java.util.List", JAVA, asSequence(builtins.list)];
  yield ["java.util.Collection", ALL_LANGUAGES, asSequence(builtins.list)];
  yield ["java.util.Set", JAVA, asSequence(containers.HashSet)];
  yield ["java.util.Map", JAVA, [2, ([key, item]) => builtins.createMapType(boxType(key), boxType(item))]];
  yield ["java.util.ArrayList", ALL_LANGUAGES, asSequence(containers.ArrayList)];
  yield ["java.util.LinkedList", ALL_LANGUAGES, asSequence(containers.LinkedList)];
  yield ["java.util.HashSet", JAVA, asSequence(containers.HashSet)];
  for (const map of [containers.HashMap, containers.LinkedHashMap, containers.TreeMap])
    yield [map.name, JAVA, asMapping(map)];
  for (const [group, names, languages, typeConstructor] of [
    ["mutable", ["HashMap", "Map"], [], asMapping(containers["scala.mutable.HashMap"])],
    ["mutable", ["HashSet", "Set"], [], asSequence(containers["scala.mutable.HashSet"])],
    ["mutable", ["ArrayBuffer", "Buffer"], SCALA, asSequence(containers["scala.mutable.ArrayBuffer"])],
    ["immutable", ["Map"], SCALA, asMapping(containers["scala.immutable.Map"])],
    ["immutable", ["Set"], SCALA, asSequence(containers["scala.immutable.Set"])],
    ["immutable", ["List", "Seq"], SCALA, asSequence(containers["scala.List"])],
    ["immutable", ["Vector", "IndexedSeq"], SCALA, asSequence(containers["scala.Vector"])],
  ] as const) {
    for (const prefix of ["", "collection.", "scala.", "scala.collection."]) {
      for (const name of names) yield [`${prefix}${group}.${name}`, languages, typeConstructor];
    }
    if (group === "immutable") for (const name of names) yield [`scala.${name}`, [], typeConstructor];
  }
  for (let arity = 2; arity <= MAX_TUPLE_ARITY; arity++) {
    yield [`scala.Tuple${arity}`, ALL_LANGUAGES, [arity, (items) => createTupleType(builtins.vm, items)]];
  }
  yield ["scala.Option", SCALA, [1, ([item]) => ({ kind: "option", name: "scala.Option", info, item: boxType(item) })]];
}
