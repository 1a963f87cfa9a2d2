// What a lookup table takes in 8 worker threads, and on 200 JVM executors.
import { broadcastSize } from "heapweight";
import { jvm } from "heapweight/jvm";

const rates = Array.from({ length: 10_000 }, (_, id) => ({ id, region: `region-${id % 40}`, rate: id / 7 }));
console.log("workers", broadcastSize(rates, { copies: 8 }));
console.log("executors", broadcastSize(rates, { copies: 200, layout: jvm() }));
