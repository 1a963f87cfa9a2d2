// Values on which sampling is known to be inaccurate. Each takes a source of random numbers and a number of rows.
import { createArray, createParsedString } from "../support/values.js";

const createRow = (id, random) => ({
  id,
  name: createParsedString(`row number ${id}`),
  scores: createArray(1 + Math.floor(6 * random()), () => id),
});
const selectRandom = (pool, random) => pool[Math.floor(random() * pool.length)];
const createPool = (count) => createArray(count, (id) => ({ id, weights: createArray(40, () => id) }));

function createTree(depth, random) {
  const children = depth === 0 ? 0 : 1 + Math.floor(random() * 3);
  return { depth, children: createArray(children, () => createTree(depth - 1, random)) };
}

/** `maxError` is the error that a sample of about 200 draws may have in the median. */
export const shapes = {
  "even rows": { maxError: 0.05, build: (random, size) => createArray(size, (id) => createRow(id, random)) },
  "a Map": {
    maxError: 0.05,
    build: (random, size) => new Map(createArray(size, (id) => [`key ${id} of the map`, createRow(id, random)])),
  },
  "a Set of strings": {
    maxError: 0.05,
    build: (random, size) => new Set(createArray(3 * size, (id) => createParsedString(id + "x".repeat(30 * random())))),
  },
  "records among strings": {
    maxError: 0.05,
    build: (random, size) =>
      createArray(size, (id) =>
        random() < 0.1 ? createPool(1)[0] : createParsedString(`a line of text, number ${id}`),
      ),
  },
  "a cache that lists its keys twice": {
    maxError: 0.05,
    build(random, size) {
      const keys = createArray(size, (id) => createParsedString(`the key of entry number ${id}`));
      return {
        keys,
        slots: new Map(keys.map((key, slot) => [key, slot])),
        values: createArray(size, (id) => createRow(id, random)),
      };
    },
  },
  "nested collections": {
    maxError: 0.1,
    build: (random, size) => createArray(size / 200, () => createArray(200, (id) => createRow(id, random))),
  },
  "rows that grow along a Map": {
    maxError: 0.08,
    build: (_random, size) =>
      new Map(createArray(size, (id) => [id, { text: createParsedString("x".repeat(20 + id / 100)) }])),
  },
  "references into a pool": {
    maxError: 0.05,
    build(random, size) {
      const shared = createPool(size / 30);
      return createArray(5 * size, () => selectRandom(shared, random));
    },
  },
  "rows that refer to a pool": {
    maxError: 0.1,
    build(random, size) {
      const shared = createPool(size / 12);
      return createArray(size, (id) => ({ id, owner: selectRandom(shared, random) }));
    },
  },
  "neighbours that share": {
    maxError: 0.15,
    build(_random, size) {
      const shared = createPool(size / 10);
      return createArray(size, (id) => ({ id, group: shared[Math.floor(id / 10)] }));
    },
  },
  "three indexes over the same rows": {
    maxError: 0.08,
    build(random, size) {
      const list = createArray(size, (id) => createRow(id, random));
      return { list, byId: new Map(list.map((each) => [each.id, each])), deeper: { sorted: list.toReversed() } };
    },
  },
  "lists that share their rows": {
    maxError: 0.35,
    build(random, size) {
      const rows = createArray(size / 2, (id) => createRow(id, random));
      return createArray(size / 30, () => createArray(50, () => selectRandom(rows, random)));
    },
  },
  "pages of one list": {
    maxError: 0.1,
    build(random, size) {
      const list = createArray(size, (id) => createRow(id, random));
      return {
        list,
        pages: createArray(size / 100, (page) => ({ page, rows: list.slice(100 * page, 100 * page + 100) })),
      };
    },
  },
  "views of shared buffers": {
    maxError: 0.15,
    build(_random, size) {
      const slabs = createArray(size / 50, () => new ArrayBuffer(8192));
      return createArray(size, (id) => new Uint8Array(slabs[Math.floor(id / 50)], (id % 50) * 100, 100));
    },
  },
  "a pool with favourites": {
    maxError: 0.7,
    build(random, size) {
      const shared = createPool(size / 3);
      return createArray(size, (id) => ({ id, owner: shared[Math.floor(shared.length ** random()) - 1] }));
    },
  },
  "a pool for half of the rows": {
    maxError: 0.3,
    build(random, size) {
      const shared = createPool(500);
      return createArray(size, (id) => ({
        id,
        owner: random() < 0.5 ? selectRandom(shared, random) : createPool(1)[0],
      }));
    },
  },
  "many chains": {
    maxError: 0.3,
    build: (random, size) =>
      createArray(size / 30, () =>
        createArray(Math.floor(200 * random()), Number).reduce((next, id) => ({ id, next }), null),
      ),
  },
  "rows with two closures": {
    maxError: 0.1,
    build: (_random, size) =>
      createArray(size / 20, (id) => {
        const samples = createArray(100, () => id);
        return { read: (index) => samples[index], add: (value) => samples.push(value) };
      }),
  },
  "rows that share long strings": {
    maxError: 0.15,
    build(random, size) {
      const texts = createArray(size / 20, (id) => createParsedString(`${id} ${"description ".repeat(20)}`));
      return createArray(size, (id) => ({
        id,
        shared: selectRandom(texts, random),
        copy: createParsedString("the same words in each row"),
      }));
    },
  },
  "a Map of linked nodes": {
    maxError: 0.1,
    build(random, size) {
      const nodes = createArray(size, (id) => ({ key: id, value: createRow(id, random), older: null, newer: null }));
      const lruOrder = nodes.map((node) => [random(), node]).sort((a, b) => a[0] - b[0]);
      for (const [index, [, node]] of lruOrder.entries())
        Object.assign(node, { older: lruOrder[index - 1]?.[1], newer: lruOrder[index + 1]?.[1] });
      return { byKey: new Map(nodes.map((node) => [node.key, node])), oldest: lruOrder[0][1] };
    },
  },
  "a tree with parents": {
    maxError: 0.7,
    build(random, size) {
      const nodes = [{ parent: null, children: [] }];
      while (nodes.length < size) {
        const parent = selectRandom(nodes, random);
        nodes.push({ parent, children: [] });
        parent.children.push(nodes.at(-1));
      }
      return nodes[0];
    },
  },
  "a hidden class for each row": {
    maxError: 0.05,
    build(_random, size) {
      class Row {}
      return createArray(size / 3, (id) => Object.assign(new Row(), { [`column${id}`]: id }));
    },
  },
  "a heavy tail": {
    // The smallest sample contains about three outliers.
    maxError: 0.5,
    build: (random, size) => createArray(size, () => new Uint8Array(random() < 0.002 ? 200_000 : 80)),
  },
  "a deep tree": { maxError: 0.3, build: (random, size) => createArray(size / 20_000, () => createTree(13, random)) },
};
