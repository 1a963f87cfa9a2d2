// Each sizer's result as a multiple of the bytes that the garbage collector frees when the value is dropped.
import { serialize } from "node:v8";
import { estimate } from "heapweight";
import { LRUCache } from "lru-cache";
import sizeof from "object-sizeof";
import { measureFreedBytes } from "../test/support/gc-oracle.js";
import { createArray, createOrder, createParsedString } from "../test/support/values.js";
import { createTable, inputs } from "./inputs.js";
import { printTable } from "./results.js";

const SLOT_BYTES = 8;
/** Enough that the collector's noise does not show. */
const MIN_JSON_LENGTH = 3e6;
const sizers = {
  "`estimate`": (value) => estimate(value),
  "`plain: true`": (value) => estimate(value, { plain: true }),
  "`object-sizeof`": (value) => Number(sizeof(value)),
  "`v8.serialize`": (value) => serialize(value).length,
};

function createCopier(inputName) {
  const texts = inputs[inputName]().map((value) => JSON.stringify(value));
  const copyCount = Math.ceil(MIN_JSON_LENGTH / texts.join("").length);
  return () => createArray(copyCount * texts.length, (index) => JSON.parse(texts[index % texts.length]));
}

const copyEntries = createCopier("100 B entry");
const template = createParsedString("<p>a template that every row uses</p>".repeat(20));
const cases = {
  "100 B entries, each sized alone": { build: copyEntries, isPerElement: true },
  "10 KB responses, each sized alone": { build: createCopier("10 KB response"), isPerElement: true },
  "600 KB schemas": { build: createCopier("600 KB schema") },
  "10 MB document": { build: createCopier("10 MB document") },
  Table: { build: () => createTable(50_000) },
  "An `lru-cache`": {
    build: () => copyEntries().reduce((cache, entry, id) => cache.set(id, entry), new LRUCache({ max: 50_000 })),
  },
  "Rows that share a template": { build: () => createArray(50_000, (id) => ({ id, template })) },
  "Arrays with unused capacity": {
    build: () => createArray(30_000, (id) => [id, id, id].filter((_, index) => index <= id % 3)),
  },
  "Records after a `delete`": {
    build: () => createArray(20_000, (id, user = { id, token: 1, role: 1 }) => delete user.token && user),
  },
  "Titles sliced from pages": {
    build: () => createArray(2000, (id) => createParsedString(`page ${id} `.repeat(500)).slice(0, 40)),
  },
  "An iterator over rows": { build: () => createArray(10_000, createOrder).values().drop(1) },
};

function computeTotal(computeSize, value, isPerElement) {
  try {
    return isPerElement ? value.reduce((sum, each) => sum + SLOT_BYTES + computeSize(each), 0) : computeSize(value);
  } catch {
    return undefined;
  }
}

const rows = [];
for (const [name, { build, isPerElement }] of Object.entries(cases)) {
  const { freed, measured } = await measureFreedBytes(build, (value) =>
    Object.values(sizers).map((computeSize) => computeTotal(computeSize, value, isPerElement)),
  );
  rows.push([name, ...measured.map((bytes) => (bytes === undefined ? "Throws" : (bytes / freed).toFixed(2)))]);
}
printTable(["Value", ...Object.keys(sizers)], rows);
