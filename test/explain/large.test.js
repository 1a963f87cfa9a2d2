// The members of a large collection are merged into shared nodes, except with `waste`, whose Report is the reference.
import { explain } from "heapweight";
import { expect, test } from "vitest";
import { runInChild } from "../support/child.js";
import { createArray, createOrder, createPayload, reparseJson } from "../support/values.js";

const getOutline = ({ kind, path, type, bytes, count, objects, children }) => ({
  kind,
  path,
  type,
  bytes,
  count,
  objects,
  children: children.map(getOutline),
});
const createRows = () => reparseJson(createArray(process.env.HEAPWEIGHT_LARGE ? 15_000 : 4000, createOrder));

test.each(
  Object.entries({
    "a table": () => new Map(createRows().map((row) => [row.id, row])),
    "rows that share an early object": (shop = { data: createPayload() }) =>
      createRows().map((row) => ({ ...row, shop })),
    "a late row that is reached twice": (all = createRows()) => ({ all, selected: all.at(-7) }),
    "a late outlier": (all = createRows()) => Object.assign(all.at(-7), { data: createPayload() }) && all,
    "a late outlier string": () => [...createRows(), JSON.stringify(createArray(200_000, (id) => id))],
  }),
)("%s has the same Report either way", (_name, build) => {
  const value = build();
  const [merged, unmerged] = [explain(value), explain(value, { waste: true })];
  expect(getOutline(merged.tree)).toEqual(getOutline(unmerged.tree));
  expect([merged.objects, merged.bytes]).toEqual([unmerged.objects, unmerged.bytes]);
});

test("Maps whose rows are shared are read from the heap without the fallback", () => {
  const { method, bytes, expected } = runInChild(({ estimate, explain, createArray }) => {
    const list = createArray(60_000, (id) => ({ id, email: `customer-${id}@example.com` }));
    const value = {
      list,
      byEmail: new Map(list.map((row) => [row.email, row])),
      byName: new Map(list.map((row) => [`name ${row.id}`, row])),
    };
    globalThis.gc();
    const { method, bytes } = explain(value);
    return { method, bytes, expected: estimate(value) };
  });
  expect([method, bytes]).toEqual(["heap", expected]);
});
