// The reader's fast paths, by the work that they save.
import { queryObjects } from "node:v8";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { PageCache } from "../../src/heap/memory/page-cache.js";
import { Page } from "../../src/heap/memory/page-table.js";
import { sampleTraversal } from "../../src/heap/operations/sample-traversal.js";
import { HeapReader } from "../../src/heap/reader.js";
import { openProcMem } from "../../src/heap/source/proc-mem.js";
import { DEFAULT_OPTIONS } from "../../src/heap/traversal/traversal.js";
import { createArray } from "../support/values.js";

function openReader() {
  const source = openProcMem();
  onTestFinished(() => source.close());
  return new HeapReader(source);
}

const parse = (value) => JSON.parse(JSON.stringify(value));

test("the page cache loads a second page while its only one is both evicted and pinned", () => {
  const cache = new PageCache({ copy: (_target, _offset, _address, byteLength) => byteLength });
  cache.reset(1);
  const [first, second] = [2, 3].map((key) => cache.pages.getPage(key));
  const index = cache.locate(first << Page.wordBits);
  cache.evict(first);
  cache.pinnedPage = first;
  expect(cache.locate(second << Page.wordBits)).not.toBe(index);
  expect(cache.locate(first << Page.wordBits)).toBe(index);
});

describe.runIf(process.platform === "linux")("the heap reader", () => {
  test("decodes few of many short identifiers, and still finds the words among them", () => {
    const words = ["open", "closed", "merged"];
    const value = parse(
      createArray(30_000, (id) => ({ code: id % 9000 === 8999 ? words[(id / 9000) | 0] : `id${id}` })),
    );
    const { decodedCount, wordBytes } = openReader().read({ value }, DEFAULT_OPTIONS, (traversal) => {
      using visit = vi.spyOn(traversal, "visit");
      traversal.finish();
      return { decodedCount: visit.mock.calls.length, wordBytes: traversal.sharedWordBytes };
    });
    expect(wordBytes).toBe(24 * words.length);
    expect(decodedCount).toBeLessThan(1000);
  });

  test("takes the slow path for few slots of a long array", () => {
    const value = parse(createArray(100_000, (id) => ({ id })));
    const markedCount = openReader().read({ value }, DEFAULT_OPTIONS, (traversal) => {
      traversal.finish();
      return traversal.marker.markedSlotCount / traversal.marker.marks.pageCount;
    });
    expect(markedCount).toBeLessThan(300);
  });

  test("decodes few of many old concatenations", () => {
    const value = createArray(30_000, (id) => `the first part of row ${id}` + ` and the second part of row ${id}`);
    // It runs a full collection, which promotes the strings.
    queryObjects(class {});
    const decodedCount = openReader().read({ value }, DEFAULT_OPTIONS, (traversal) => {
      let count = 0;
      const { visit } = traversal;
      traversal.visit = (object) => ++count && visit.call(traversal, object);
      traversal.finish();
      traversal.visit = visit;
      return count;
    });
    expect(decodedCount).toBeLessThan(10_000);
  });

  test("copies no more in short steps than in one", () => {
    const value = parse(createArray(200_000, (id) => ({ id, tags: [id] })));
    const reader = openReader();
    const [stepped, whole] = [2 ** 14, 2 ** 30].map((work) =>
      reader.read({ value }, DEFAULT_OPTIONS, (traversal) => {
        while (!traversal.advance(work));
        return traversal.heap.copyCost;
      }),
    );
    expect(stepped).toBeLessThan(1.5 * whole);
  });

  test("does not decode the short strings of a small value again", () => {
    const value = parse(createArray(300, (id) => `id${id}`));
    const reader = openReader();
    // A collection clears the cache.
    const decodedCounts = createArray(5, () =>
      reader.read({ value }, DEFAULT_OPTIONS, (traversal) => {
        using visit = vi.spyOn(traversal, "visit");
        traversal.finish();
        return visit.mock.calls.length;
      }),
    );
    expect(decodedCounts[0]).toBe(302);
    expect(Math.min(...decodedCounts)).toBeLessThanOrEqual(2);
  });

  test("abandons a sample soon after a collection", () => {
    const value = parse(createArray(100_000, (id) => ({ id, tags: [id] })));
    const reader = openReader();
    const endedEarly = [];
    reader.read({ value }, DEFAULT_OPTIONS, (traversal) => {
      if (endedEarly.length > 0) return true;
      // The roots are still where they were, so only a check can notice the collection.
      using hasCollected = vi.spyOn(reader.roots, "hasCollected").mockReturnValue(true);
      expect(() => sampleTraversal(traversal, Number.MAX_VALUE)).toThrow("Objects have moved");
      endedEarly.push(hasCollected.mock.calls.length === 1 && traversal.bytes < 2e6);
      return true;
    });
    expect(endedEarly).toEqual([true]);
  });

  test("leaves no marks for the next traversal, even if it stops early", () => {
    const value = parse(createArray(50_000, (id) => ({ id, name: `the name of row ${id}` })));
    const reader = openReader();
    const readBytes = (options) =>
      reader.read({ value }, { ...DEFAULT_OPTIONS, ...options }, (traversal) => {
        traversal.finish();
        return traversal.bytes;
      });
    const expected = readBytes({});
    for (const tracksSharing of [false, true, true, false]) {
      expect(readBytes({ limit: expected / 2, tracksSharing })).toBeLessThan(expected);
      expect(readBytes({ tracksSharing })).toBe(expected);
    }
  });
});
