// Prints our estimate for each visible rule. The arguments are the numbers of copies, in the order of the rules.
import { estimate } from "heapweight";
import { createArray } from "../support/values.js";
import { visibleRules } from "./rules.js";

const copyCounts = process.argv.slice(2).map(Number);
const sizes = Object.entries(visibleRules).map(([name, createValue], index) => [
  name,
  estimate(createArray(copyCounts[index], createValue)),
]);
console.log(JSON.stringify(Object.fromEntries(sizes)));
