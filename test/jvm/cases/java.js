// Cases that the reference table lacks, each as [name, Java expression, JavaScript value, options of jvm()].
import { parseJson, typed } from "heapweight/jvm";
import { formatJacksonCall, formatJavaMap } from "./reference.js";

export const javaClasses = [
  { name: "Address", fields: { street: "String", zip: "int" } },
  { name: "Party", fields: { id: "long", active: "boolean" } },
  {
    name: "Customer",
    extends: "Party",
    fields: {
      name: "String",
      grade: "char",
      rank: "Long",
      ratio: "Float",
      scores: "int[]",
      grid: "double[][]",
      aliases: "String[]",
      home: "Address",
      past: "List<Address>",
      labels: "Set<String>",
      totals: "Map<String, Long>",
      byYear: "TreeMap<Integer, List<Short>>",
      since: "Date",
      extra: "Object",
    },
  },
];

/** `javaFields` are the fields that scalac generates for the class. */
export const scalaClasses = [
  {
    name: "Sale",
    fields: { id: "Long", units: "Int", note: "Option[String]", price: "Option[Double]", lots: "Array[Long]" },
    javaFields: { id: "long", units: "int", note: "Object", price: "Object", lots: "long[]" },
  },
];

const CUSTOMERS = JSON.stringify([
  {
    id: 1,
    active: true,
    name: "Ada",
    grade: "A",
    rank: 7,
    ratio: 1,
    scores: [1, 2, 3],
    grid: [[1.5, 2], []],
    aliases: ["北京", "", null],
    home: { street: "Rue de l'été", zip: 75001 },
    past: [{ street: "High St" }, { zip: null }],
    labels: ["a", "b"],
    totals: { net: 7, gross: 5e9 },
    byYear: { 2023: [1, 300], 2024: [] },
    since: 1714979289123,
    extra: { net: [7, { street: "x" }], none: [] },
  },
  { id: 2, name: 1776, rank: 7, past: [], labels: [], totals: {} },
]);
const NUMBERS = `[0, -0, 0.0, -0.0, 1E2, 1e400, 2147483647, 2147483648, -2147483648, -2147483649, 9007199254740993,
  9223372036854775807, 9223372036854775808, -9223372036854775809, 1${"0".repeat(30)}, "1.0", "\\" 1.0 \\\\", 1.0]`;
const formatSome = (java) => `new scala.Some<Object>(${java})`;
const NONE = "scala.None$.MODULE$";
const formatScalaList = (items) => `scala.jdk.javaapi.CollectionConverters.asScala(Arrays.asList(${items})).toList()`;
const formatJavaArray = (format, values) => `of(${values.map(format)})`;
const range = (length) => Array.from({ length }, (_, index) => index);

const BOX_EDGES = {
  Byte: ["byte", [-128, 127, 127, 0, 0]],
  Character: ["char", [0, 0, 127, 127, 128, 128]],
  Short: ["short", [-129, -129, -128, -128, 127, 127, 128, 128]],
  Long: ["long", [-129, -129, -128, -128, 127, 127, 128, 128]],
  Float: ["float", [1, 1]],
  Double: ["double", [0, 0]],
};
const DECIMALS = ["0", "-12.50", "123456789012345678", "1234567890123456789", "0.000000000000000000", "1.5E+300"];
const TIMES = ["2024-05-06T00:00:00", "1960-05-07T00:00:00", "2024-05-06T07:00:00", "2024-05-06T07:00:01"];
const UUID = "123e4567-e89b-12d3-a456-426614174000";

