// One factory for each layout rule. The garbage collector measures thousands of its values, in Node and in Chromium.
import { createArray, createParsedString } from "../support/values.js";

const formatJsonObject = (count, getKey) =>
  JSON.stringify(Object.fromEntries(createArray(count, (index) => [getKey(index), 1])));
const createJsonFactory = (text) => () => JSON.parse(text);
const fillCollection = (collection, count, add) => {
  for (let index = 0; index < count; index++) add(collection, index);
  return collection;
};
const createMapFactory = (count) => () => fillCollection(new Map(), count, (target, index) => target.set(index, index));
const createSetFactory = (count) => () => fillCollection(new Set(), count, (target, index) => target.add(index));
const NAMES = createArray(30, (index) => `name${index}`);
const createNullPrototypeFactory = (count) => () =>
  fillCollection(Object.create(null), count, (target, index) => Reflect.set(target, NAMES[index], 1));
const KEY = Symbol("key");
const BUFFER = new ArrayBuffer(64);

class Point {
  constructor() {
    this.x = 1;
    this.y = 2;
  }
}
class Point3 extends Point {
  z = 3;
}
const SHARED_GETTER = { get: () => 1 };
class Empty {}
class Uneven {}
class Tagged extends Map {
  tag = 1;
}
class Row extends Array {}

export const visibleRules = {
  "small integer": (index) => ({ a: index }),
  "integer past 31 bits": (index) => [2 ** 30 + index, null],
  "integer past 32 bits": (index) => [2 ** 32 + index, null],
  "boxed double": (index) => ({ b: index + 0.5 }),
  "integer in a field of doubles": (index) => JSON.parse(`{"mixed":${index % 2 ? index : index + 0.5}}`),
  "one-byte string": (index) => createParsedString(`a line of Latin-1 café ${index}`),
  "two-byte string": (index) => createParsedString(`a line with a curly ’ quote ${index}`),
  "distinct short strings": (index) => createParsedString(`id${index}`),
  "equal short parsed strings": createJsonFactory('{"status":"open-1","flag":"y","note":""}'),
  "equal strings of 9 characters": createJsonFactory('{"code":"123456789"}'),
  "equal strings of 10 characters": createJsonFactory('{"day":"2020-02-20"}'),
  "equal long parsed strings": createJsonFactory('{"status":"waiting for review"}'),
  "BigInt of one digit": (index) => BigInt(index + 1),
  "BigInt of three digits": (index) => BigInt(index + 1) << 130n,
  symbol: () => Symbol(),
  "empty object": createJsonFactory("{}"),
  "object of 8 fields": createJsonFactory(formatJsonObject(8, (index) => `f${index}`)),
  "object of 127 fields": createJsonFactory(formatJsonObject(127, (index) => `f${index}`)),
  "dictionary of 128 keys": createJsonFactory(formatJsonObject(128, (index) => `f${index}`)),
  "dictionary of 172 keys": createJsonFactory(formatJsonObject(172, (index) => `f${index}`)),
  "table of 3000 keys": (table) => JSON.parse(formatJsonObject(3000, (index) => `key-of-${table}-${index}`)),
  "dense integer keys": createJsonFactory(formatJsonObject(20, (index) => index)),
  "sparse integer keys": createJsonFactory(formatJsonObject(5, (index) => 1000 * (index + 1))),
  "table of integer keys": createJsonFactory(formatJsonObject(3000, (index) => index)),
  "integer and named keys": createJsonFactory('{"0":1,"1":1,"name":1}'),
  "non-enumerable property": () => Object.defineProperty({ a: 1, hidden: 2 }, "hidden", { enumerable: false }),
  "symbol key": () => Object.assign({}, { a: 1, b: 1, c: 1, [KEY]: 1 }),
  "null prototype, empty": createNullPrototypeFactory(0),
  "null prototype, 4 keys": createNullPrototypeFactory(4),
  "null prototype, 22 keys": createNullPrototypeFactory(22),
  "irregular records": (index) =>
    JSON.parse(`{"a${index % 60}":1,"b${Math.floor(index / 60) % 60}":1,"c${Math.floor(index / 3600)}":1}`),
  "class instance": () => new Point(),
  "subclass instance": () => new Point3(),
  "shared getter": () => Object.defineProperty(JSON.parse('{"a":1}'), "b", SHARED_GETTER),
  "instance without fields": () => new Empty(),
  "instances of uneven size": (index) => Object.assign(new Uneven(), index % 2 ? { a: 1, b: 1 } : { a: 1 }),
  "empty array": createJsonFactory("[]"),
  "integer array": createJsonFactory("[1,2,3,4,5]"),
  "double array": createJsonFactory("[1.5,2,3.5,4.5]"),
  "long double array": createJsonFactory(JSON.stringify(createArray(500, (index) => index + 0.5))),
  "doubles among other things": createJsonFactory("[1.5,2.5,null]"),
  "doubles, then something else": createJsonFactory(
    JSON.stringify([...createArray(500, (index) => index + 0.5), null]),
  ),
  "frozen double array": () => Object.freeze(JSON.parse("[1.5,2.5,3.5]")),
  "holey array": () => new Array(100),
  "huge holey array": () => Object.assign(new Array(1_500_000), { 7: 1 }),
  "sparse array": () => Object.assign([], { 5000000: 1 }),
  "array with a named property": () => Object.assign(JSON.parse("[1,2]"), { extra: 1 }),
  "array subclass": () => new Row(1, 2, 3),
  "empty Map": createMapFactory(0),
  "Map of 5": createMapFactory(5),
  "Map of 1025": createMapFactory(1025),
  "Map subclass": () => new Tagged(),
  "empty Set": createSetFactory(0),
  "Set of 100": createSetFactory(100),
  Date: (index) => new Date(1.7e12 + index),
  RegExp: () => /ab+c/g,
  "boxed number": () => Object(1),
  "boxed string": (index) => Object(createParsedString(`a string in a box ${index}`)),
  "typed array view": () => new Float64Array(BUFFER),
  DataView: () => new DataView(BUFFER),
  ArrayBuffer: () => new ArrayBuffer(200),
  "typed array": () => new Int32Array(100),
  WeakRef: () => new WeakRef(BUFFER),
  "arrow function": () => () => 1,
  "function with a property": () => Object.assign(() => 1, { calls: 0 }),
};

