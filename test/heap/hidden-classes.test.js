// Objects whose keys are data have hidden classes of their own, which take most of their memory.
import { estimate } from "heapweight";
import { expect, test } from "vitest";
import { ChunkCounter } from "../../src/api/chunk-counter.js";
import { runInChild } from "../support/child.js";
import { createArray } from "../support/values.js";

const { capRatios, recordSizes, translations } = runInChild(
  async ({ entrySize, estimate, measureFreedBytes, require, createArray, createRandom, copyString }) => {
    const { LRUCache } = require("lru-cache");
    // Shared prefixes whose first entries have been evicted add about 150 KB, whatever the size.
    const maxSize = 3e6;
    const random = createRandom(1);
    const parseKeys = (keys) => JSON.parse(`{${keys.map((key) => `"${key}":1`)}}`);
    const factories = {
      "unique keys": () => parseKeys(createArray(20, () => `sku-${Math.floor(1e9 * random())}`)),
      "keys from a pool": () => parseKeys(createArray(10, () => `tag-${Math.floor(1000 * random())}`)),
      "optional fields": () => parseKeys(createArray(30, (index) => `field${index}`).filter(() => random() < 0.5)),
      "the same keys": () => parseKeys(createArray(30, (index) => `column${index}`)),
    };
    const capRatios = {};
    for (const plain of [false, true]) {
      for (const [name, createEntry] of Object.entries(factories).slice(0, plain ? 2 : undefined)) {
        const { freed } = await measureFreedBytes(() => {
          const cache = new LRUCache({ maxSize, sizeCalculation: (value, key) => entrySize(value, key, { plain }) });
          for (let id = 0; id < 1.5 * cache.size + 1; id++) cache.set(copyString(`/carts/${id}`), createEntry());
          return cache;
        });
        capRatios[`${name}${plain ? ", as plain" : ""}`] = freed / maxSize;
      }
    }
    const recordSizes = createArray(3, (id) => entrySize(parseKeys(["first", "second"]), id));
    let namespaceCount = 0;
    const createNamespace = (name) => parseKeys(createArray(100, (index) => `${name}.message.${index}`));
    const createTranslations = () => createArray(40, () => createNamespace(`page${namespaceCount++}`));
    return { capRatios, recordSizes, translations: await measureFreedBytes(createTranslations, estimate) };
  },
);

test.each(Object.entries(capRatios))("an lru-cache of entries with %s holds about its maxSize", (_name, ratio) => {
  expect(ratio).toBeGreaterThan(0.75);
  expect(ratio).toBeLessThan(1.1);
});

test("a hidden class counts under only the first entry that has it", () => {
  expect(recordSizes[0]).toBeGreaterThan(recordSizes[1]);
  expect(recordSizes[1]).toBe(recordSizes[2]);
});

test("a document of a few wide objects counts their hidden classes and keys", () => {
  expect(translations.measured / translations.freed).toBeCloseTo(1, 1);
});

test("chunks add up to the whole where objects with equal keys have separate hidden classes", () => {
  // Beyond the first 1,536 keys, V8 gives each object a copy.
  const chunks = createArray(4, () => createArray(6000, (id) => JSON.parse(`{"key${id}":1}`)));
  const counter = new ChunkCounter(undefined);
  const bytes = chunks.reduce((sum, chunk) => sum + counter.count(chunk).bytes, 0);
  expect(bytes / estimate(chunks)).toBeCloseTo(1, 1);
});
