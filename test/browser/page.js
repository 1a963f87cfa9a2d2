// Runs in Chromium.
import { estimate, estimateAsync, explain } from "heapweight";
import { jvm } from "heapweight/jvm";
import { measureFreedBytes } from "../support/gc-oracle.js";
import { createArray, createOrder, reparseJson } from "../support/values.js";
import { countCopies, visibleRules } from "../v8/rules.js";

Object.assign(globalThis, {
  heapweight: { estimate, estimateAsync, explain, jvm },
  createOrders: (count) => reparseJson(createArray(count, createOrder)),
  measureRule(name) {
    const copies = countCopies(visibleRules[name], estimate);
    return measureFreedBytes(() => createArray(copies, visibleRules[name]), estimate).then((result) => ({
      ...result,
      copies,
    }));
  },
  measureJson: (text, copies) => measureFreedBytes(() => createArray(copies, () => JSON.parse(text)), estimate),
});
