import { entrySize, estimate } from "heapweight";
import { expect, test } from "vitest";
import { runInChild } from "../support/child.js";
import { createPayload } from "../support/values.js";

test("is never 0, and counts the key", () => {
  expect(entrySize(undefined)).toBeGreaterThan(0);
  const key = "a key of nontrivial length";
  expect(entrySize([1], key)).toBe(entrySize(null) + estimate([1]) + estimate(key));
});

test("counts once a key that the value holds", () => {
  const key = createPayload();
  expect(entrySize({ key }, key)).toBe(entrySize({ key }));
});

test("takes exclude, and no option that does not apply", () => {
  const owner = createPayload();
  expect(entrySize({ owner }, "key", { exclude: [owner] })).toBe(entrySize({ owner: null }, "key"));
  expect(() => entrySize({}, "key", { limit: 1 })).toThrow('Unknown option "limit"');
});

const ratios = runInChild(async ({ entrySize, measureFreedBytes, require, createArray, copyString }) => {
  const { LRUCache } = require("lru-cache");
  const maxSize = process.env.HEAPWEIGHT_LARGE ? 4e6 : 5e5;
  const factories = {
    numbers: () => 1,
    "parsed records": (id) => JSON.parse(`{"id":${id},"title":"Product number ${id}","tags":["new"],"price":${id}.5}`),
    "concatenated text": (id) => createArray(40, (item) => `<li>${id * item}</li>`).reduce((html, item) => html + item),
    UUIDs: () => ({ session: crypto.randomUUID() }),
    "slices of pages": (id) => ({ title: copyString(`The title of page ${id}`.padEnd(3000)).slice(0, 24) }),
    "arrays that grew": (id) => ({ tags: [id].filter(() => true) }),
    "records that grew": (id) => Object.fromEntries(createArray(5, (field) => [`field${field}`, id])),
    "records after a delete": (id, user = { id, token: 1, role: 1 }) => delete user.token && user,
    "pooled Buffers": () => Buffer.from("x".repeat(200)),
    "pooled Buffers among garbage": () => createArray(20, () => Buffer.allocUnsafe(200))[7],
  };
  const ratios = {};
  for (const [name, create] of Object.entries(factories)) {
    const { freed } = await measureFreedBytes(() => {
      const cache = new LRUCache({ maxSize, sizeCalculation: entrySize });
      for (let id = 0; id < 2 * cache.size + 1; id++) cache.set(copyString(`/products/${id}`), create(id));
      return cache;
    });
    ratios[name] = freed / maxSize;
  }
  return ratios;
});

test.each(Object.entries(ratios))(
  "an lru-cache of %s holds about its maxSize, also after evictions",
  (_name, ratio) => {
    expect(ratio).toBeGreaterThan(0.75);
    expect(ratio).toBeLessThan(1.1);
  },
);

test("counts a formatter's native state", () => {
  expect(entrySize(new Intl.DateTimeFormat("en"))).toBeGreaterThan(20_000);
});
