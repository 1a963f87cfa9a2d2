// Random graphs of every kind of object that a value can reach. All text has a digit, so none of it is a shared word.
import { copyString, createArray, createRandom } from "../support/values.js";

class Box {
  #content;
  constructor(content) {
    this.#content = content;
  }
  #check() {
    return this.#content;
  }
  get content() {
    return this.#check();
  }
}
class Registry extends Map {
  label = null;
}
// After seven instances V8 has settled their size.
createArray(10, () => [new Box(), new Registry()]);

const HANDLER = {};

function closeOver(content) {
  return function readContent() {
    return content;
  };
}
function createCounter(content) {
  let total = 0.5;
  return () => [content, total++];
}
function* iterate(content) {
  yield 1;
  yield content;
}
async function suspend(promise, content) {
  await promise;
  return content;
}
function start(generator) {
  generator.next();
  return generator;
}
function withReaction(promise, content) {
  promise.then(closeOver(content));
  return promise;
}
function toDictionary(record) {
  delete record.first1;
  return record;
}

/** Each takes a function that picks an earlier node, and a unique number. */
export const factories = {
  record: (pick, id) => ({ left1: pick(), right1: pick(), number1: id + 0.5 }),
  grownRecord: (pick) => Object.assign({}, { a1: pick(), b1: 1, c1: 1, d1: 1, e1: pick(), f1: pick() }),
  dictionary: (pick, id) => toDictionary({ first1: 1, second1: pick(), [`key${id}`]: pick() }),
  integerKeys: (pick) => ({ 3: pick(), 4000000: pick() }),
  array: (pick, id) => createArray(id % 40, pick),
  longArray: (pick) => createArray(1500, pick),
  doubles: (_pick, id) => createArray(id % 30, (index) => index + 0.5),
  sparseArray: (pick) => Object.assign([], { 5000000: pick() }),
  map: (pick, id) => new Map(createArray(id % 9, () => [pick(), pick()])),
  mapSubclass: (pick) => Object.assign(new Registry(), { label: pick() }),
  set: (pick, id) => new Set(createArray(id % 9, pick)),
  weakMap: (pick) => new WeakMap(createArray(3, () => [Object(pick()), pick()])),
  weakSet: (pick) => new WeakSet([Object(pick())]),
  weakRef: (pick) => new WeakRef(Object(pick())),
  privateField: (pick) => new Box(pick()),
  closure: (pick) => closeOver(pick()),
  mutableClosure: (pick) => createCounter(pick()),
  boundFunction: (pick) => closeOver(pick()).bind(pick(), pick()),
  proxy: (pick) => new Proxy([pick()], HANDLER),
  settledPromise: (pick) => Promise.resolve([pick()]),
  pendingPromise: (pick) => withReaction(new Promise(() => {}), pick()),
  resolvers: () => Promise.withResolvers(),
  asyncFunction: (pick, _id, promise = new Promise(() => {})) => [promise, suspend(promise, pick())],
  generator: (pick) => start(iterate(pick())),
  mapIterator: (pick) => new Map([[1, pick()]]).entries(),
  iteratorHelper: (pick) => [pick()].values().map(closeOver(pick())).take(3),
  disposableStack(pick) {
    const stack = new DisposableStack();
    stack.defer(closeOver(pick()));
    return stack;
  },
  error: (pick, id) => new RangeError(`error ${id}`, { cause: pick() }),
  date: (_pick, id) => new Date(17e11 + id),
  regExp: (_pick, id) => new RegExp(`a+${id}`),
  regExpThatMatchesEmpty: (_pick, id) => new RegExp(`(?:a${id})*`),
  boxed: (_pick, id) => Object(copyString(`boxed string ${id}`)),
  symbol: (_pick, id) => Symbol(copyString(`symbol ${id}`)),
  bigInt: (_pick, id) => BigInt(id + 1) << BigInt(id % 300),
  string: (_pick, id) => copyString(`text ${id}`.repeat(1 + (id % 5))),
  twoByteString: (_pick, id) => copyString(`’${id}`.repeat(1 + (id % 5))),
  concatenation: (_pick, id) => copyString(`the left half ${id}`) + copyString(`the right half ${id}`),
  slice: (_pick, id) => copyString(`${id}`.padEnd(500, "1")).slice(3, 40),
  externalString: (_pick, id) => Buffer.alloc(1_100_000 + id, "1").toString("latin1"),
  smallTypedArray: (_pick, id) => new Uint8Array(id % 64),
  typedArray: (_pick, id) => new Float64Array(100 + id),
  dataView: (_pick, id) => new DataView(new ArrayBuffer(101 + id)),
  sharedBuffer: (_pick, id) => new SharedArrayBuffer(101 + id),
};

/** An array of some nodes, which refer to earlier ones and in turn to the array. */
export function createGraph(seed, kinds = Object.keys(factories)) {
  const random = createRandom(seed);
  const root = [];
  const nodes = [root, Array.of(null)];
  const pick = () => nodes[Math.floor(random() * nodes.length)];
  for (let index = 0; index < 12; index++) {
    const kind = kinds[Math.floor(random() * kinds.length)];
    nodes.push(factories[kind](pick, seed * 12 + index));
  }
  root.push(nodes.at(-1), pick(), pick(), pick());
  return root;
}
