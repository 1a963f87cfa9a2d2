import { estimate, estimateAsync } from "heapweight";
import { expect, onTestFinished, test } from "vitest";
import { mockClock } from "../support/clock.js";
import { createArray, createOrder } from "../support/values.js";

const orders = new Map(createArray(20_000, (id) => [id, createOrder(id)]));

/** Calls `work` on every turn of the event loop until the promise settles. */
async function runOnEachTurn(promise, work) {
  let isSettled = false;
  const runTurn = () => {
    if (isSettled) return;
    work();
    setImmediate(runTurn);
  };
  setImmediate(runTurn);
  return promise.finally(() => {
    isSettled = true;
  });
}

test("returns the same size, in slices, with progress", async () => {
  const totals = [];
  let turnCount = 0;
  // The clock moves a fixed step at each reading, so the number of slices does not depend on the machine.
  onTestFinished(mockClock(() => 1));
  const bytes = await runOnEachTurn(
    estimateAsync(orders, { onProgress: (progress) => totals.push(progress.bytes) }),
    () => turnCount++,
  );
  expect(bytes).toBe(estimate(orders));
  expect(turnCount).toBeGreaterThan(3);
  expect(totals).toEqual(totals.toSorted((a, b) => a - b));
  expect(totals.at(-1)).toBe(bytes);
});

test("calls can overlap", async () => {
  const list = [...orders.values()];
  expect(await Promise.all([estimateAsync(orders), estimateAsync(list)])).toEqual([estimate(orders), estimate(list)]);
});

test("rejects with the signal's reason", async () => {
  const controller = new AbortController();
  const onProgress = () => controller.abort(new Error("enough"));
  await expect(estimateAsync(orders, { signal: controller.signal, onProgress })).rejects.toThrow("enough");
  await expect(estimateAsync(1, { signal: controller.signal })).rejects.toThrow("enough");
});

test("terminates on a Map that is refilled faster than it is read", async () => {
  const queue = new Map(orders);
  let next = queue.size;
  const bytes = await runOnEachTurn(estimateAsync(queue), () => {
    for (let index = 0; index < 2000; index++) queue.set(next, createOrder(next)).delete(next++ - orders.size);
  });
  // It counts the rows that the Map had when it was reached, and at most those that it had later.
  expect(bytes / estimate(orders)).toBeGreaterThan(0.95);
  expect(bytes / estimate(queue)).toBeLessThan((1.2 * next) / orders.size);
});

test("terminates on a list that grows faster than it is read", async () => {
  let tail = { next: null };
  const head = tail;
  const appendNodes = () => {
    for (let index = 0; index < 50_000; index++) tail = tail.next = { index, next: null };
  };
  appendNodes();
  appendNodes();
  expect(await runOnEachTurn(estimateAsync(head), appendNodes)).toBe(estimate(head));
});

test("counts a row once although it changes between two visits", async () => {
  const rows = createArray(30_000, (id) => ({ id, hits: 0 }));
  const value = [rows, orders, rows.toReversed()];
  const updateRows = () => {
    for (const row of rows) row.hits++;
  };
  expect(await runOnEachTurn(estimateAsync(value), updateRows)).toBe(estimate(value));
});

test.each([{ signal: 1 }, { onProgress: 1 }, { budgetMs: 5 }])("%j is a TypeError that names it", async (options) => {
  await expect(estimateAsync(1, options)).rejects.toThrow(Object.keys(options)[0]);
});
