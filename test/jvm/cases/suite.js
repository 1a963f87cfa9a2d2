// A suite is what the oracle measures: Java declarations, values on both sides, and classes whose offsets are read.
import { typed } from "heapweight/jvm";
import { formatJavaClass, generateRandomClasses } from "./classes.js";
import { javaCases, javaClasses, scalaClasses } from "./java.js";
import { buildValue, formatJavaValue, reference, referenceClasses } from "./reference.js";
import { scalaCases } from "./scala.js";

const LIBRARY_CLASSES = [
  ...["String", "Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double", "UUID"],
  ...["BigInteger", "BigDecimal", "Date", "java.sql.Timestamp", "Instant", "LocalDate", "LocalDateTime"],
  ...["ArrayList", "LinkedList", "HashSet", "HashMap", "LinkedHashMap", "TreeMap", "scala.collection.mutable.HashMap"],
  ...["java.sql.Date", "scala.math.BigInt", "scala.math.BigDecimal", "scala.Tuple2", "scala.Tuple5"],
  ...["scala.collection.mutable.ArrayBuffer", "scala.collection.mutable.HashSet"],
];

export function createSuite(seed, classCount) {
  const random = generateRandomClasses(seed, classCount);
  const javaDescriptions = [...referenceClasses, ...javaClasses, ...random];
  const scalaJavaDescriptions = scalaClasses.map(({ name, javaFields }) => ({ name, fields: javaFields }));
  const classes = [...javaDescriptions, ...scalaClasses.map(({ name, fields }) => ({ name, fields }))];
  return {
    classes,
    declarations: [...javaDescriptions, ...scalaJavaDescriptions].map(formatJavaClass),
    values: [
      ...reference.cases.map(({ name, value }) => ({ name, java: formatJavaValue(value), value: buildValue(value) })),
      ...[...javaCases, ...scalaCases].map(([name, java, value, { type, ...options } = {}]) => ({
        name,
        java,
        value: type === undefined ? value : typed(type, value),
        options: Object.keys(options).length > 0 ? options : undefined,
      })),
      ...random.map(({ name }) => ({ name, java: `new ${name}()`, value: typed(name, {}) })),
    ],
    layouts: [...LIBRARY_CLASSES, ...classes.map(({ name }) => name)].map((java) => ({ java })),
  };
}

/** The suite behind fixtures/measured.json. After a change to it, run oracle/record.js. */
export const createRecordedSuite = () => createSuite(1, 48);
