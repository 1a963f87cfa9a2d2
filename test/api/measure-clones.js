// Prints, for each value, what a real worker frees when it drops its copy.
import { once } from "node:events";
import { isMainThread, parentPort, Worker } from "node:worker_threads";
import { broadcastSize } from "heapweight";
import { measureFreedBytes } from "../support/gc-oracle.js";
import { cloneCases } from "./clone-cases.js";

if (isMainThread) {
  const worker = new Worker(new URL(import.meta.url));
  const results = {};
  for (const [name, build] of Object.entries(cloneCases)) {
    const value = build();
    worker.postMessage(value);
    const [freed] = await once(worker, "message");
    results[name] = { freed, ...broadcastSize(value) };
  }
  await worker.terminate();
  console.log(JSON.stringify(results));
} else {
  const receivedValues = [];
  const postFreedBytes = async () =>
    parentPort.postMessage((await measureFreedBytes(() => receivedValues.pop())).freed);
  parentPort.on("message", (value) => {
    receivedValues.push(value);
    setTimeout(postFreedBytes);
  });
}
