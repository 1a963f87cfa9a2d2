// Reads a random graph through a source that applies the damage which the argument names, and prints the results.
import { TreeReader } from "../../src/heap/explain/tree-reader.js";
import { HeapReader } from "../../src/heap/reader.js";
import { DEFAULT_OPTIONS } from "../../src/heap/traversal/traversal.js";
import { createArray, createRandom } from "../support/values.js";
import { corruptions, openDamagedSource } from "./damaged-source.js";
import { createGraph } from "./random-graph.js";

const damage = corruptions[process.argv[2]];
const value = createArray(10, createGraph);
const random = createRandom(1);
let damageRate = 0;
const source = openDamagedSource((ints) => {
  for (let count = Math.floor(damageRate * ints.length + random()); count > 0; count--) {
    damage(ints, 2 * Math.floor((random() * ints.length) / 2), random);
  }
});

function readSize(traversal) {
  traversal.finish();
  new TreeReader(traversal, { keepsRows: false, includesWaste: true }).read();
  return traversal.bytes;
}

const results = { sizes: [], errors: [] };
const MIN_RUNS = process.env.HEAPWEIGHT_LARGE ? 60 : 15;
const MAX_RUNS = 100;
// Which words are damaged depends on addresses, so the runs continue until enough of them have changed the size.
for (let run = 0; run < MIN_RUNS || (run < MAX_RUNS && new Set(results.sizes).size <= 5); run++) {
  damageRate = 10 ** (-4 + 3 * random());
  // A reader caches what it knows about maps, so one that had seen damage would invalidate the later runs.
  const reader = new HeapReader(source);
  try {
    results.sizes.push(reader.read({ value }, { ...DEFAULT_OPTIONS, tracksSharing: true }, readSize));
  } catch (error) {
    results.errors.push(error.message);
  }
}
console.log(JSON.stringify(results));
