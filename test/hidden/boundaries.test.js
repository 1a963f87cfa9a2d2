import { once } from "node:events";
import { connect, createServer } from "node:net";
import { transformSync } from "esbuild";
import { estimate, explain } from "heapweight";
import { describe, expect, test } from "vitest";
import { runInChild } from "../support/child.js";
import { createArray, createPayload, MB } from "../support/values.js";

const estimateMegabytes = (value) => estimate(value) / MB;

/** A function with methods on its prototype and a megabyte of its own. */
function withMethods(callable, prototype = callable.prototype) {
  return Object.assign(callable, { prototype: Object.assign(prototype, { find() {} }), data: createPayload() });
}

describe("a megabyte is found", () => {
  test.each([
    ["in the class that is the root", () => Object.assign(class {}, { cache: createPayload() })],
    [
      "in its private static field",
      () => new Function("data", "return class { static #cache = data }")(createPayload()),
    ],
    ["on its prototype", () => Object.assign(class {}.prototype, { table: createPayload() }).constructor],
    ["in the prototype that is the root", () => Object.assign(class {}.prototype, { table: createPayload() })],
    ["in the constructor that is the root", () => withMethods(function Legacy() {})],
    ["in a function with methods", () => ({ store: withMethods(function store() {}) })],
    ["in a function with a borrowed prototype", () => ({ $: withMethods(function Query() {}, class {}.prototype) })],
    [
      "in a class that keeps an instance",
      () => {
        class Service {}
        return Object.assign(Service, { main: new Service(), cache: createPayload() });
      },
    ],
  ])("%s", (_name, build) => {
    expect(estimateMegabytes(build())).toBeCloseTo(1, 1);
  });

  test("in the classes of the module that is the root", () => {
    const bytes = runInChild(async ({ estimate }) => {
      const load = new Function("url", "return import(url)");
      return estimate(await load("data:text/javascript,export class A { static cache = new Uint8Array(1e6) }"));
    }, []);
    expect(bytes / MB).toBeCloseTo(1, 1);
  });
});

describe("what a class holds is shared like the class", () => {
  function createModel() {
    class Row {
      constructor(type) {
        this.type = type;
        this.own = createPayload();
      }
    }
    const schema = { paths: { name: { validators: createPayload() } }, table: createPayload() };
    return { Row, schema };
  }

  test.each([
    ["a static field", (Row) => Row],
    ["its prototype", (Row) => Row.prototype],
  ])("in %s, however its instances point at it", (_name, getOwner) => {
    const { Row, schema } = createModel();
    const rows = [schema, schema.paths.name].map((type) => new Row(type));
    expect(rows.map((row) => Math.round(estimateMegabytes(row)))).toEqual([3, 2]);
    getOwner(Row).schema = schema;
    expect(rows.map((row) => Math.round(estimateMegabytes(row)))).toEqual([1, 1]);
    expect(explain(rows)).toMatchObject({ bytes: estimate(rows), unseen: [{ count: 2 }] });
    expect(estimateMegabytes(schema)).toBeCloseTo(2, 1);
  });

  test("but not its own instances, nor the members of a registry", () => {
    const { Row } = createModel();
    const [first, second] = [new Row(createPayload()), new Row(createPayload())];
    Object.assign(Row, { byName: { first, second }, types: new Set([first.type]), list: [second.type] });
    expect(estimateMegabytes([first, second])).toBeCloseTo(4, 1);
  });

  test("nor the rest of an object that the walk has entered", () => {
    const { Row } = createModel();
    Row.app = { row: new Row(), cache: createPayload() };
    expect(estimateMegabytes({ app: Row.app })).toBeCloseTo(2, 1);
  });

  test("nor a parent that is also a prototype", () => {
    const parent = { data: createPayload() };
    expect(estimateMegabytes([Object.create(parent), parent])).toBeCloseTo(1, 1);
  });
});

describe("Node's own lists are not followed", () => {
  test.each([
    ["timers", (callback) => setTimeout(callback, 60_000), clearTimeout],
    ["immediates", setImmediate, clearImmediate],
  ])("%s", (_name, schedule, cancel) => {
    const scheduleWith = (data) => schedule(() => data);
    const timers = createArray(5, () => scheduleWith(createPayload()));
    const size = estimateMegabytes({ timer: timers[2] });
    timers.forEach(cancel);
    expect(size).toBeCloseTo(1, 1);
  });

  test("a socket's server", async () => {
    const server = Object.assign(createServer(), { state: createPayload() }).listen(0, "127.0.0.1");
    await once(server, "listening");
    const client = connect(server.address().port, "127.0.0.1");
    const [socket] = await once(server, "connection");
    const sizes = [estimateMegabytes({ socket }), estimateMegabytes({ socket, server })];
    for (const end of [client, socket]) end.destroy();
    server.close();
    expect(sizes.map(Math.round)).toEqual([0, 1]);
  });
});

describe("unseen lists what is not counted", () => {
  const runMinified = (source) => {
    const { code } = transformSync(`${source}; globalThis.made = new Counter()`, {
      target: "es2020",
      minify: true,
      format: "iife",
    });
    const realm = {};
    new Function("globalThis", code)(realm);
    return realm.made;
  };
  test.each([
    ["data on a prototype", () => Object.create({ rows: createPayload() })],
    ["compiled regular expressions", (pattern = /^a+$/) => pattern.test("a") && pattern],
    ["what a class or its prototype holds", () => Object.assign(class {}, { rows: createPayload() })],
    ["what a class or its prototype holds", () => withMethods(function Legacy() {})],
    [
      "private fields compiled to WeakMaps",
      () => runMinified("class Counter { #count = 0; add() { return this.#count++ } }"),
    ],
  ])("%s", (what, build) => {
    expect(explain({ field: build() }).unseen).toEqual([{ what, count: 1, paths: ["field"] }]);
  });

  test.each([
    ["data on a prototype", (id) => Object.create({ id })],
    ["what a class or its prototype holds", () => new (class {})()],
  ])("%s, if each of many objects has a prototype of its own", (what, createObject) => {
    const [few, many] = [10, 1000].map((length) => explain(Array.from({ length }, (_, id) => createObject(id))));
    expect(few.unseen).toEqual([]);
    expect(many).toMatchObject({ high: Number.POSITIVE_INFINITY, unseen: [{ what }] });
  });

  test("but plain instances and classes get no note", () => {
    class Point {
      static dimensions = 2;
      x = 1;
    }
    expect(explain([new Point(), Point, Object.create({ method() {} }), Promise.resolve(1)]).unseen).toEqual([]);
  });
});

test("the size of sparse arrays is what the engine frees, wherever their elements are", () => {
  const ratios = runInChild(async ({ estimate, measureFreedBytes }) => {
    const ratios = [];
    for (const [length, stride] of [
      [2e6, 100],
      [17e5, 50],
      [2e5, 2],
    ]) {
      const build = () =>
        Array.from({ length: 4 }, () => {
          const byId = [];
          for (let id = length; id >= 0; id -= stride) byId[id] = id;
          return byId;
        });
      const { measured, freed } = await measureFreedBytes(build, estimate);
      ratios.push(Math.round((10 * measured) / freed) / 10);
    }
    return ratios;
  });
  expect(ratios).toEqual([1, 1, 1]);
});
