// Prints what measure() does in cases that need an otherwise idle process.
import * as os from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";
import { inspect } from "node:util";
import { measure } from "heapweight/heap";
import { createArray, createParsedString, createPayload, MB } from "../../support/values.js";

const getRetainedBytes = async (measurement) => (await measurement).retainedBytes;
const moduleState = createPayload();
export const roots = { boxes: [{}, {}, { bytes: createPayload() }] };
let trapCallCount = 0;

class Service {
  static registry = createPayload();
  state() {
    return moduleState;
  }
}
function Legacy() {}
Legacy.prototype.table = createPayload();

async function awaitProperties(promises) {
  const settled = await Promise.all(Object.values(promises));
  return Object.fromEntries(Object.keys(promises).map((name, index) => [name, settled[index]]));
}

function measurePrimitives() {
  const values = {
    integer: 7,
    null: null,
    undefined,
    true: true,
    double: Math.random(),
    string: createParsedString("a".repeat(1000)),
    wide: createParsedString("世".repeat(1000)),
    bigint: 2n ** 100n,
  };
  return awaitProperties(
    Object.fromEntries(
      Object.entries(values).map(([name, value]) => [name, measure(value).then(({ bytes }) => bytes)]),
    ),
  );
}

function measureNested() {
  const whole = { part: { bytes: createPayload() } };
  return Promise.all([measure(whole), measure(whole.part)]);
}

function createMatchedString() {
  const text = createParsedString("word ".repeat(300_000));
  /word/.test(text);
  return { text };
}

/** Starts the concurrent optimization of a long function whose closure refers to the value's rows. */
function createValueInCompilation() {
  const rows = Array.from({ length: 500 }, (_, id) => ({ id, bytes: createPayload(2500) }));
  const body = "if (x > sum) sum += rows[x].id * 1.5;".repeat(1200);
  const hot = new Function("rows", `return (x) => { let sum = 0; ${body} return sum; }`)(rows);
  const optimizeSource = `%PrepareFunctionForOptimization(f); f(1); f(2); %OptimizeFunctionOnNextCall(f, "concurrent"); f(3);`;
  new Function("f", optimizeSource)(hot);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
  return { rows };
}

function createTrappedValue() {
  const trap = () => void trapCallCount++;
  const proxy = new Proxy({}, new Proxy({}, { get: trap }));
  return Object.defineProperties({ proxy }, { getter: { get: trap }, [Symbol.toStringTag]: { get: trap } });
}

function measureWithWeakRef() {
  const value = createTrappedValue();
  return [new WeakRef(value), measure(value)];
}

class Order {
  #notes = new Float64Array(30);
  constructor(id) {
    this.sku = `SECRET-${id}-`.repeat(20);
    this.read = () => id + this.#notes.length;
  }
}

function createShop() {
  const pool = createArray(200, () => new Array(50).fill(0));
  return {
    orders: createArray(200, (id) => new Order(id)),
    tenants: new Map(createArray(40, (id) => [`tenant ${id}`, new Uint8Array(id === 7 ? MB : 5000)])),
    tags: new Set(createArray(400, (id) => ({ id }))),
    pool,
    history: [pool.slice()],
    pattern: /SECRET/,
  };
}

function measureWithFewFreePages(platform) {
  const original = { platform: process.platform, availableMemory: process.availableMemory };
  process.availableMemory = () => 1000;
  Object.defineProperty(process, "platform", { value: platform });
  const measurement = measure([]);
  process.availableMemory = original.availableMemory;
  Object.defineProperty(process, "platform", { value: original.platform });
  return measurement.then(
    () => "measured",
    ({ name }) => name,
  );
}

const memoryError = await measure(createPayload(), { availableBytes: MB }).catch(String);
const [reference, report] = measureWithWeakRef();
const results = await awaitProperties({
  report,
  shop: measure(createShop()).then((shop) => ({ ...shop, inspected: inspect(shop) })),
  wasm: measure({ memory: new WebAssembly.Memory({ initial: 1600 }) }),
  fewFreePages: Promise.all(["linux", "darwin"].map(measureWithFewFreePages)),
  primitives: measurePrimitives(),
  nested: measureNested(),
  referenced: measure(roots.boxes[2]),
  program: measure({
    service: new Service(),
    Service,
    Legacy,
    console,
    error: new Error("its stack refers to the module loader"),
    os,
    process,
    globalThis,
    Math,
    parse: JSON.parse,
    read: () => moduleState,
  }),
  external: measure({ text: Buffer.alloc(2e6).toString("latin1") }),
  response: getRetainedBytes(measure(new Response(createPayload()))),
  afterMemoryError: getRetainedBytes(measure(createPayload())),
  late: nextTurn()
    .then(nextTurn)
    .then(() => getRetainedBytes(measure(createPayload(2 * MB)))),
  compiling: getRetainedBytes(measure(createValueInCompilation())),
  matched: getRetainedBytes(measure(createMatchedString())),
});
await nextTurn();
globalThis.gc();
console.log(
  JSON.stringify({
    ...results,
    memoryError,
    trapCallCount,
    isCollected: reference.deref() === undefined,
  }),
);