class Secret {
  #items = createArray(10, (index) => index + 0.5);
  get first() {
    return this.#items[0];
  }
}
class DeeperSecret extends Secret {
  #name = createParsedString("a private name of some length");
  open = 1;
  get name() {
    return this.#name;
  }
}
class Guarded {
  #count = 1;
  #check() {
    return this.#count;
  }
  get count() {
    return this.#check();
  }
}
const HANDLER = {};
const sum = (a, b) => a + b;
function createCounter() {
  let count = 0;
  return () => count++;
}
function createStore() {
  const state = createArray(20, (index) => index);
  return { get: (index) => state[index], size: () => state.length };
}
function* iterateItems(items) {
  yield items[0];
  yield items[1];
}

export const hiddenRules = {
  "private field": () => new Secret(),
  "private method": () => new Guarded(),
  "inherited private fields": () => new DeeperSecret(),
  "getter of its own": (index) => ({
    a: 1,
    get b() {
      return index;
    },
  }),
  "closure over a number": createCounter,
  "closures that share a scope": createStore,
  "bound function": () => sum.bind(null, JSON.parse("[1,2,3]"), 4),
  proxy: () => new Proxy(JSON.parse('{"a":1,"b":2}'), HANDLER),
  "settled promise": () => Promise.resolve(JSON.parse("[1,2,3]")),
  "suspended generator": () => {
    const generator = iterateItems(createArray(300, (index) => index));
    generator.next();
    return generator;
  },
};

/** Returns the number of values from `createValue` that take about `bytes` in total. */
export function countCopies(createValue, estimate, bytes = 3e6) {
  const refineCopyCount = (copies) =>
    Math.ceil(Math.min(bytes / 50, (bytes * copies) / estimate(createArray(copies, createValue))));
  return refineCopyCount(Math.min(100, refineCopyCount(2)));
}
