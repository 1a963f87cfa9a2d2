import { estimate, estimateAsync, explain } from "heapweight";
import { measure } from "heapweight/heap";
import { LRUCache } from "lru-cache";
import { describe, expect, test } from "vitest";
import { listBranches } from "../dumps/support.js";
import { Box, createArray, createParsedString, createPayload, MB } from "../support/values.js";

const createClosure = (content) => () => content;
/** The one frame of the error has `receiver` as its `this`. */
function createErrorIn(receiver) {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 1;
  const error = Reflect.apply(new Function('"use strict"; return new Error()'), receiver, []);
  Error.stackTraceLimit = stackTraceLimit;
  return error;
}
const estimateMegabytes = (value) => estimate(value) / MB;

describe("a megabyte is found", () => {
  test.each([
    ["in a private field", () => new Box(createPayload())],
    ["in an inherited private field", () => new (class extends Box {})(createPayload())],
    ["in a private string", () => new Box(createParsedString("x".repeat(MB)))],
    ["in a private BigInt", () => new Box([1n << BigInt(8 * MB)])],
    ["in nested private fields", () => new Box(new Box(new Box(createPayload())))],
    ["in a closure", () => createClosure(createPayload())],
    ["in an outer scope", () => ((outer) => (inner) => () => [outer, inner])(createPayload())(1)],
    ...["module", "exports", "require"].map((name) => [
      `in a closure beside a variable named ${name}`,
      () =>
        new Function(`return (outer) => (${name}, data) => () => [outer, ${name}, data]`)()(1)(
          { id: 1 },
          createPayload(),
        ),
    ]),
    ["behind a getter", () => Object.defineProperty({}, "value", { get: createClosure(createPayload()) })],
    ["in a bound argument", () => Math.max.bind(null, createPayload())],
    ["in a bound this", () => Math.max.bind(createPayload())],
    ["in a proxy's target", () => new Proxy({ data: createPayload() }, {})],
    ["in a proxy's handler", () => new Proxy({}, { data: createPayload() })],
    ["in a promise", () => Promise.resolve(createPayload())],
    ["in a Map's iterator", () => new Map([[1, createPayload()]]).values()],
    ["in an array's iterator", () => [createPayload()].values()],
    ["in an iterator helper", () => [createPayload()].values().map(String).take(1)],
    ["in a DisposableStack", (stack = new DisposableStack()) => stack.adopt(createPayload(), String) && stack],
    [
      "in a reaction to a pending promise",
      (promise = new Promise(String)) => promise.then(createClosure(createPayload())) && promise,
    ],
    ["in the parent of a slice", () => createParsedString("x".repeat(MB)).slice(0, 20)],
    ["in an external string", () => Buffer.alloc(1.04 * MB, "x").toString("latin1")],
    ["in mapped arguments", () => new Function("data", "return arguments")(createPayload())],
    ["in a WebAssembly memory", () => new WebAssembly.Memory({ initial: 15 })],
    [
      "once in a WebAssembly memory and its buffer",
      (memory = new WebAssembly.Memory({ initial: 15 })) => [memory, memory.buffer],
    ],
    [
      "once in a SharedArrayBuffer and its clone",
      (shared = new SharedArrayBuffer(MB)) => [shared, structuredClone(shared)],
    ],
    [
      "in a SharedArrayBuffer that grew",
      (shared = new SharedArrayBuffer(8, { maxByteLength: 2 * MB })) => shared.grow(MB) ?? shared,
    ],
    [
      "in what a FinalizationRegistry holds",
      (registry = new FinalizationRegistry(String)) => registry.register(globalThis, createPayload()) ?? registry,
    ],
    ["in the frames of an error", () => createErrorIn(createPayload())],
    ["in an lru-cache", () => new LRUCache({ max: 10 }).set("key", createPayload())],
    ["in Headers", () => new Headers({ cookie: createParsedString("x".repeat(MB)) })],
    ["in a URL", () => new URL(`https://example.org/${"x".repeat(MB)}`)],
    [
      "in a suspended generator",
      () => {
        const generator = (function* () {
          const data = createPayload();
          yield 1;
          yield data;
        })();
        generator.next();
        return generator;
      },
    ],
  ])("%s", (_name, build) => {
    expect(estimateMegabytes(build())).toBeCloseTo(1, 1);
  });
});

