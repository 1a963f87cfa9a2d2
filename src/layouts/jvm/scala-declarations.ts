const IMMUTABLE = "scala.collection.immutable";
const MUTABLE = "scala.collection.mutable";
const TRIE_NODE = "int dataMap nodeMap; Object[] content; int[] originalHashes; int size cachedJavaKeySetHashCode";
const COLLISION_NODE = "int originalHash hash; Vector content";

const createRange = (last: number): number[] => Array.from({ length: last }, (_, index) => index + 1);
const declareNumberedFields = (last: number, ...names: string[]): string =>
  `Object ${createRange(last)
    .flatMap((number) => names.map((name) => name + number))
    .join(" ")}`;

/** Each level adds a length, a prefix and a suffix. */
function declareVectorFields(depth: number): string {
  const innerLevels = createRange(depth - 1).slice(1);
  const lengths = createRange(depth - 1).map((level) => `len${createRange(level).join("")}`);
  const arrays = [
    ...innerLevels.map((level) => `prefix${level}`),
    `data${depth}`,
    ...innerLevels.map((level) => `suffix${level}`),
  ];
  return `int ${lengths.join(" ")}; Object[] ${arrays.join(" ")}`;
}

/** Returns the instance fields and superclass of each Scala 2.13 class, as in its source file. */
export function getScalaDeclarations(): Record<string, readonly [fields: string, superclass?: string]> {
  return {
    "scala.None$": [""],
    "scala.Some": ["Object value"],
    "scala.Tuple2": [declareNumberedFields(2, "_")],
    "scala.math.BigInt": ["BigInteger _bigInteger; long _long"],
    "scala.math.BigDecimal": ["BigDecimal bigDecimal; MathContext mc; int computedHashCode"],
    [`${IMMUTABLE}.Nil$`]: [""],
    [`${IMMUTABLE}.$colon$colon`]: ["Object head; List next"],
    [`${IMMUTABLE}.Map$EmptyMap$`]: [""],
    [`${IMMUTABLE}.Set$EmptySet$`]: [""],
    ...Object.fromEntries(
      createRange(4).map((size) => [`${IMMUTABLE}.Map$Map${size}`, [declareNumberedFields(size, "key", "value")]]),
    ),
    ...Object.fromEntries(
      createRange(4).map((size) => [`${IMMUTABLE}.Set$Set${size}`, [declareNumberedFields(size, "elem")]]),
    ),
    [`${IMMUTABLE}.HashMap`]: ["BitmapIndexedMapNode rootNode"],
    [`${IMMUTABLE}.HashSet`]: ["BitmapIndexedSetNode rootNode"],
    [`${IMMUTABLE}.BitmapIndexedMapNode`]: [TRIE_NODE],
    [`${IMMUTABLE}.BitmapIndexedSetNode`]: [TRIE_NODE],
    [`${IMMUTABLE}.HashCollisionMapNode`]: [COLLISION_NODE],
    [`${IMMUTABLE}.HashCollisionSetNode`]: [COLLISION_NODE],
    [`${IMMUTABLE}.Vector`]: ["Object[] prefix1"],
    [`${IMMUTABLE}.BigVector`]: ["Object[] suffix1; int length0", `${IMMUTABLE}.Vector`],
    [`${IMMUTABLE}.Vector0$`]: ["", `${IMMUTABLE}.BigVector`],
    [`${IMMUTABLE}.Vector1`]: ["", `${IMMUTABLE}.Vector`],
    ...Object.fromEntries(
      [2, 3, 4, 5, 6].map((depth) => [
        `${IMMUTABLE}.Vector${depth}`,
        [declareVectorFields(depth), `${IMMUTABLE}.BigVector`],
      ]),
    ),
    [`${MUTABLE}.ArrayBuffer`]: ["int mutationCount; Object[] array; int size0"],
    [`${MUTABLE}.HashMap`]: [
      "double loadFactor; HashMap$Node[] scala$collection$mutable$HashMap$$table; int threshold contentSize",
    ],
    [`${MUTABLE}.HashMap$Node`]: ["Object _key; int _hash; Object _value; HashMap$Node _next"],
    [`${MUTABLE}.HashSet`]: [
      "double loadFactor; HashSet$Node[] scala$collection$mutable$HashSet$$table; int threshold contentSize",
    ],
    [`${MUTABLE}.HashSet$Node`]: ["Object _key; int _hash; HashSet$Node _next"],
  };
}
