import { explain } from "heapweight";
import { expect, test } from "vitest";
import { listBranches } from "../dumps/support.js";
import { createArray, createPayload, MB } from "../support/values.js";

const listRows = (value) =>
  listBranches(explain(value).tree).filter(({ kind }) => kind === "path" || kind === "shared");

class Small {}
class Big {
  data = createPayload(10_000);
}
class Link {
  next = null;
  previous = null;
  data = createPayload(100);
}

function createDoublyLinkedList(length) {
  const links = createArray(length, () => new Link());
  links.forEach(
    (link, index) => void Object.assign(link, { next: links[index + 1] ?? null, previous: links[index - 1] ?? null }),
  );
  return { first: links[0], last: links.at(-1) };
}

test("members of different classes have a row each, and the rare ones a row that says so", () => {
  const items = [
    ...createArray(10_000, () => new Small()),
    ...createArray(300, () => new Big()),
    new Date(),
    new Map(),
  ];
  expect(listRows({ items }).filter(({ path }) => path === "items[*]")).toMatchObject([
    { type: "Big", count: 300 },
    { type: "Small", count: 10_000 },
    { type: "Map", detail: "and others", count: 2 },
  ]);
});

test("shared values with one field's name keep their own paths", () => {
  const [first, second] = [createPayload(2 * MB), createPayload()];
  const value = {
    a: { inner: { data: first } },
    b: { inner: { data: second } },
    c: { d: { e: { f: { first, second } } } },
  };
  expect(
    listRows(value)
      .filter(({ kind }) => kind === "shared")
      .map(({ path, count }) => [path, count]),
  ).toEqual([
    ["a.inner.data", 1],
    ["b.inner.data", 1],
  ]);
});

test("a retainer of one row does not name all rows, and the retainers that are not listed are counted", () => {
  const rows = createArray(100, () => createPayload(1000));
  const copies = Object.fromEntries([..."abcde"].map((name) => [name, rows.slice()]));
  const [row] = listRows({ selected: rows[0], table: { rows }, history: { old: copies } }).filter(
    ({ count }) => count > 90,
  );
  expect(row).toMatchObject({ path: "table.rows[*]", heldBy: { length: 6 } });
  expect(String(explain({ copies }))).toMatch(/shared by (copies\.\w\[\*\](, )?){4} and 1 more/);
});

test("a path does not depend on the order of the fields", () => {
  const rows = createArray(100, () => createPayload(1000));
  const listPaths = (value) =>
    listRows(value)
      .map(({ path }) => path)
      .sort();
  expect(listPaths({ b: rows, a: rows.slice() })).toEqual(listPaths({ a: rows.slice(), b: rows }));
});

test.each([
  [
    "a list",
    "Object",
    "list.(linked by rest)",
    () => createArray(1000, Number).reduce((rest, id) => ({ id, rest }), null),
  ],
  ["a list that is held at both ends", "Link", /^list\.(first|last)\.\(linked by /, () => createDoublyLinkedList(1000)],
])("%s is one row", (_name, type, path, build) => {
  const rows = listRows({ list: build() }).filter((row) => row.type === type && row.path !== "");
  expect(rows).toMatchObject([{ count: 1000 }]);
  expect(rows[0].path).toMatch(path);
});

test("a binary tree is one row, and records that merely nest are no list", () => {
  const createTree = (depth) => (depth === 0 ? null : { left: createTree(depth - 1), right: createTree(depth - 1) });
  expect(listRows({ root: createTree(10) }).slice(1)).toMatchObject([
    { path: "root.(linked by left, right)", count: 1023 },
  ]);
  expect(listRows(createArray(100, () => ({ data: { data: {} } }))).at(-1).path).toBe("[*].data.data");
});

test("the many names of irregular records are merged like a table's keys", () => {
  const records = createArray(5000, (id) => ({ [`key${id}`]: { id } }));
  expect(
    listRows(records)
      .filter(({ path }) => path.startsWith("["))
      .map(({ path, count }) => [path, count]),
  ).toEqual([
    ["[*]", 5000],
    ["[*][*]", 5000],
  ]);
});

test("a class that is named at run time has that name", () => {
  const computed = ((name) => ({ [name]: class {} })[name])("Part0");
  const renamed = Object.defineProperty(class a {}, "name", { value: "Invoice" });
  expect([computed, renamed].map((type) => explain(new type()).tree.type)).toEqual(["Part0", "Invoice"]);
});
