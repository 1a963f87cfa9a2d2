// Converts each value specification of the reference table to a JavaScript value and to a Java expression.
import { readFileSync } from "node:fs";
import { parseJson, typed } from "heapweight/jvm";

export const reference = JSON.parse(readFileSync(new URL("../fixtures/reference.json", import.meta.url), "utf8"));

const BOXES = ["Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double"];
const LISTS = ["Object[]", "ArrayList", "LinkedList", "HashSet"];
const MAPS = ["HashMap", "LinkedHashMap", "TreeMap", "scala.mutable.HashMap"];
const TYPED_ARRAYS = {
  "byte[]": Int8Array,
  "char[]": Uint16Array,
  "short[]": Int16Array,
  "int[]": Int32Array,
  "long[]": BigInt64Array,
  "float[]": Float32Array,
  "double[]": Float64Array,
};

/** The table's classes, each bound to a JavaScript class. `Bare` stands for `new Object()`. */
export const referenceClasses = [...reference.classes, { name: "Bare", fields: {} }].map((description) => ({
  ...description,
  bind: class {},
}));

const parseSequenceSpec = (number) => (typeof number === "number" ? { base: number, step: 0 } : number);

export function buildValue(spec, i = 0, pool = new Map()) {
  if (spec === null) return null;
  const { t, v } = spec;
  const convertChild = (child, index = i) => buildValue(child, index, pool);
  const generateItems = (createItem) => Array.from({ length: spec.length ?? 0 }, (_, index) => createItem(index));
  const evaluateNumber = (number) => {
    const { base = 0, step = 1, mod = Number.POSITIVE_INFINITY } = parseSequenceSpec(number);
    return base + step * (i % mod);
  };
  if (t === "Integer") return evaluateNumber(v);
  if (BOXES.includes(t)) return typed(t, t === "Boolean" ? evaluateNumber(v) !== 0 : evaluateNumber(v));
  if (t in TYPED_ARRAYS) return new TYPED_ARRAYS[t](evaluateNumber(spec.length));
  if (LISTS.includes(t)) {
    const items =
      spec.items?.map((item) => convertChild(item, 0)) ?? generateItems((index) => convertChild(spec.each, index));
    return t === "HashSet" ? new Set(items) : typed(t, items);
  }
  if (MAPS.includes(t)) {
    const listed = spec.entries?.map((pair) => pair.map((child) => convertChild(child, 0)));
    const map = new Map(
      listed ?? generateItems((index) => [convertChild(spec.key, index), convertChild(spec.value, index)]),
    );
    return t === "HashMap" ? map : typed(t, map);
  }
  switch (t) {
    case "boolean[]":
      return typed(t, new Array(spec.length).fill(false));
    case "String":
      return v.replace("#i", i).repeat(spec.repeat ?? 1);
    case "BigInteger":
      return BigInt(v);
    case "Date":
      return new Date(v);
    case "Class":
      return class HashMap {};
    case "json":
      return parseJson(spec.text);
    case "every":
      return convertChild(i % spec.n === (spec.at ?? 0) ? spec.then : spec.else);
    case "shared": {
      const id = `${spec.id}/${i % (spec.pool ?? 1)}`;
      if (!pool.has(id)) pool.set(id, convertChild(spec.value));
      return pool.get(id);
    }
    case "instance": {
      const { bind } = referenceClasses.find(({ name }) => name === (spec.class === "Object" ? "Bare" : spec.class));
      const fields = Object.entries(spec.fields ?? {}).map(([name, field]) => [name, convertChild(field)]);
      return Object.assign(new bind(), Object.fromEntries(fields));
    }
    default:
      return typed(t, v);
  }
}

export const formatJacksonCall = (text, type = "Object") =>
  `new com.fasterxml.jackson.databind.ObjectMapper().readValue(${JSON.stringify(text)}, ${type}.class)`;

export function formatJavaMap(type, pairs) {
  const className = type.replace("scala.", "scala.collection.");
  return `put(new ${className}<Object, Object>(), ${className}::put, ${pairs})`;
}

/** `i` is a Java expression. Nested lambdas may not reuse a parameter name, so each level prefixes another "i". */
export function formatJavaValue(spec, i = "0") {
  if (spec === null) return "(Object) null";
  const { t, v } = spec;
  const convertChild = (child) => formatJavaValue(child, i);
  const generateItems = (createItem) => `generate(${spec.length}, i${i} -> ${createItem(`i${i}`)})`;
  const evaluateNumber = (number) => {
    const { base = 0, step = 1, mod = 2 ** 31 - 1 } = parseSequenceSpec(number);
    return `(${base} + ${step} * (${i} % ${mod}))`;
  };
  if (t === "Boolean") return `Boolean.valueOf(${evaluateNumber(v)} != 0)`;
  if (BOXES.includes(t)) {
    return `${t}.valueOf((${{ Character: "char", Integer: "int" }[t] ?? t.toLowerCase()}) ${evaluateNumber(v)})`;
  }
  if (LISTS.includes(t)) {
    const items = spec.items
      ? `of(${spec.items.map(convertChild)})`
      : generateItems((index) => formatJavaValue(spec.each, index));
    return t === "Object[]" ? items : `add(new ${t}<>(), ${items})`;
  }
  if (MAPS.includes(t)) {
    const listed = spec.entries && `new Object[] {${spec.entries.map((pair) => `of(${pair.map(convertChild)})`)}}`;
    return formatJavaMap(
      t,
      listed ??
        generateItems((index) => `of(${formatJavaValue(spec.key, index)}, ${formatJavaValue(spec.value, index)})`),
    );
  }
  if (t.endsWith("[]")) return `new ${t.slice(0, -2)}[${evaluateNumber(spec.length)}]`;
  switch (t) {
    case "String":
      return `copyString(repeat("${v}".replace("#i", "" + ${i}), ${spec.repeat ?? 1}))`;
    case "Date":
      return `new Date(${v}L)`;
    case "Class":
      return `${v}.class`;
    case "json":
      return formatJacksonCall(spec.text);
    case "every":
      return `(${i} % ${spec.n} == ${spec.at ?? 0} ? ${convertChild(spec.then)} : ${convertChild(spec.else)})`;
    case "shared":
      return `getOrCreate("${spec.id}/" + ${i} % ${spec.pool ?? 1}, () -> ${convertChild(spec.value)})`;
    case "instance": {
      const fields = Object.entries(spec.fields ?? {}).map(([name, field]) => `, "${name}", ${convertChild(field)}`);
      return `setFields(new ${spec.class}()${fields.join("")})`;
    }
    default:
      return t.startsWith("Big") ? `new ${t}("${v}")` : `${t}.parse("${v}")`;
  }
}
