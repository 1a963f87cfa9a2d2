import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { runInNewContext } from "node:vm";
import { broadcastSize, classInfo, estimate, explain } from "heapweight";
import { describe, expect, test } from "vitest";
import { projectRoot, runInChild, runScript } from "../support/child.js";
import { Box, createArray, createPayload, MB } from "../support/values.js";

const createTrappingProxy = (trap) => new Proxy({}, new Proxy({}, { get: trap }));
const withGetter = (object, key, get) => Object.defineProperty(object, key, { get, configurable: true });

const addToBox = (value) => Object.assign(new Box(1), { value });

describe("no user code runs", () => {
  const cases = {
    "a bound getter beside a private field": (trap) => withGetter(new Box(1), "total", trap.bind(null)),
    "a proxied getter beside a private field": (trap) => withGetter(new Box(1), "total", new Proxy(trap, {})),
    "a bound getter on a closure": (trap) => withGetter(() => trap, "total", trap.bind(null)),
    "a bound getter on a promise": (trap) => withGetter(Promise.resolve(), Symbol("total"), trap.bind(null)),
    "a bound getter named stack": (trap) => withGetter(new Box(1), "stack", trap.bind(null)),
    "a splice getter": (trap) => addToBox(Object.create(withGetter({}, "splice", trap))),
    "a length getter": (trap) => addToBox(withGetter({ splice() {} }, "length", trap)),
    "a length getter on arguments": (trap) => addToBox(withGetter(new Function("return arguments")(), "length", trap)),
    "a length getter on the class": (trap) =>
      new (class extends Box {
        splice() {}
        get length() {
          return trap();
        }
      })(),
    "an Error's stack getter": (trap) => addToBox(withGetter(new Error(), "stack", trap)),
    "an Error's message that is an object": (trap) =>
      addToBox(Object.assign(new Error(), { message: { toString: trap } })),
    "a proxy above a private field": (trap) => Object.setPrototypeOf(() => 1, Object.create(createTrappingProxy(trap))),
    "a getter on the first index of a long array": (trap) => withGetter(createArray(5000, Number), 0, trap),
    "a constructor getter on a long array": (trap) => withGetter(createArray(5000, Number), "constructor", trap),
    "a tag getter on a long array": (trap) => withGetter(createArray(5000, Number), Symbol.toStringTag, trap),
    "a tag getter on a WeakSet's class": (trap) =>
      new (class extends WeakSet {
        get [Symbol.toStringTag]() {
          return trap();
        }
      })(),
    "a static getter, and one in static data": (trap) =>
      new (Object.defineProperty(Object.assign(class {}, { data: { inner: createTrappingProxy(trap) } }), "lazy", {
        get: trap,
        enumerable: true,
      }))(),
    "a getter": (trap) => withGetter({}, "value", trap),
    "a getter among plain objects of the same shape": (trap) =>
      createArray(5000, (id) => (id === 4321 ? withGetter({}, "id", trap) : { id })),
    "a getter on an index": (trap) => withGetter(createArray(500, Number), 400, trap),
    "a getter in a table": (trap) =>
      withGetter(Object.fromEntries(createArray(2000, (id) => [`k${id}`, id])), "k9", trap),
    "a getter on an index key's field": (trap) =>
      new Map([
        ["the first long key", { id: "the first long key" }],
        ["the second long key", withGetter({}, "id", trap)],
      ]),
    "an inherited getter behind a hole": (trap) => Object.setPrototypeOf(new Array(3), withGetter([], 1, trap)),
    "a getter for the string tag": (trap) => withGetter({}, Symbol.toStringTag, trap),
    "a static name getter": (trap) => new (withGetter(class {}, "name", trap))(),
    "a constructor getter": (trap) => Object.create(withGetter({}, "constructor", trap)),
    "overrides on a Map": (trap) =>
      Object.assign(withGetter(new Map([[1, {}]]), "size", trap), { entries: trap, [Symbol.iterator]: trap }),
    "overrides on a typed array": (trap) => withGetter(withGetter(createPayload(8), "length", trap), "buffer", trap),
    "valueOf and toString": (trap) => Object.assign(Object(1), { valueOf: trap, toString: trap }),
    "a function's toString": (trap) => Object.assign(() => 1, { toString: trap }),
    "proxy traps": createTrappingProxy,
    "a proxy as prototype": (trap) => Object.create(createTrappingProxy(trap)),
    "a proxy behind an array": (trap) => Object.setPrototypeOf(new Array(2000), createTrappingProxy(trap)),
    "a proxy as a Map's value": (trap) => new Map([["a key of some length", createTrappingProxy(trap)]]),
    "an Error's getters": (trap) => withGetter(withGetter(new Error(), "message", trap), "name", trap),
    "an Error with private fields and getters": (trap) =>
      new (class extends Error {
        #code = 1;
        get message() {
          return trap(this.#code);
        }
      })(),
    "an Error with getters beside a private field": (trap) =>
      new (class {
        #own = 1;
        error = withGetter(new Error(), "message", trap);
        get own() {
          return this.#own;
        }
      })(),
    "a thenable in a closure": (trap) =>
      (
        (held) => () =>
          held
      )(withGetter({}, "then", trap)),
  };

  test.each(Object.keys(cases))("%s", (name) => {
    let calls = 0;
    const value = cases[name](() => void calls++);
    calls = 0;
    for (const measure of [estimate, explain, classInfo]) measure(value);
    // A predicate needs references, so this goes through reflection and the inspector.
    estimate(value, { exclude: () => false });
    for (const budgetMs of [0, 1, 50]) estimate(value, { budgetMs });
    try {
      broadcastSize(value);
    } catch (error) {
      expect(error.message).toContain("cannot be cloned");
    }
    expect(calls).toBe(0);
  });

  test("Error.prepareStackTrace, and it still formats the trace later", () => {
    const result = runInChild(({ estimate }) => {
      let calls = 0;
      Error.prepareStackTrace = () => `formatted ${++calls}`;
      class Retainer {
        #error = new Error("hidden");
        get error() {
          return this.#error;
        }
      }
      const captured = {};
      Error.captureStackTrace(captured);
      const retainer = new Retainer();
      const rejected = Promise.reject(new Error("rejected"));
      rejected.catch(() => {});
      const before = calls;
      for (const exclude of [undefined, () => false])
        estimate([new Error("plain"), captured, retainer, rejected], { exclude });
      return { calls: calls - before, stack: retainer.error.stack };
    });
    expect(result).toEqual({ calls: 0, stack: expect.stringContaining("formatted") });
  });
});

describe("unusual values get a size", () => {
  const revoked = Proxy.revocable([], {});
  revoked.revoke();
  const detached = createPayload();
  structuredClone(detached, { transfer: [detached.buffer] });
  test.each([
    ["a revoked proxy", revoked.proxy],
    ["a detached buffer", detached],
    ["an array of the greatest length", Object.assign([], { [2 ** 32 - 2]: 1 })],
    ["an empty array of the greatest length", new Array(2 ** 32 - 1)],
    ["arguments", new Function("return arguments")(1, 2)],
    ...[Map, Set, Date, RegExp, ArrayBuffer, Number, Promise, WeakMap, Uint8Array, Array, Function].map((type) => [
      `a fake ${type.name}`,
      Object.create(type.prototype),
    ]),
  ])("%s", (_name, value) => {
    expect(estimate(value)).toBeGreaterThan(0);
    expect(estimate(value)).toBeLessThan(500);
  });
});

describe("a retained value is counted", () => {
  const addPayload = (retainer, key = "extra") => Object.assign(retainer, { [key]: createPayload() });
  test.each([
    ["under a symbol", () => addPayload({}, Symbol("key"))],
    [
      "under a symbol among plain objects of the same shape",
      () => createArray(200, (id) => (id === 150 ? addPayload({ id }, Symbol("key")) : { id })),
    ],
    ["non-enumerable", () => Object.defineProperty({}, "quiet", { value: createPayload() })],
    ["on an array", () => ({ list: addPayload([1]) })],
    ["on one short array of many", () => createArray(200, (id) => (id === 150 ? addPayload([id]) : [id]))],
    ["on a long array, under a symbol", () => [addPayload(createArray(1000, Number), Symbol("key"))]],
    ["on a long array", () => ({ list: addPayload(createArray(3000, Number)) })],
    ["on the array that is the root", () => addPayload(createArray(300, Number))],
    ["on a Map", () => addPayload(new Map())],
    ["on a function", () => addPayload(() => 1)],
    ["on a Date", () => addPayload(new Date())],
    ["as a cause", () => Object.assign(new Error("failed", { cause: createPayload() }), { stack: "" })],
    ["as a Map's key", () => new Map([[createPayload(), 1]])],
    ["in a sparse array", () => addPayload([], 3e9)],
    ["in a Map without a prototype", () => Object.setPrototypeOf(new Map([[1, createPayload()]]), null)],
    ["in another realm", () => runInNewContext("new Set([[new Uint8Array(1e6)]])")],
    ["in a SharedArrayBuffer", () => new Int32Array(new SharedArrayBuffer(MB))],
  ])("%s", (_name, build) => {
    expect(estimate(build()) / MB).toBeCloseTo(1, 1);
  });
});

test.each([
  ["a class", Object.assign(class {}, { table: createPayload() })],
  ["a prototype", Object.assign(class {}.prototype, { table: createPayload() })],
  ["a built-in function", Math.max],
  ["Math", Math],
  ["globalThis", globalThis],
  ["another realm's global object", runInNewContext("globalThis")],
  ["process", process],
  ["a CommonJS module", new (createRequire(import.meta.url)("node:module"))("id")],
])("%s belongs to the program", (_name, shared) => {
  expect(estimate({ shared })).toBe(estimate({ shared: null }));
});

test("a module namespace belongs to the program", () => {
  const added = runInChild(({ estimate, heapweight }) => estimate({ a: heapweight }) - estimate({ a: null }), []);
  expect(added).toBe(0);
});

test("a module whose exports are not initialised yet does not make it throw", () => {
  const source = `
    import * as self from "./cycle.mjs";
    import { estimate } from ${JSON.stringify(pathToFileURL(join(projectRoot, "dist/node/index.js")))};
    export let late = estimate(new Map([["a key of some length", self]]));
    console.log(String(late));`;
  const directory = mkdtempSync(join(tmpdir(), "heapweight-"));
  writeFileSync(join(directory, "cycle.mjs"), source);
  const bytes = runScript(pathToFileURL(join(directory, "cycle.mjs")), { flags: [] });
  rmSync(directory, { recursive: true });
  expect(bytes).toBe(estimate(new Map([["a key of some length", null]])));
});

test("the target of a weak reference does not count", () => {
  const target = createPayload();
  expect(estimate([new WeakRef(target), new WeakSet([target]), new WeakMap([[target, createPayload()]])])).toBeLessThan(
    1000,
  );
});

test("measuring retains nothing, and adds no global", () => {
  const result = runInChild(async ({ estimate, explain, estimateAsync, entrySize, measureUsedBytes }) => {
    // Loads the modules of Node that the heap reader needs.
    explain([[].concat(1)]);
    const before = await measureUsedBytes();
    const globals = Reflect.ownKeys(globalThis).length;
    const reports = await (async () => {
      class Local {
        static table = new Uint8Array(5e6);
        #hidden = new Uint8Array(5e6);
        text = Buffer.alloc(5e6, "’", "utf16le").toString("utf16le");
        read = () => this.#hidden;
      }
      const key = Buffer.alloc(5e6, "k").toString();
      const value = Object.freeze({ [key]: new Local(), list: Array.from({ length: 5000 }, (_, id) => ({ id })) });
      estimate(value, { limit: 100 });
      estimate(value, { budgetMs: 0.1 });
      entrySize(value, key);
      await estimateAsync(value);
      return [explain(value), estimate(value)];
    })();
    return {
      kept: (await measureUsedBytes()) - before,
      bytes: reports[1],
      globals: Reflect.ownKeys(globalThis).length - globals,
    };
  });
  expect(result.bytes).toBeGreaterThan(10 * MB);
  expect(result.kept).toBeLessThan(2 * MB);
  expect(result.globals).toBe(0);
});

test("a huge concatenated string is not copied", () => {
  const growthBytes = runInChild(async ({ explain, measureUsedBytes }) => {
    globalThis.rope = "x".repeat(2e8);
    const before = await measureUsedBytes();
    explain({ text: globalThis.rope });
    return (await measureUsedBytes()) - before;
  });
  expect(growthBytes).toBeLessThan(2 * MB);
});

test("arrays of doubles stay unboxed", () => {
  const counts = runInChild(
    async ({ estimate, explain, estimateAsync, createArray }) => {
      const doubles = [2, 100, 3000].map((length) => createArray(1e5 / length, () => createArray(length, Math.random)));
      const others = [2, 100, 3000].map((length) => createArray(2e4 / length, () => createArray(length, () => "text")));
      const isUnboxed = new Function("array", "return %HasDoubleElements(array)");
      const count = () => doubles.flat().filter(isUnboxed).length;
      const before = count();
      for (const read of [estimate, estimate, explain, estimateAsync]) await read([others, doubles, others.flat()]);
      return [before, count()];
    },
    ["--allow-natives-syntax", "--single-threaded"],
  );
  expect(counts).toEqual([51_033, 51_033]);
});
