// Caps an lru-cache at 5 MB of real heap.
import { entrySize, estimate } from "heapweight";
import { LRUCache } from "lru-cache";

const cache = new LRUCache({ maxSize: 5e6, sizeCalculation: entrySize });
for (let id = 0; id < 50_000; id++) {
  cache.set(`/products/${id}`, JSON.parse(`{"id":${id},"title":"Product number ${id}","price":${id}.5}`));
}
console.log(`${cache.size} entries, ${estimate(cache)} bytes`);
