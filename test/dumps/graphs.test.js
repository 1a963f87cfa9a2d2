import * as fc from "fast-check";
import { readHeap } from "heapweight/heap";
import { expect, test } from "vitest";
import { isLarge, scaleRunCount } from "../support/scale.js";
import { expectOnlyCleanFailures } from "./mutations.js";
import { createScratchDirectory, isSumConsistent, listBranches, sum } from "./support.js";
import { createSnapshot } from "./writers.js";

const scratch = createScratchDirectory();
const SIZE = 14;
const index = fc.integer({ min: 1, max: SIZE - 1 });
const createPairArbitrary = (maxLength) => fc.array(fc.tuple(index, index), { maxLength, size: "max" });

/** Node 1 is the root's only child. Each size is a distinct power of two, so a sum identifies a set of nodes. */
function createNodes(strong, weak = [], entries = []) {
  const nodes = Array.from({ length: SIZE }, (_, node) => ({
    kind: "object",
    name: `C${node}`,
    bytes: 2 ** node,
    edges: [],
  }));
  nodes[0] = { kind: "synthetic", name: "", bytes: 0, edges: [["property", "top", 1]] };
  for (const [from, to] of strong) nodes[from].edges.push(["property", `to${to}`, to]);
  for (const [from, to] of weak) nodes[from].edges.push(["weak", "target", to]);
  for (const [map, key, value] of entries) {
    const edge = [
      "internal",
      `1 / part of key (C @${key}) -> value (C @${value}) pair in WeakMap (table @${nodes.length})`,
      value,
    ];
    nodes[map].edges.push(["internal", "table", nodes.length]);
    nodes[key].edges.push(edge);
    nodes.push({ kind: "array", name: "", bytes: 0, edges: [["weak", "3", key], ["weak", "4", value], edge] });
  }
  return nodes;
}

/** Computes reachability by fixed-point iteration. Returns the distance of each reachable node. */
function computeDistances(starts, strong, entries = [], dropped = undefined) {
  const alive = new Map(starts.filter((node) => node !== dropped).map((node) => [node, 0]));
  for (let distance = 1; distance <= SIZE; distance++) {
    const retained = [
      ...strong.filter(([from]) => alive.has(from)).map(([, to]) => to),
      ...entries.filter(([map, key]) => alive.has(map) && alive.has(key)).map(([, , value]) => value),
    ];
    for (const node of retained) if (node !== dropped && !alive.has(node)) alive.set(node, distance);
  }
  return alive;
}
const sumSizes = (alive) => sum([...alive.keys()].map((node) => 2 ** node));
const readNodes = (nodes, className) => readHeap(scratch.save("graph", createSnapshot(nodes)), { className });

test("reach and retention follow their definitions, with weak edges and WeakMap entries", () =>
  fc.assert(
    fc.property(
      createPairArbitrary(22),
      createPairArbitrary(5),
      fc.array(fc.tuple(index, index, index), { maxLength: 4 }),
      index,
      async (strong, weak, entries, selected) => {
        const report = await readNodes(createNodes(strong, weak, entries), `C${selected}`);
        const throughMaps = entries.map(([map, , value]) => [map, value]);
        expect(report.bytes).toBe(sumSizes(computeDistances([selected], [...strong, ...throughMaps])));
        expect(report.retainedBytes).toBe(
          sumSizes(computeDistances([1, selected], strong, entries)) -
            sumSizes(computeDistances([1], strong, entries, selected)),
        );
        expect(isSumConsistent(report)).toBe(true);
      },
    ),
    { seed: 7, numRuns: scaleRunCount(300) },
  ));

test("a retaining path exists in the graph, and is the shortest", () =>
  fc.assert(
    fc.property(createPairArbitrary(40), createPairArbitrary(5), index, async (strong, weak, selected) => {
      const { keptBy } = await readNodes(createNodes(strong, weak), `C${selected}`);
      const distance = computeDistances([1], strong).get(selected);
      expect(keptBy).toHaveLength(distance === undefined ? 0 : 1);
      if (distance === undefined) return;
      const pathNodes = [1, ...keptBy[0].path.split(".to").slice(1).map(Number)];
      expect([pathNodes.length - 1, pathNodes.at(-1)]).toEqual([distance, selected]);
      for (let depth = 1; depth < pathNodes.length; depth++)
        expect(strong).toContainEqual(pathNodes.slice(depth - 1, depth + 1));
    }),
    { seed: 7, numRuns: scaleRunCount(300) },
  ));

test("each branch has the retained size of its object and a shortest path", () =>
  fc.assert(
    fc.property(createPairArbitrary(30), async (strong) => {
      const { tree } = await readNodes(createNodes(strong), "C1");
      const all = computeDistances([1], strong);
      const branches = listBranches(tree).filter(({ kind }) => kind === "path" || kind === "shared");
      expect(branches).toHaveLength(all.size);
      for (const { type, bytes, path } of branches) {
        const node = Number(type.slice(1));
        expect(bytes).toBe(sumSizes(all) - sumSizes(computeDistances([1], strong, [], node)));
        expect(path.split("to").length - 1).toBe(all.get(node));
      }
    }),
    { seed: 7, numRuns: scaleRunCount(300) },
  ));

test("a property whose name is truncated has a placeholder in its path", async () => {
  const nodes = [
    { kind: "synthetic", name: "", bytes: 0, edges: [["internal", "first", 1]] },
    { kind: "object", name: "Shop", bytes: 16, edges: [["property", "orders", 2]] },
    { kind: "object", name: "Orders", bytes: 800, edges: [] },
  ];
  const text = createSnapshot(nodes);
  const { tree } = await readHeap(scratch.save("cut", text.slice(0, text.indexOf('"orders"'))));
  expect(tree.children[0].children[0]).toMatchObject({ path: '[*]["(missing name)"]', bytes: 800 });
});

test("a chain that is deeper than the call stack, linked both ways, needs no recursion", async () => {
  const length = isLarge ? 200_000 : 25_000;
  const listEdges = (node) => [
    ["property", "next", Math.min(node + 1, length)],
    ["property", "previous", Math.max(node - 1, 1)],
  ];
  const nodes = Array.from({ length: length + 1 }, (_, node) => ({
    kind: "object",
    name: node === length ? "Last" : "Link",
    bytes: 24,
    edges: listEdges(node),
  }));
  const report = await readNodes(nodes, "Last");
  expect(report).toMatchObject({ bytes: 24 * length, retainedBytes: 24 });
  expect(report.keptBy[0].path).toMatch(/^next\.next.{1,200}$/);
});

test("mutations of a tiny snapshot, which reach every part of it, give a consistent report or a clear error", () => {
  const nodes = createNodes(
    [
      [1, 2],
      [2, 3],
      [3, 1],
      [1, 4],
      [4, 3],
    ],
    [[2, 5]],
    [[2, 4, 6]],
  );
  return expectOnlyCleanFailures(Buffer.from(createSnapshot(nodes)), scratch, { rounds: 400, className: "C2" });
});
