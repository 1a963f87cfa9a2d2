// Prints, for each rule that the model can follow, the bytes that the engine frees and our estimate.
import { estimate } from "heapweight";
import { measureFreedBytes } from "../support/gc-oracle.js";
import { createArray } from "../support/values.js";
import { countCopies, visibleRules } from "../v8/rules.js";

const results = {};
for (const [name, createValue] of Object.entries(visibleRules)) {
  const copies = countCopies(createValue, estimate, 3e6);
  results[name] = await measureFreedBytes(() => createArray(copies, createValue), estimate);
}
console.log(JSON.stringify(results));
