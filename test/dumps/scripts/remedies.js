// Lists the waste of some values, applies each remedy, and prints what the collector then frees.
import { randomUUID } from "node:crypto";
import { measure } from "heapweight/heap";
import { measureUsedBytes } from "../../support/gc-oracle.js";
import { createArray, createParsedString } from "../../support/values.js";

const ROWS = 2500;
const createRows = (createValue) => createArray(ROWS, createValue);
const shared = {};
const pushAll = (...items) => {
  const list = [];
  for (const item of items) list.push(item);
  return list;
};
const internAll = (texts, seen = new Map()) => texts.map((text) => seen.get(text) ?? seen.set(text, text).get(text));
const copyAll = (texts) => texts.map((text) => JSON.parse(JSON.stringify(text)));
const sliceAll = (lists) => lists.map((list) => list.slice());
const dropAll = (collections) => collections.map(() => undefined);

function createDictionaryRow(id) {
  const row = { secret: 1, id, owner: shared, name: "row", done: true, tags: null };
  delete row.secret;
  return row;
}

const cases = {
  cities: [
    "duplicate strings",
    () => createArray(4 * ROWS, (id) => createParsedString(`the city numbered ${id % 10}`)),
    internAll,
  ],
  titles: [
    "slices",
    () => createArray(100, (id) => createParsedString(`${id}`.padEnd(10_000, "x")).slice(0, 30)),
    copyAll,
  ],
  ids: ["concatenations", () => createRows(() => randomUUID()), copyAll],
  pages: [
    "concatenations",
    () =>
      createArray(3, (page) =>
        createArray(2000, (id) => createParsedString(`<p>paragraph ${page}.${id}</p>`)).reduce((a, b) => a + b),
      ),
    copyAll,
  ],
  owners: ["spare room", () => createRows(() => pushAll(shared, shared, shared)), sliceAll],
  counts: ["spare room", () => createRows((id) => pushAll(id)), sliceAll],
  lists: ["empty collections", () => createRows(() => []), dropAll],
  maps: ["empty collections", () => createRows((id) => (id % 2 ? new Map() : new Set())), dropAll],
  prices: [
    "boxed numbers",
    () =>
      Object.assign(
        new Array(5 * ROWS).fill(null),
        createArray(5 * ROWS, (id) => id + 0.5),
      ),
    (list) => Float64Array.from(list),
  ],
  records: ["dictionary mode", () => createRows(createDictionaryRow), (list) => list.map((row) => ({ ...row }))],
};

const values = Object.fromEntries(Object.entries(cases).map(([name, [, build]]) => [name, build()]));
const findWasteRow = ({ waste }, name) => waste.find(({ path }) => path.startsWith(`${name}[`));
const wasteful = await measure(values, { waste: true });
const results = [];
await measureUsedBytes();
let usedBytes = await measureUsedBytes();
for (const [name, [what, , remedy]] of Object.entries(cases)) {
  const before = usedBytes;
  (() => Object.assign(values, { [name]: remedy(values[name]) }))();
  usedBytes = await measureUsedBytes();
  results.push({ name, what, row: findWasteRow(wasteful, name), saved: before - usedBytes });
}
const remedied = await measure(values, { waste: true });
console.log(
  JSON.stringify(results.map((result) => ({ ...result, left: findWasteRow(remedied, result.name)?.bytes ?? 0 }))),
);
