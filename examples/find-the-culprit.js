// The undo history reaches every order, but it is the sessions that hold the memory.
import { explain } from "heapweight";

const createRange = (length) => Array.from({ length }, (_, index) => index);
const orders = createRange(20_000).map((id) => ({ id, total: id * 1.1, items: [{ sku: `stock-unit-${id}` }] }));
const state = {
  orders,
  undo: createRange(5).map(() => ({ rows: [...orders] })),
  sessions: new Map(createRange(5000).map((id) => [id, new Set(createRange(100))])),
};
console.log(explain(state));
