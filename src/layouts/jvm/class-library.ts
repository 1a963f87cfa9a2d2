import { type DeclaredField, type JavaClass, layOutClass } from "./java-class.js";
import { getScalaDeclarations } from "./scala-declarations.js";
import { getBoxClassName, isPrimitiveType, type Jdk, PRIMITIVE_TYPES, type Vm } from "./vm.js";

/** Lays out a class of the JDK or of Scala 2.13, by its binary name. */
export type ClassLookup = (name: string) => JavaClass;

type ClassDeclaration = readonly [fields: string, superclass?: string];

/** Returns each class's instance fields in declaration order, as in the JDK's source file of the same name. */
function getClassDeclarations(jdk: Jdk): Record<string, ClassDeclaration> {
  const [bitLength, zeroInts] =
    jdk < 25 ? ["bitLength", "firstNonzeroIntNum"] : ["magBitLength", "numberOfTrailingZeroInts"];
  const [plusOne, plusTwo] = jdk === 8 ? ["", ""] : ["PlusOne", "PlusTwo"];
  const compactString = `byte[] value; byte coder; int hash${jdk === 11 ? "" : "; boolean hashIsZero"}`;
  return {
    "java.lang.Object": [""],
    ...Object.fromEntries(PRIMITIVE_TYPES.map((type) => [getBoxClassName(type), [`${type} value`]])),
    "java.lang.String": [jdk === 8 ? "char[] value; int hash" : compactString],
    "java.math.BigInteger": [
      `int signum; int[] mag; int bitCount${plusOne} ${bitLength}${plusOne} lowestSetBit${plusTwo} ${zeroInts}${plusTwo}`,
    ],
    "java.math.BigDecimal": ["BigInteger intVal; int scale precision; String stringCache; long intCompact"],
    "java.lang.Enum": [`String name; int ordinal${jdk < 21 ? "" : " hash"}`],
    "java.math.RoundingMode": ["int oldMode", "java.lang.Enum"],
    "java.math.MathContext": ["int precision; RoundingMode roundingMode"],
    "java.sql.Date": ["", "java.util.Date"],
    "java.sql.Timestamp": ["int nanos", "java.util.Date"],
    "java.time.Instant": ["long seconds; int nanos"],
    "java.time.LocalDate": ["int year; short month day"],
    "java.time.LocalTime": ["byte hour minute second; int nano"],
    "java.time.LocalDateTime": ["LocalDate date; LocalTime time"],
    "java.util.Date": ["long fastTime; BaseCalendar$Date cdate"],
    "java.util.UUID": ["long mostSigBits leastSigBits"],
    "java.util.AbstractList": ["int modCount"],
    "java.util.ArrayList": ["Object[] elementData; int size", "java.util.AbstractList"],
    "java.util.LinkedList": ["int size; LinkedList$Node first last", "java.util.AbstractList"],
    "java.util.LinkedList$Node": ["Object item; LinkedList$Node next prev"],
    "java.util.HashSet": ["HashMap map"],
    "java.util.AbstractMap": ["Set keySet; Collection values"],
    "java.util.HashMap": [
      "HashMap$Node[] table; Set entrySet; int size modCount threshold; float loadFactor",
      "java.util.AbstractMap",
    ],
    "java.util.HashMap$Node": ["int hash; Object key value; HashMap$Node next"],
    "java.util.LinkedHashMap": [
      `LinkedHashMap$Entry head tail; boolean accessOrder${jdk < 21 ? "" : "; int putMode"}`,
      "java.util.HashMap",
    ],
    "java.util.LinkedHashMap$Entry": ["LinkedHashMap$Entry before after", "java.util.HashMap$Node"],
    "java.util.TreeMap": [
      "Comparator comparator; TreeMap$Entry root; int size modCount; TreeMap$EntrySet entrySet; " +
        "TreeMap$KeySet navigableKeySet; NavigableMap descendingMap",
      "java.util.AbstractMap",
    ],
    "java.util.TreeMap$Entry": ["Object key value; TreeMap$Entry left right parent; boolean color"],
    ...getScalaDeclarations(),
  };
}

function parseFields(text: string): DeclaredField[] {
  return text.split("; ").flatMap((group) => {
    const [type, ...names] = group.split(" ");
    return names.map((name): DeclaredField => ({ name, type, storage: isPrimitiveType(type) ? type : "ref" }));
  });
}

export function createClassLookup(vm: Vm): ClassLookup {
  const declarations = getClassDeclarations(vm.jdk);
  const classes = new Map<string, JavaClass>();
  const getClass: ClassLookup = (name) =>
    classes.getOrInsertComputed(name, () => {
      const [fields, superclass] = declarations[name];
      return layOutClass(vm, name, parseFields(fields), superclass === undefined ? undefined : getClass(superclass));
    });
  return getClass;
}