export const javaCases = [
  ["records", formatJacksonCall(CUSTOMERS, "Customer[]"), JSON.parse(CUSTOMERS), { type: "Customer[]" }],
  [
    "records in a list",
    `add(new ArrayList<>(), ${formatJacksonCall(CUSTOMERS, "Customer[]")})`,
    JSON.parse(CUSTOMERS),
    { records: "Customer" },
  ],
  ["the same records as maps", formatJacksonCall(CUSTOMERS), JSON.parse(CUSTOMERS)],
  ["number literals", formatJacksonCall(NUMBERS), parseJson(NUMBERS)],
  ...[2 ** 31, 2 ** 63, 1e20, 1e21, -(2 ** 31), 0.5].map((number) => [
    `${number}`,
    formatJacksonCall(`${number}`),
    number,
  ]),
  ["an empty key and an empty value", formatJacksonCall('{"":"","é":1,"字":1}'), { "": "", é: 1, 字: 1 }],
  ...Object.entries(BOX_EDGES).map(([box, [primitive, values]]) => [
    `${box} cache`,
    formatJavaArray((value) => `${box}.valueOf((${primitive}) ${value})`, values),
    values,
    { type: `${box}[]` },
  ]),
  [
    "each box has its own cache",
    "of(1, 1L, (short) 1, (byte) 1, (char) 1, true, 1)",
    [1, ...["Long", "Short", "Byte", "Character"].map((box) => typed(box, 1)), true, 1],
    { list: "Object[]" },
  ],
  ...[0n, -1n, 2n ** 32n - 1n, 2n ** 32n, -(2n ** 64n), 2n ** 96n].map((value) => [
    `BigInteger ${value} twice`,
    formatJavaArray((item) => `new BigInteger("${item}")`, [value, value]),
    [value, value],
    { list: "Object[]" },
  ]),
  ["decimals", formatJavaArray((text) => `new BigDecimal("${text}")`, DECIMALS), DECIMALS, { type: "BigDecimal[]" }],
  [
    "local times",
    formatJavaArray((text) => `LocalDateTime.parse("${text}")`, TIMES),
    TIMES,
    { type: "LocalDateTime[]" },
  ],
  [
    "instants",
    formatJavaArray((millis) => `Instant.ofEpochMilli(${millis})`, [0, 0, 1, 1]),
    [0, new Date(0), 1, new Date(1)],
    { type: "Instant[]" },
  ],
  ["LocalDate", 'LocalDate.parse("2024-05-06")', "2024-05-06", { type: "LocalDate" }],
  ["Timestamp", "new java.sql.Timestamp(5)", new Date(5), { type: "java.sql.Timestamp" }],
  ["UUID", `UUID.fromString("${UUID}")`, UUID, { type: "UUID" }],
  ["Uint8Array", "new byte[13]", new Uint8Array(new ArrayBuffer(1000), 8, 13)],
  ["Uint32Array", "new int[13]", new Uint32Array(13)],
  ["ArrayBuffer", "new byte[13]", new ArrayBuffer(13)],
  ["a typed array widened", "new long[13]", new Int8Array(13), { type: "long[]" }],
  [
    "a sparse array",
    'generate(99999, i -> i == 70000 ? copyString("x") : null)',
    createSparseArray(),
    { list: "Object[]" },
  ],
  ["holes", "add(new ArrayList<>(), of(null, null, 1000))", Object.assign([], { 2: 1000 })],
  ["boxed primitives", 'of(copyString("abc"), 1.5)', [Object("abc"), Object(1.5)], { list: "Object[]" }],
  [
    "one String twice",
    'of(getOrCreate("s", () -> copyString("abc")), getOrCreate("s", null))',
    createPair(typed("String", "abc")),
    { list: "Object[]" },
  ],
  [
    "sets share one value",
    "of(add(new HashSet<>(), of(1)), add(new HashSet<>(), of(2)))",
    [new Set([1]), new Set([2])],
    { list: "Object[]" },
  ],
  ["empty lists share one array", "of(new ArrayList<>(), new ArrayList<>())", [[], []], { type: "List<?>[]" }],
  ...[0, 3].map((length) => [
    `LinkedList of ${length}`,
    `add(new LinkedList<>(), generate(${length}, i -> i))`,
    range(length),
    { list: "LinkedList" },
  ]),
  ...["HashMap", "LinkedHashMap", "TreeMap", "scala.mutable.HashMap"].flatMap((map) =>
    [0, 23, 24, 25].map((length) => [
      `an object of ${length} as ${map}`,
      formatJavaMap(map, `generate(${length}, i -> of(copyString("k" + i), i))`),
      Object.fromEntries(range(length).map((index) => [`k${index}`, index])),
      { map },
    ]),
  ),
  [
    "Scala lists",
    `of(${formatScalaList("1, 1000")}, ${formatScalaList("")})`,
    [[1, 1000], []],
    { type: "Array[List[Int]]" },
  ],
  [
    "Scala records",
    `of(setFields(new Sale(), "note", ${formatSome('copyString("x")')}, "price", ${formatSome("1.0")}, "lots", new long[2]),
        setFields(new Sale(), "note", ${NONE}, "price", ${NONE}))`,
    [{ id: 1, units: 2, note: "x", price: 1, lots: [1, 2] }, { id: 2 }],
    { records: "Sale", list: "Object[]" },
  ],
  ["Option of a class", `of(${formatSome("new Address()")}, ${NONE})`, [{}, null], { type: "Array[Option[Address]]" }],
];

function createSparseArray() {
  return Object.assign([], { 70000: "x", length: 99999 });
}

function createPair(value) {
  return [value, value];
}
