// Measures values in one snapshot, then drops them one by one and prints what the collector frees.
import { measure } from "heapweight/heap";
import { measureUsedBytes } from "../../support/gc-oracle.js";
import { createArray, createParsedString, createPayload } from "../../support/values.js";

const roots = {
  rows: createPayload(),
  buffer: new ArrayBuffer(1e6),
  key: {},
  keys: createArray(300, () => ({})),
  notes: new WeakMap(),
  target: createPayload(),
};

class Account {
  #history = createArray(50, (day) => day / 2);
  get days() {
    return this.#history.length;
  }
}

const builders = {
  records: () =>
    JSON.parse(JSON.stringify(createArray(5000, (id) => ({ id, price: id / 7, name: `the product ${id}` })))),
  irregular: () => JSON.parse(JSON.stringify(createArray(3000, (id) => ({ [`a${id % 60}`]: 1, [`b${id}`]: 2, c: 3 })))),
  table: () => Object.fromEntries(createArray(5000, (id) => [`key ${id}`, { id }])),
  collections: () =>
    new Map(
      createArray(1000, (id) => [createParsedString(`key number ${id}`), new Set(createArray(8, (item) => item))]),
    ),
  ropes: () =>
    createArray(2000, (id) =>
      createArray(6, (part) => createParsedString(`part ${part} of rope ${id}`)).reduce((a, b) => a + b),
    ),
  slice: () => ({ word: createParsedString("word ".repeat(100_000)).slice(5, 50) }),
  spareCapacity: () => createArray(2000, (id) => Object.assign([], { 0: id })),
  privateFields: () => createArray(1000, () => new Account()),
  closures: () =>
    createArray(
      500,
      (id, samples = new Float64Array(100)) =>
        () =>
          samples[id],
    ),
  proxy: () => new Proxy({ bytes: createPayload() }, {}),
  promise: () => ({ result: Promise.resolve(createPayload()) }),
  sharesRows: () => ({ own: createPayload(), rows: roots.rows }),
  viewOfHeldBuffer: () => ({ own: createPayload(), view: new Uint8Array(roots.buffer, 0, 8) }),
  weakTarget: () => ({ own: createPayload(), ref: new WeakRef(roots.target), set: new WeakSet([roots.target]) }),
  weakMapWithOuterKey: () => new WeakMap([[roots.key, createPayload()]]),
  keyOfOuterWeakMap() {
    const key = {};
    roots.notes.set(key, { key, bytes: createPayload() });
    return { key };
  },
  chainOfEphemerons() {
    const [map, first, second] = [new WeakMap(), {}, {}];
    return { map: map.set(second, createPayload()).set(first, second), first };
  },
  weakMapOfLongStrings: () =>
    new WeakMap(roots.keys.map((key, id) => [key, createParsedString(`${id}`.padEnd(2000, "x"))])),
  ownPrototype: () => Object.create({ bytes: createPayload() }),
};

const values = Object.values(builders).map((build) => build());
const reports = await Promise.all(values.map((value) => measure(value)));
const results = reports.map(({ bytes, retainedBytes }) => ({ bytes, retainedBytes, freed: 0 }));
let usedBytes = 0;
async function measureFreedBytes(index) {
  const before = usedBytes;
  values[index] = undefined;
  usedBytes = await measureUsedBytes();
  return before - usedBytes;
}

// Warm-up: the first measurements allocate memory that later ones reuse.
for (let round = 0; round < 6; round++) await measureFreedBytes(values.length);
for (let index = 0; index < results.length; index++) results[index].freed = await measureFreedBytes(index);
console.log(JSON.stringify(Object.fromEntries(Object.keys(builders).map((name, index) => [name, results[index]]))));
