import { constants } from "node:buffer";
import { readFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { heapFormatOf, readHeap } from "heapweight/heap";
import { beforeAll, describe, expect, test } from "vitest";
import { isLarge } from "../support/scale.js";
import { expectOnlyCleanFailures, getReadError } from "./mutations.js";
import { createScratchDirectory, expectNear, findBranch, isSumConsistent, listBranches, run, sum } from "./support.js";
import { createSnapshot } from "./writers.js";

const scratch = createScratchDirectory();
const file = scratch.path("app.heapsnapshot");
const omitElapsedTime = ({ elapsedMs, ...rest }) => rest;
const TINY_SNAPSHOT = createSnapshot([
  { kind: "synthetic", name: "", bytes: 0, edges: [["internal", "first", 1]] },
  { kind: "object", name: "Session", bytes: 16, edges: [] },
]);
const progressEvents = [];
let text;
let heapReport;

beforeAll(async () => {
  await run(process.execPath, [fileURLToPath(new URL("scripts/app.js", import.meta.url)), file]);
  text = readFileSync(file, "utf8");
  heapReport = await readHeap(file, { onProgress: (event) => progressEvents.push(event) });
});

test("the whole heap has every node's bytes, once", () => {
  const { snapshot, nodes } = JSON.parse(text);
  const fields = snapshot.meta.node_fields;
  expect(heapReport.bytes).toBe(
    sum(nodes.filter((_, index) => fields[index % fields.length] === "self_size")) + (snapshot.extra_native_bytes ?? 0),
  );
  expect(isSumConsistent(heapReport)).toBe(true);
});

test("the largest retainers come first, under the names of their modules", () => {
  const paths = listBranches(heapReport.tree)
    .filter(({ bytes }) => bytes > 2e6 && bytes < 6e6)
    .map(({ path }) => path);
  expect(paths[0]).toBe("app.js.exported");
  expect(paths).toEqual(expect.arrayContaining(["app.js.sessions[*].cart", "globalThis.leak"]));
  expect(JSON.stringify(heapReport)).not.toContain("SECRET");
});

test("a WeakMap's value is listed under its key", () => {
  expect(findBranch(heapReport, "globalThis.key.(WeakMap value)").bytes).toBeGreaterThan(1e6);
});

test("className reports the reachable size, the retained size and the retainers of the instances", async () => {
  const report = await readHeap(file, { className: "Session" });
  expect(report.instances).toBe(1201);
  expect(findBranch(report, "[*].cart").count).toBe(1201);
  expect((report.bytes - report.retainedBytes) / 500_000).toBeCloseTo(1, 1);
  expect(report.keptBy).toEqual([
    { path: "app.js.sessions[*]", count: 1000 },
    { path: "app.js.byName[*]", count: 200 },
    { path: "globalThis.near.admin", count: 1 },
  ]);
});

describe("irregular values", () => {
  let report;
  beforeAll(async () => {
    report = await readHeap(file, { path: "globalThis.state" });
  });

  test("memory whose size a snapshot omits is listed as unseen, and leaves the range unbounded", () => {
    expect(report.unseen).toEqual([
      { what: expect.stringContaining("WebAssembly.Memory"), count: 1, paths: ["globalThis.state.unread"] },
      { what: expect.stringContaining("SharedArrayBuffer"), count: 1, paths: ["globalThis.state.growable"] },
    ]);
    expect(report.high).toBe(Number.POSITIVE_INFINITY);
    expectNear(findBranch(report, "globalThis.state.read").bytes, 10 * 2 ** 16, 0.001);
  });

  test.for(["instance", "dictionary"])("an own __proto__ property of the %s counts as data", async (field) => {
    const path = `globalThis.state.${field}.__proto__`;
    expectNear(findBranch(report, path).bytes, 1e6, 0.001);
    expect((await readHeap(file, { path })).tree).toMatchObject({ type: "ArrayBuffer", count: 1 });
  });

  test("an own __proto__ property does not hide the superclasses", async () => {
    expect((await readHeap(file, { className: "Base", subclasses: true })).instances).toBe(1);
  });
});

test("native memory that only the header counts is in the whole heap, and in no value", async () => {
  const saveWithExtraBytes = (bytes) =>
    scratch.save("extra", TINY_SNAPSHOT.replace('"node_count"', `"extra_native_bytes":${bytes},"node_count"`));
  const without = await readHeap(saveWithExtraBytes(0));
  expect((await readHeap(saveWithExtraBytes(5e6))).bytes - without.bytes).toBe(5e6);
  expect(JSON.stringify(await readHeap(saveWithExtraBytes(5e6), { className: "Session" }))).not.toContain(
    "native memory",
  );
});

test("an unknown class gets a suggestion", async () => {
  await expect(readHeap(scratch.save("tiny", TINY_SNAPSHOT), { className: "sessio" })).rejects.toThrow(
    /no instance of a class "sessio"; did you mean Session/,
  );
});

test("gzip, a byte-order mark, CRLF and a URL change nothing", async () => {
  const saved = scratch.save("saved", gzipSync(`\ufeff${text.replaceAll("\n", "\r\n")}`, { level: 1 }));
  expect(await heapFormatOf(saved)).toBe("heapsnapshot");
  expect(omitElapsedTime(await readHeap(pathToFileURL(saved)))).toEqual(omitElapsedTime(heapReport));
});

test("whitespace may span chunks, and a file may be longer than the longest string", async () => {
  const padding = Buffer.alloc(2 ** 22, " ");
  const middle = TINY_SNAPSHOT.indexOf('"edges":[') + '"edges":['.length;
  const memberCount = isLarge ? Math.ceil(constants.MAX_STRING_LENGTH / padding.length) : 1;
  const members = Array(memberCount).fill(gzipSync(padding, { level: 1 }));
  const parts = [gzipSync(TINY_SNAPSHOT.slice(0, middle)), ...members, gzipSync(TINY_SNAPSHOT.slice(middle))];
  expect((await readHeap(scratch.save("long", Buffer.concat(parts)))).bytes).toBe(16);
});

test("progress runs through the phases, and a signal stops it", async () => {
  expect([...new Set(progressEvents.map(({ phase }) => phase))]).toEqual(["reading", "tracing", "analysing"]);
  expect(progressEvents.every(({ done, total }) => done <= total)).toBe(true);

  for (const path of [file, scratch.save("compressed", gzipSync(text, { level: 0 }))]) {
    const controller = new AbortController();
    const onProgress = () => controller.abort(new Error("enough"));
    await expect(readHeap(path, { signal: controller.signal, onProgress })).rejects.toThrow("enough");
  }
});

test.for([
  ["a huge count", /"node_count":\d+/, '"node_count":2000000000', /nodes differs from the header's 2000000000/],
  ["a count past the limit", /"edge_count":\d+/, '"edge_count":9000000000', /^too large: 9000000000 edges/],
  ["a missing field", '"self_size"', '"size"', /no valid node_fields/],
  ["a letter", /("nodes":\[\d+),/, "$1x,", /unexpected 0x78 in the nodes/],
  ["an edge between nodes", /("edges":\[\d+,\d+),\d+/, "$1,1", /to_node 1 is not the index of a node/],
  ["a name past the strings", /("nodes":\[\d+),\d+/, "$1,99999999", /string 99999999 is used/],
  ["no strings", '"strings":', '"others":', /no strings/],
  ["a second document", /$/, "{}", /after the snapshot/],
])("%s throws an error with its cause", async ([, pattern, replacement, cause]) => {
  expect((await getReadError(scratch.save("bad", text.replace(pattern, replacement)))).message).toMatch(cause);
});

test("the error has the offset of the invalid byte", async () => {
  const offset = text.indexOf(",", text.indexOf('"edges":[') + 100_000);
  const error = await getReadError(scratch.save("bad", `${text.slice(0, offset)};${text.slice(offset + 1)}`));
  expect(error.offset).toBe(offset);
});

test("mutations give a consistent report or a clear error", () =>
  expectOnlyCleanFailures(Buffer.from(text), scratch, { rounds: 12, className: "Session" }));
