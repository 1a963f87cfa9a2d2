// How often the range of a budgeted Report contains the full traversal's size: node bench/budget.js [NAME_PATTERN]
// With a pattern, each graph that matches it gets its own rows.
import { estimate, explain } from "heapweight";
import { LRUCache } from "lru-cache";
import { parseAst } from "rolldown/parseAst";
import { babelParse, parse as parseComponent } from "vue/compiler-sfc";
import { shapes } from "../test/sampling/shapes.js";
import { createArray, createParsedString, createRandom } from "../test/support/values.js";
import { createTable, readPackageFile } from "./inputs.js";
import { computeMedian, formatDuration, printTable } from "./results.js";

const BUDGETS_MS = [1, 20];
const TRIAL_COUNT = 20;
const SHAPE_ROW_COUNT = 60_000;

function createTemplate(sectionCount) {
  const formatItem = (id) => `<li :key="row.id" v-if="shown[${id}]"><b>{{ row.name }}</b> item ${id}</li>`;
  const formatList = (id) => `<ul id="s${id}">${createArray(1 + ((id * id) % 23), formatItem).join("")}</ul>`;
  return createParsedString(`<template>${createArray(sectionCount, formatList).join("")}</template>`);
}

const parseCopies = (count, specifier) => createArray(count, () => JSON.parse(readPackageFile(specifier)));
const builders = {
  "Babel's syntax tree": () => babelParse(readPackageFile("vue/dist/vue.runtime.global.js")),
  "Oxc's syntax tree": () => parseAst(readPackageFile("vue/dist/vue.global.js")),
  "a Vue template's tree": () => parseComponent(createTemplate(400)).descriptor.template.ast,
  "JSON Schemas": () => parseCopies(10, "@biomejs/biome/configuration_schema.json"),
  "copies of mime-db": () => parseCopies(40, "mime-db/db.json"),
  "an lru-cache": () =>
    createTable(80_000)
      .entries()
      .reduce((cache, [key, row]) => cache.set(key, row), new LRUCache({ max: 100_000 })),
  "pooled Buffers": () => createArray(100_000, (id) => Buffer.from(`message ${id} `.repeat(1 + (id % 9)))),
};
for (const [name, { build }] of Object.entries(shapes)) builders[name] = () => build(createRandom(1), SHAPE_ROW_COUNT);

/** The sizes in the result are multiples of the full traversal's. */
function runTrials(name) {
  const value = builders[name]();
  const fullBytes = estimate(value);
  return BUDGETS_MS.flatMap((budgetMs) =>
    createArray(TRIAL_COUNT, () => {
      const { bytes, low, high, elapsedMs } = explain(value, { budgetMs });
      return { name, budgetMs, elapsedMs, size: bytes / fullBytes, low: low / fullBytes, high: high / fullBytes };
    }),
  );
}

function summarizeTrials([label, trials]) {
  const fractions = [
    trials.filter(({ low, high }) => low <= 1 && 1 <= high).length / trials.length,
    computeMedian(trials.map(({ size }) => Math.abs(size - 1))),
    computeMedian(trials.map(({ low, high }) => high - low)),
  ];
  const medianMs = computeMedian(trials.map(({ elapsedMs }) => elapsedMs));
  return [label, ...fractions.map((fraction) => `${(100 * fraction).toFixed(1)}%`), formatDuration(medianMs)];
}

const [pattern] = process.argv.slice(2);
const trials = Object.keys(builders)
  .filter((name) => new RegExp(pattern).test(name))
  .flatMap(runTrials);
const groups = Map.groupBy(trials, ({ name, budgetMs }) => (pattern ? `${budgetMs}: ${name}` : budgetMs));
printTable(
  ["`budgetMs`", "Range contains the size", "Median error", "Median width of the range", "Median time"],
  [...groups].map(summarizeTrials),
);
