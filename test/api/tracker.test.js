import { estimate, SizeTracker } from "heapweight";
import { jvm } from "heapweight/jvm";
import { describe, expect, test } from "vitest";
import { isLarge } from "../support/scale.js";
import { createOrder as buildOrder, createArray, reparseJson } from "../support/values.js";

const createOrder = (id) => reparseJson(buildOrder(id));

/** A group-by, where `getGroupCount` gives the number of groups. */
function createGroupBy(getGroupCount) {
  const add = (map, id) => {
    const key = id % getGroupCount(id);
    if (!map.has(key)) map.set(key, []);
    map.get(key).push(createOrder(id));
  };
  return [() => new Map(), add, (map, id) => map.set(id % getGroupCount(id), map.get(id % getGroupCount(id)).slice(1))];
}

const collections = {
  "a Map": [() => new Map(), (map, id) => map.set(id, createOrder(id)), (map, id) => map.delete(id)],
  "a Set of integers": [() => new Set(), (set, id) => set.add(id), (set, id) => set.delete(id)],
  "an array": [() => [], (list, id) => list.push(createOrder(id)), (list) => list.pop()],
  "a wrapper": [() => ({ rows: [] }), ({ rows }, id) => rows.push(createOrder(id)), ({ rows }) => rows.pop()],
  "ten groups": createGroupBy(() => 10),
  "groups that grow in number too": createGroupBy((id) => Math.ceil(Math.sqrt(id + 1))),
};

describe.each([
  ["V8", undefined],
  ["the JVM", jvm()],
])("on %s", (_name, layout) => {
  test.each(Object.keys(collections))("%s stays within 10% as it grows, churns and shrinks", (name) => {
    const [create, add, remove] = collections[name];
    const collection = create();
    const tracker = new SizeTracker(collection, { layout });
    let [updates, maxError] = [0, 0];
    const update = (change, id) => {
      change(collection, id);
      tracker.afterUpdate();
      if (++updates % 41 === 0)
        maxError = Math.max(maxError, Math.abs(tracker.bytes / estimate(collection, { layout }) - 1));
    };
    const rowCount = isLarge ? 1500 : 600;
    for (let id = 0; id < rowCount; id++) update(add, id);
    for (let id = 0; id < rowCount / 3; id++) for (const change of [remove, add]) update(change, id);
    for (let id = rowCount - 1; id >= 50; id--) update(remove, id);
    expect(maxError).toBeLessThan(0.1);
  });
});

test.each(Object.keys(collections))("the work for each update of %s does not grow", (name) => {
  const countVisitsPerUpdate = (updates) => {
    const [create, add] = collections[name];
    const collection = create();
    let [visitCount, minBytes] = [0, Number.POSITIVE_INFINITY];
    const tracker = new SizeTracker(collection, { exclude: () => void visitCount++ });
    for (let id = 0; id < updates; id++) {
      add(collection, id);
      tracker.afterUpdate();
      minBytes = Math.min(minBytes, tracker.bytes);
    }
    expect(minBytes).toBeGreaterThan(0);
    return visitCount / updates;
  };
  // Where the groups grow in number, the visits per update reach their limit later.
  const updateCount = isLarge ? 1500 : name === "groups that grow in number too" ? 800 : 300;
  expect(countVisitsPerUpdate(10 * updateCount)).toBeLessThan(1.3 * countVisitsPerUpdate(updateCount));
});

const createRows = (count) => createArray(count, (id) => ({ id }));

/** Each starts with so many rows, and takes as many small updates. */
const smallUpdates = {
  "groups that slide": [
    (rows) => new Map(createArray(10, (key) => [key, createRows(rows / 10)])),
    (map, id) => map.get(id % 10).splice(0, 1, { id }),
  ],
  "a key that comes and goes beside a large group": [
    (rows) => new Map([["all", createRows(rows)]]),
    (map) => map.delete("lock") || map.set("lock", {}),
  ],
  "a large buffer that comes and goes beside the rows": [
    (rows) => ({ rows: createRows(rows), spare: 0 }),
    (state, id) => Object.assign(state, { spare: id % 3 ? 0 : buffer }),
  ],
  "small rows after two outliers": [
    () => ({ rows: [] }),
    ({ rows }, id) => rows.push(id < 2 ? new Uint8Array(1e7) : { id }),
  ],
};
const buffer = new Uint8Array(1e7);

test.each(Object.keys(smallUpdates))("an update of %s takes a bounded number of visits", (name) => {
  const [create, update] = smallUpdates[name];
  const collection = create(2000);
  let [visitCount, minBytes] = [0, Number.POSITIVE_INFINITY];
  const tracker = new SizeTracker(collection, { exclude: () => void visitCount++ });
  for (let id = 0; id < 2000; id++) {
    update(collection, id);
    tracker.afterUpdate();
    minBytes = Math.min(minBytes, tracker.bytes);
  }
  expect(minBytes).toBeGreaterThan(0);
  // A walk for each update would take a thousand or more.
  expect(visitCount / 2000).toBeLessThan(250);
});

test("follows a group that is spilled, and takes a new group for a small one", () => {
  const map = new Map(createArray(4, (key) => [key, createArray(500, createOrder)]));
  const tracker = new SizeTracker(map);
  for (const change of [
    ...createArray(100, (id) => () => map.get(0).push(createOrder(id))),
    () => map.delete(0),
    () => map.set(4, []),
  ]) {
    change();
    tracker.afterUpdate();
    expect(tracker.bytes / estimate(map)).toBeCloseTo(1, 1);
  }
});

test("follows a clear() without afterUpdate", () => {
  const rows = new Map(createArray(1000, (id) => [id, createOrder(id)]));
  const tracker = new SizeTracker(rows);
  rows.clear();
  expect(tracker.bytes).toBe(estimate(rows));
});

test("errors name the invalid argument", () => {
  expect(() => new SizeTracker(5)).toThrow(/collection must be an object/);
  expect(() => new SizeTracker([]).afterUpdate(-1)).toThrow(/updates must be/);
});
