// Groups events in memory, and writes them out whenever they pass a limit.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SizeTracker } from "heapweight";

const LIMIT_BYTES = 4e6;
const directory = mkdtempSync(join(tmpdir(), "spill-"));
const buffer = new Map();
const tracker = new SizeTracker(buffer);
let spillCount = 0;

function spillBuffer() {
  writeFileSync(join(directory, `${spillCount++}.json`), JSON.stringify([...buffer]));
  console.log(`spilled ${buffer.size} events at ${tracker.bytes} bytes`);
  buffer.clear();
}

for (let id = 0; id < 60_000; id++) {
  buffer.set(id, { id, path: `/products/${id % 997}/reviews`, time: new Date() });
  tracker.afterUpdate();
  if (tracker.bytes > LIMIT_BYTES) spillBuffer();
}
spillBuffer();
rmSync(directory, { recursive: true });
