// Cases for Scala's common types, each as [name, Java expression, JavaScript value, options of jvm()].
import { formatJacksonCall } from "./reference.js";

const range = (length, createItem = (index) => index) => Array.from({ length }, (_, index) => createItem(index));
const formatBuilderCall = (companion, items) =>
  `fillBuilder(scala.collection.${companion}$.MODULE$.<${companion.endsWith("Map") ? "Object, " : ""}Object>newBuilder(),
    (builder, item) -> ((scala.collection.mutable.Growable) builder).addOne(item), ${items}).result()`;
const formatTuple = (key, value) => `new scala.Tuple2<Object, Object>(${key}, ${value})`;
/** "Aa" and "BB" have the same hash code, so all concatenations of equal length collide. */
const createCollidingKey = (index) => range(3, (bit) => ((index >> bit) & 1 ? "Aa" : "BB")).join("");

/** Each key in Java and in JavaScript, from its index `i`. */
const KEYS = {
  Int: ["i * 7 - 50", (i) => i * 7 - 50],
  Long: ["i * 2654435761L - 9000000000L", (i) => i * 2654435761 - 9000000000],
  Double: ["i / 10.0", (i) => i / 10],
  String: ['copyString("ключ " + i)', (i) => `ключ ${i}`],
};
const BIG_INTS = ["0", "0", "1024", "1024", "1025", "-1025", "9223372036854775807", "9223372036854775808"];
const DECIMALS = ["0", "12.50", "1234567890123456789.5", `0.00${"7".repeat(34)}`, "7".repeat(35)];

export const scalaCases = [
  ...Object.entries(KEYS).flatMap(([type, [java, key]]) =>
    (type === "Int" ? [0, 1, 2, 3, 4, 5, 33, 1500] : [5, 1500]).flatMap((size) => [
      [
        `Map of ${size} by ${type}`,
        formatBuilderCall("immutable.Map", `generate(${size}, i -> ${formatTuple(java, "null")})`),
        new Map(range(size, (i) => [key(i), null])),
        { type: `Map[${type}, Any]` },
      ],
      [
        `Set of ${size} of ${type}`,
        formatBuilderCall("immutable.Set", `generate(${size}, i -> ${java})`),
        range(size, key),
        { type: `Set[${type}]` },
      ],
    ]),
  ),
  ...[20, 300].map((size) => [
    `Map from an object of ${size} numbers`,
    formatBuilderCall("immutable.Map", `generate(${size}, i -> ${formatTuple("i * 1000L", "i")})`),
    Object.fromEntries(range(size, (i) => [i * 1000, i])),
    { type: "Map[Long, Int]" },
  ]),
  [
    "Map with colliding keys",
    formatBuilderCall(
      "immutable.Map",
      `of(${range(8, (i) => formatTuple(`copyString("${createCollidingKey(i)}")`, "null"))})`,
    ),
    Object.fromEntries(range(8, (i) => [createCollidingKey(i), null])),
    { map: "scala.immutable.Map" },
  ],
  [
    "Set with colliding members",
    formatBuilderCall("immutable.Set", `of(${range(8, (i) => `copyString("${createCollidingKey(i)}")`)}, 1)`),
    new Set([...range(8, createCollidingKey), 1]),
    { type: "Set[Any]" },
  ],
  ...[0, 1, 32, 33, 64, 65, 1024, 1025, 2081, 32769, 70000].map((size) => [
    `Vector of ${size}`,
    formatBuilderCall("immutable.Vector", `generate(${size}, i -> null)`),
    Array(size).fill(null),
    { list: "scala.Vector" },
  ]),
  ...["ArrayBuffer", "HashSet"].flatMap((name) =>
    [0, 11, 12, 16, 17, 300].map((size) => [
      `mutable.${name} of ${size}`,
      formatBuilderCall(`mutable.${name}`, `generate(${size}, i -> i)`),
      range(size),
      { type: `mutable.${name}[Int]` },
    ]),
  ),
  ["a pair", formatTuple('copyString("a")', "1000"), ["a", 1000], { type: "(String, Int)" }],
  [
    "a pair as Spark writes it",
    formatTuple('copyString("a")', "1000"),
    { _1: "a", _2: 1000 },
    { type: "(String, Int)" },
  ],
  ["a specialised pair", "new scala.Tuple2$mcJD$sp(1000, 1)", [1000, 1], { type: "(Long, Double)" }],
  [
    "a triple",
    "new scala.Tuple3<>(1000L, 1.0, scala.None$.MODULE$)",
    [1000, 1, null],
    { type: "(Long, Double, Option[Int])" },
  ],
  [
    "BigInts",
    `of(${BIG_INTS.map((text) => `scala.math.BigInt.apply("${text}")`)})`,
    BIG_INTS,
    { type: "Array[BigInt]" },
  ],
  [
    "Scala's decimals",
    `of(${DECIMALS.map((text) => `scala.math.BigDecimal$.MODULE$.apply("${text}")`)})`,
    DECIMALS,
    { type: "Array[BigDecimal]" },
  ],
  ["java.sql.Date", "new java.sql.Date(5)", "2024-05-06", { type: "java.sql.Date" }],
  ["bytes in Base64", formatJacksonCall('"AAECAwQFBgcI"', "byte[]"), "AAECAwQFBgcI", { type: "byte[]" }],
];
