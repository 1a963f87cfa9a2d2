// `knownSize` and an `exclude` predicate need JavaScript references, which behind hidden state come from the inspector.
import { estimate, estimateAsync, explain, knownSize } from "heapweight";
import { describe, expect, test } from "vitest";
import { runInChild } from "../support/child.js";
import { Box, createArray, createPayload, MB } from "../support/values.js";

class Connection {
  buffer = createPayload(5 * MB);
}
class Texture {
  pixels = createPayload(5 * MB);
  [knownSize]() {
    return 2 * MB;
  }
}
const createClosure = (content) => () => content;
const createShadowingClosure = (content) =>
  [() => content, ((inner) => ((content) => () => [inner, content])([]))(content)][1];

describe.each(
  Object.entries({
    "a private field": (content) => new Box(new Box(content)),
    "a closure": createClosure,
    "an outer scope": createShadowingClosure,
    "a bound argument": (content) => Math.max.bind(null, content),
    "a proxy": (content) => new Proxy([content], {}),
    "a promise": (content) => Promise.resolve([content]),
    "a Map's iterator": (content) => new Map([[1, content]]).entries(),
    "a WeakMap": (content, key = {}) => [key, new WeakMap([[key, content]])],
    "a generator": (content) =>
      (function* (retained) {
        yield retained;
      })(content),
    "a dictionary": (content) => Object.assign(Object.create(null), { content }),
  }),
)("behind %s", (_name, hide) => {
  test("a predicate excludes", async () => {
    const value = [hide(new Connection()), createPayload()];
    const options = { exclude: (object) => object instanceof Connection };
    const bytes = estimate(value, options);
    expect(bytes / MB).toBeCloseTo(1, 1);
    expect([explain(value, options).tree.bytes, await estimateAsync(value, options)]).toEqual([bytes, bytes]);
  });

  test("knownSize is called", async () => {
    const value = hide(new Texture());
    const bytes = estimate(value);
    expect(bytes / MB).toBeCloseTo(2, 1);
    expect([explain(value).tree.bytes, await estimateAsync(value), estimate(value, { budgetMs: 5000 })]).toEqual([
      bytes,
      bytes,
      bytes,
    ]);
  });
});

test("an array or a Set excludes even where no reference is obtainable", () => {
  const connection = new Connection();
  const value = [connection].values().map(createClosure(createPayload()));
  for (const exclude of [[connection], new Set([connection]), new WeakSet([connection])]) {
    expect(estimate(value, { exclude }) / MB).toBeCloseTo(1, 1);
  }
});

test("an object whose knownSize cannot be called is entered", () => {
  expect(estimate([new Texture()].values().take(1)) / MB).toBeCloseTo(5, 1);
});

test("a dictionary's own knownSize is found", () => {
  expect(estimate([Object.assign(Object.create(null), { data: createPayload(), [knownSize]: () => 77 })])).toBe(
    estimate([0]) + 77,
  );
});

test("a knownSize that is added to a built-in prototype is noticed", () => {
  const sizes = runInChild(({ estimate, knownSize }) => {
    const before = estimate(new Date());
    Date.prototype[knownSize] = () => 7;
    return [before, estimate(new Date())];
  }, []);
  expect(sizes).toEqual([96, 7]);
});

const moduleData = createArray(100, () => ({ isModuleData: true }));
test("a predicate is not called with a module's variables", () => {
  const visited = [];
  estimate(
    createClosure(() => moduleData),
    { exclude: (object) => void visited.push(object) },
  );
  expect(visited.filter((object) => typeof object === "function")).toHaveLength(2);
  expect(visited).not.toContain(moduleData);
});

test("the inspector is loaded only for a method that reflection cannot reach", () => {
  const states = runInChild(({ estimate, knownSize, Box }) => {
    const declared = { [knownSize]: () => 1 };
    return [[declared, new Box([1])], new Box(declared)].map((value) => {
      estimate(value);
      return process.moduleLoadList.includes("NativeModule inspector");
    });
  }, []);
  expect(states).toEqual([false, true]);
});

test("console calls retain nothing afterwards", () => {
  const aliveCount = runInChild(async ({ estimate, measureUsedBytes, Box, createArray }) => {
    estimate(new Box([]), { exclude: () => false });
    process.stderr.write = () => true;
    const logged = createArray(50, (id) => {
      const request = { id };
      console.error(request);
      return new WeakRef(request);
    });
    await measureUsedBytes();
    return logged.filter((reference) => reference.deref()).length;
  });
  expect(aliveCount).toBeLessThan(3);
});

test("allocation tracking continues", () => {
  const traceCount = runInChild(
    async ({ estimate, require, Box }) => {
      estimate(new Box([]), { exclude: () => false });
      for await (const chunk of require("node:v8").getHeapSnapshot())
        return /"trace_function_count":(\d+)/.exec(chunk)[1];
    },
    ["--track-heap-objects"],
  );
  expect(Number(traceCount)).toBeGreaterThan(0);
});

test("a huge string in hidden state counts, and is never copied", () => {
  const sizes = runInChild(
    ({ estimate, Box, createArray }) => {
      const text = createArray(400, () => "x".repeat(1e5)).join("\n");
      class Pair extends Box {
        #other = [];
        get other() {
          return this.#other;
        }
      }
      const generator = Reflect.apply(new Function('"use strict"; return function* () {}')(), text, []);
      const values = [
        new Pair(text),
        Math.max.bind(text),
        generator,
        Promise.resolve(text),
        new Set([text]).values(),
        Object.assign(new Pair(), { text }),
      ];
      return values.map((value) => Math.round(estimate(value, { exclude: () => false }) / 1e6));
    },
    ["--max-old-space-size=96", "--max-semi-space-size=4"],
  );
  expect(sizes).toEqual(createArray(6, () => 40));
});
