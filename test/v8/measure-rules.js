// Prints, for each rule, the number of copies, the bytes that the engine frees for them, and our estimate.
import { estimate } from "heapweight";
import { measureUsedBytes } from "../support/gc-oracle.js";
import { createArray } from "../support/values.js";
import { builtRules, nodeRules } from "./built-rules.js";
import { countCopies, hiddenRules, visibleRules } from "./rules.js";

/** The values of a batch are dropped one at a time, so that each takes one collection. They must share no strings. */
const BATCH_SIZE = 8;
const BYTES_PER_RULE = process.env.HEAPWEIGHT_LARGE ? 3e6 : 5e5;
/** These also free hidden classes, or share their first and last Buffer pool, which must be a small share of the total. */
const LARGER_RULES = {
  "object of 127 fields": 3e6,
  "200 fields added to {}": 3e6,
  "many rare shapes that began as {}": 1e6,
  "irregular records": 3e6,
  "a key of its own in each object": 3e6,
  "pooled Buffer": 2e7,
};

const rules = Object.entries({ ...visibleRules, ...hiddenRules, ...builtRules, ...nodeRules });
const results = {};
const roots = new Map();

function addRoot([name, createValue]) {
  const copies = countCopies(createValue, estimate, LARGER_RULES[name] ?? BYTES_PER_RULE);
  roots.set(name, createArray(copies, createValue));
  results[name] = { copies, measured: estimate(roots.get(name)) };
}

while (rules.length > 0) {
  rules.splice(0, BATCH_SIZE).forEach(addRoot);
  let usedBytes = await measureUsedBytes();
  for (const name of roots.keys()) {
    roots.set(name, undefined);
    const remainingBytes = await measureUsedBytes(1);
    results[name].freed = usedBytes - remainingBytes;
    usedBytes = remainingBytes;
  }
  roots.clear();
}
console.log(JSON.stringify(results));
