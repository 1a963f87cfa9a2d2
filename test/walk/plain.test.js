import * as fc from "fast-check";
import { broadcastSize, entrySize, estimate, estimateAsync, explain, knownSize, SizeTracker } from "heapweight";
import { jvm } from "heapweight/jvm";
import { describe, expect, test } from "vitest";
import { copyString, createArray, createOrder, createPayload, MB, reparseJson } from "../support/values.js";

const plain = true;
const getRelativeError = (value, options) =>
  Math.abs(estimate(value, { ...options, plain }) / estimate(value, options) - 1);

// One entry can differ by some slots, since the parser may give an object the capacity of its previous sibling.
test("parsed entries add up to the default's result", async () => {
  const entries = (await fc.sample(fc.array(fc.jsonValue({ maxDepth: 4 })), { seed: 5, numRuns: 300 })).map(
    reparseJson,
  );
  const sum = (options) => entries.reduce((total, entry) => total + estimate(entry, options), 0);
  expect(Math.abs(sum({ plain }) / sum({}) - 1)).toBeLessThan(0.01);
});

test("a small entry is read directly, and a large one falls back to the default", () => {
  const createEntry = (rowCount) => ({
    rows: createArray(rowCount, (id) => ({ id })),
    [Symbol("unlisted")]: createPayload(),
  });
  expect(estimate(createEntry(10), { plain })).toBeLessThan(1000);
  expect(estimate(createEntry(1000), { plain })).toBeGreaterThan(MB);
});

test.each([20, 50, 90, 200])("a table of %i rows with repeated strings matches the default", (rows) => {
  expect(getRelativeError(reparseJson(createArray(rows, (id) => ({ id, side: `side ${id % 4}` }))))).toBeLessThan(0.02);
});

describe("gets the default's result for", () => {
  class Row {
    constructor(id) {
      this.id = id;
      this.name = copyString(`row number ${id}`);
    }
  }
  class Sealed {
    #bytes = createPayload(1000);
    get length() {
      return this.#bytes.length;
    }
  }
  class Declared {
    [knownSize]() {
      return 5000;
    }
  }
  function Legacy() {
    this.id = 1;
  }
  Legacy.prototype.shared = createPayload();
  const template = copyString("a template ".repeat(50));

  test.each(
    Object.entries({
      orders: createOrder,
      "Dates and Buffers": (id) => ({ at: new Date(id), body: Buffer.alloc(100), total: 10n }),
      "Maps and Sets": (id) => new Map([[id, { tags: new Set([copyString(`tag number ${id}`)]) }]]),
      instances: (id) => new Row(id),
      "instances with private fields": () => new Sealed(),
      "instances that know their size": () => ({ part: new Declared() }),
      "instances with an enumerable prototype": () => new Legacy(),
      "rows without a prototype": (id) => Object.assign(Object.create(null), { id, name: "row" }),
      "integer keys": (id) => reparseJson({ 1: id, 20: { id }, name: "row" }),
      "wide rows": (id) => reparseJson(Object.fromEntries(createArray(150, (key) => [`key${key}`, id]))),
      tuples: (id) => [id + 0.5, copyString(`tuple number ${id}`), [id, 0.5]],
      "holey arrays": (id) => Object.assign([], { 0: "first", 40: id }),
      "one string in every row": (id) => ({ id, template }),
      "arrays that grew": (id) => [id].filter(() => true),
      closures: (id) => ({ read: () => id }),
    }),
  )("%s", (_name, createValue) => {
    expect(getRelativeError(createArray(600, createValue))).toBeLessThan(0.02);
  });

  test("long arrays, and any depth", () => {
    expect(getRelativeError(createArray(5000, createOrder))).toBeLessThan(0.02);
    expect(getRelativeError(createArray(200_000, () => 0).reduce((inner) => ({ inner }), null))).toBeLessThan(0.02);
  });
});

describe("a value that is not plain gets the default's result for", () => {
  const rows = createArray(2000, createOrder);
  const cycle = { data: createPayload() };
  cycle.self = cycle;
  const createInfiniteChain = () => ({
    get next() {
      return createInfiniteChain();
    },
  });

  test.each(
    Object.entries({
      "a cycle": cycle,
      "2^40 paths": createArray(40, () => 0).reduce((child) => [child, child], []),
      "rows in two lists": [rows, rows.toReversed()],
      "rows in two Maps": [0, 1].map(() => new Map(rows.map((row) => [row.id, row]))),
      "one row in ten reached twice": [rows, rows.filter(({ id }) => id % 10 === 0)],
      "a long list reached twice": (([list]) => [rows, list, list])([createArray(500_000, (id) => id)]),
      "an infinite chain of getters": createInfiniteChain(),
      "a getter that throws": Object.defineProperty({}, "bad", { get: () => JSON.parse("{"), enumerable: true }),
      "a huge sparse array": Object.assign([{}], { 4e9: 1 }),
    }),
  )("%s", (_name, value) => {
    expect(getRelativeError(value)).toBe(0);
  });

  test("a polluted Object.prototype", () => {
    const value = reparseJson([createOrder(1)]);
    const bytes = estimate(value);
    Object.prototype.polluted = createPayload();
    try {
      expect(estimate(value, { plain })).toBe(bytes);
    } finally {
      delete Object.prototype.polluted;
    }
  });
});

test("plain combines with the other options and interfaces", async () => {
  const owner = { data: createPayload() };
  const rows = reparseJson(createArray(2000, createOrder));
  const bytes = estimate(rows);
  expect(getRelativeError([rows, owner], { exclude: [owner] })).toBe(0);
  expect(getRelativeError(rows, { layout: jvm() })).toBe(0);
  expect(estimate(rows, { plain, limit: bytes / 4 })).toBeLessThan(bytes / 2);
  expect(await estimateAsync(rows, { plain })).toBe(bytes);
  expect(explain(rows, { plain }).bytes).toBe(bytes);
  expect(new SizeTracker(rows, { plain }).bytes).toBe(bytes);
  expect(broadcastSize(rows, { plain })).toEqual(broadcastSize(rows));
  expect(entrySize([rows[0], owner], "key", { plain, exclude: [owner] })).toBeLessThan(MB);
  expect(() => estimate(rows, { plain: "yes" })).toThrow("plain must be true or false");
});