test("a scope that many closures share counts once", () => {
  const closures = ((text) => createArray(300, (id) => () => text[id]))(createParsedString("x".repeat(MB)));
  expect(estimateMegabytes(closures)).toBeCloseTo(1, 1);
});

test("a WeakMap entry counts when the value holds its key, also through another entry", () => {
  const [retained, chained, foreign] = [{}, {}, {}];
  const notes = new WeakMap([
    [chained, createPayload()],
    [retained, chained],
    [foreign, createPayload(5 * MB)],
  ]);
  expect(estimateMegabytes({ notes, retained })).toBeCloseTo(1, 1);
  expect(
    estimateMegabytes({ notes, rows: createArray(5000, (id) => (id === 4000 ? retained : null) ?? { id }) }),
  ).toBeCloseTo(1.2, 1);
  expect(estimateMegabytes({ notes })).toBeCloseTo(0, 1);
});

test("the Report names private fields and closure variables", () => {
  const text = JSON.stringify(explain({ box: new Box(createPayload()), read: createClosure(createPayload()) }).tree);
  expect(text).toContain("box.#content");
  expect(text).toContain("read.(closure).content");
});

test("objects that only inherit from a class do not hide its private fields", () => {
  const inheritors = createArray(50, () => Object.create(Box.prototype));
  expect(estimateMegabytes([inheritors, new Box(createPayload())])).toBeCloseTo(1, 1);
  expect(estimateMegabytes(new Box(createPayload()))).toBeCloseTo(1, 1);
});

test("one outlier among 5,000 counts once", () => {
  const boxes = createArray(5000, (id) => new Box(createPayload(id === 3000 ? 40 * MB : 0)));
  expect(explain(boxes)).toMatchObject({ sampled: false, unseen: [] });
  expect(estimateMegabytes(boxes)).toBeCloseTo(41, 0);
});

test.each([
  ["Responses", () => new Response("some text")],
  ["ReadableStreams", () => new ReadableStream()],
])("estimate, explain and estimateAsync agree on %s", async (_name, createValue) => {
  const value = createArray(300, createValue);
  // A stream starts in a later turn, which changes it.
  await new Promise(setImmediate);
  const { bytes, low, high } = explain(value);
  expect([estimate(value), await estimateAsync(value)]).toEqual([bytes, bytes]);
  expect([low <= bytes, bytes <= high]).toEqual([true, true]);
});

test("one string in many private fields counts once", () => {
  const text = createParsedString("x".repeat(32));
  expect(estimate(createArray(200, () => new Box(text))) - estimate(createArray(200, () => new Box(null)))).toBe(
    estimate(text),
  );
});

test("a chain of private fields, or of WeakMap entries, is followed to its end", () => {
  expect(estimateMegabytes(createArray(100_000, Number).reduce((next) => new Box(next), createPayload()))).toBeCloseTo(
    4.2,
    1,
  );
  const keys = createArray(20_000, () => ({}));
  const notes = new WeakMap(keys.map((key, index) => [key, keys[index + 1] ?? createPayload()]));
  expect(estimate([notes, keys[0]]) - estimate([notes, null])).toBe(
    20_000 * estimate(keys[0]) + estimate(createPayload()),
  );
});

test("a function has the name and the position that a snapshot gives it", async () => {
  const value = {
    listeners: [createClosure(createPayload()), Object.assign(function onConfig() {}, { data: createPayload() })],
  };
  const listFunctions = ({ tree }) =>
    listBranches(tree)
      .filter(({ type, kind }) => type === "Function" && kind === "path")
      .map(({ path, detail }) => [path, detail])
      .sort();
  const functions = listFunctions(explain(value));
  expect(functions).toContainEqual(["listeners[*]", expect.stringMatching(/^onConfig \(state\.test\.js:\d+:\d+\)$/)]);
  expect(functions).toEqual(listFunctions(await measure(value)));
});

test.each([
  ["an Intl formatter", () => new Intl.DateTimeFormat("en")],
  ["a Temporal value", () => Temporal.Now.instant()],
])("%s has native state, so the range has no upper bound", (_name, build) => {
  expect(explain([build()])).toMatchObject({ high: Number.POSITIVE_INFINITY, unseen: [{ what: "native state" }] });
});

test("an object of an unknown type is named", () => {
  const emptyModule = new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0));
  const { unseen } = explain(new WebAssembly.Instance(emptyModule));
  expect(unseen.map(({ what }) => what)).toContain("engine objects of unknown types");
});
