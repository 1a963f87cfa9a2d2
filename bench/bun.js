// The estimate for V8 as a multiple of JavaScriptCore's heap usage: bun bench/bun.js
import { heapStats } from "bun:jsc";
import { estimate } from "heapweight";
import { inputs } from "./inputs.js";

async function measureUsedBytes() {
  for (let pass = 0; pass < 3; pass++) {
    await Bun.sleep(1);
    Bun.gc(true);
  }
  return heapStats().heapSize;
}

// Nothing is dropped, because a conservative collector may keep it.
const roots = [];
for (const [name, loadValues] of Object.entries(inputs)) {
  const source = loadValues();
  const text = JSON.stringify(source);
  roots.push(source, text);
  const before = await measureUsedBytes();
  roots.push(Array.from({ length: Math.ceil(2e7 / text.length) }, () => JSON.parse(text)));
  const heapBytes = (await measureUsedBytes()) - before;
  console.log(`${name}: the estimate is ${(estimate(roots.at(-1)) / heapBytes).toFixed(2)} times the heap`);
}
