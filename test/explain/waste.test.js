import { explain } from "heapweight";
import { jvm } from "heapweight/jvm";
import { expect, test } from "vitest";
import { runInChild } from "../support/child.js";
import { createArray, createOrder, reparseJson } from "../support/values.js";

const results = runInChild(async ({ explain, measureFreedBytesAfterRead, createArray, copyString }) => {
  const COUNTRIES = createArray(20, (id) => copyString(`the name of country number ${id}`));
  const NONE = [];
  const rowCount = process.env.HEAPWEIGHT_LARGE ? 50_000 : 4000;
  const deleteToken = (user) => delete user.token && user;
  /** How to make a wasteful field, and the same after the remedy. */
  const fields = {
    "duplicate strings": [(id) => copyString(COUNTRIES[id % 20]), (id) => COUNTRIES[id % 20]],
    concatenations: [(id) => `customer number ${id}`, (id) => copyString(`customer number ${id}`)],
    slices: [(id) => copyString(`${id}`.padEnd(300)).slice(0, 20), (id) => copyString(`${id}`.padEnd(20))],
    "spare room": [(id) => [id].filter(() => true), (id) => [id].filter(() => true).slice()],
    "empty collections": [() => new Map(), () => NONE],
    "boxed numbers": [(id) => id + 0.5, (id) => id],
    "dictionary mode": [(id) => deleteToken({ id, token: 1, role: 1 }), (id) => ({ id, role: 1 })],
  };
  const results = {};
  for (const [what, [wasteful, remedied]] of Object.entries(fields)) {
    const createBuilder = (createField) => () => {
      const rows = createArray(rowCount, (id) => ({ none: null, field: null, id }));
      for (const row of rows) row.field = createField(row.id);
      return { rows };
    };
    const before = await measureFreedBytesAfterRead(
      createBuilder(wasteful),
      (value) => explain(value, { waste: true }).waste,
    );
    const after = await measureFreedBytesAfterRead(
      createBuilder(remedied),
      (value) => explain(value, { waste: true }).waste,
    );
    results[what] = {
      rowCount,
      waste: before.measured,
      savedBytes: before.freed - after.freed,
      remainingWaste: after.measured,
    };
  }
  return results;
});

test.each(Object.entries(results))(
  "the remedy for %s saves what the Report says",
  (what, { rowCount, waste, savedBytes, remainingWaste }) => {
    expect(waste[0]).toMatchObject({ what, path: "rows[*].field" });
    expect(Math.abs(waste[0].bytes / savedBytes - 1)).toBeLessThan(0.15);
    expect(Math.abs(waste[0].count / rowCount - 1)).toBeLessThan(0.15);
    expect(remainingWaste.reduce((sum, { bytes }) => sum + bytes, 0)).toBeLessThan(0.01 * savedBytes);
  },
);

test("a Report with waste holds no string contents", () => {
  const rows = reparseJson(
    createArray(200, (id) => ({ ...createOrder(id), password: "correct horse battery staple" })),
  );
  const report = explain(rows, { waste: true });
  expect(report.waste[0]).toMatchObject({ what: "duplicate strings", path: "[*].password", count: 199 });
  expect(JSON.stringify(report)).not.toContain("horse");
});

test("waste is rejected with a budget or another layout", () => {
  expect(() => explain([], { waste: true, budgetMs: 5 })).toThrow("received options.budgetMs 5");
  expect(() => explain([], { waste: true, layout: jvm() })).toThrow("received options.layout");
});
