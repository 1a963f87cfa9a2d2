// Three ways to size a large value without blocking the event loop for a full traversal.
import { estimate, estimateAsync } from "heapweight";

const table = new Map(Array.from({ length: 200_000 }, (_, id) => [id, { id, scores: [id, id / 3] }]));
console.log("over 1 MB:", estimate(table, { limit: 1e6 }) > 1e6);
console.log("from a sample:", estimate(table, { budgetMs: 20 }));
console.log("in slices:", await estimateAsync(table, { signal: AbortSignal.timeout(30_000) }));
