import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { readHeap } from "heapweight/heap";
import { beforeAll, describe, expect, test } from "vitest";
import { jdks } from "../jvm/oracle/run.js";
import { MB } from "../support/values.js";
import { createScratchDirectory, expectNear, findBranch, isSumConsistent, listBranches, run } from "./support.js";

const scratch = createScratchDirectory();
const source = fileURLToPath(new URL("java/Leaks.java", import.meta.url));

for (const version of [8, 17, 25])
  describe.skipIf(!jdks.has(version))(`a leaking JDK ${version}`, () => defineSuite(version));

function defineSuite(version) {
  const home = jdks.get(version);
  const directory = scratch.path(`jdk${version}`);
  const [before, after, optimized] = ["before", "after", "optimized"].map((name) => join(directory, `${name}.hprof`));
  let heapReport;

  beforeAll(async () => {
    mkdirSync(directory);
    await run(join(home, "bin/javac"), ["-d", directory, source]);
    await run(join(home, "bin/java"), ["-cp", directory, "Leaks", directory]);
    heapReport = await readHeap(after, { waste: true });
  });

  test("members of different classes have a row each, under the static field and not the local variable", () => {
    const rows = findBranch(heapReport, "Leaks.shapes").children.filter(({ kind }) => kind === "path");
    expect(rows).toMatchObject([
      { path: "Leaks.shapes[*]", type: "Leaks$Picture", count: 300 },
      { path: "Leaks.shapes[*]", type: "Leaks$Dot", count: 50_000 },
    ]);
    expect(isSumConsistent(heapReport)).toBe(true);
  });

  test.for([
    ['Leaks.byName.get("世界 7")', 2],
    ["Leaks.byId.get(5000000007)", 2],
    ['Leaks.byKey.get(Leaks$Key(name="eu", shard=7))', 2],
    ["(thread worker-1).Leaks.retainLocals()", 4],
    ["(thread worker-1).threadLocals[*]", 2],
    ["Leaks.plugins[*].classes[*].table", 4],
    ["(ClassValues of classes)[*].value", 2],
    ['Leaks["größe𝑥"]', 1],
  ])("%s is a row, and is accepted as a path", async ([path, megabytes]) => {
    expectNear(findBranch(heapReport, path)?.bytes, megabytes * MB, 0.02);
    expectNear((await readHeap(after, { path })).retainedBytes, megabytes * MB, 0.02);
  });

  test("a list that is referenced at both ends is one row with one retaining path", async () => {
    const [row, ...others] = listBranches(heapReport.tree).filter(
      ({ type, kind }) => type === "Leaks$Link" && kind !== "self",
    );
    expect([row.count, others]).toEqual([1000, []]);
    expect((await readHeap(after, { className: "Link" })).keptBy).toEqual([{ path: row.path, count: 1000 }]);
  });

  test("dropping class loaders frees the static fields of their classes", async () => {
    expectNear((await readHeap(after, { path: "Leaks.plugins" })).retainedBytes, 4 * MB, 0.03);
  });

  test("softly reachable bytes are reported separately", async () => {
    const report = await readHeap(after, { className: "Leaks$Cache" });
    expect(report.bytes).toBeLessThan(1000);
    expectNear(report.softBytes, 3 * MB, 0.01);
    expectNear(heapReport.softBytes, 3 * MB, 0.1);
  });

  test("a class may include its subclasses, and its largest instances are listed", async () => {
    await expect(readHeap(after, { className: "Shape" })).rejects.toThrow(/only of its subclasses/);
    const report = await readHeap(after, { className: "Shape", subclasses: true });
    expect(report.instances).toBe(50_300);
    expect(report.largest[0]).toMatchObject({ path: "Leaks.shapes[50017]", type: "Leaks$Picture" });
    expectNear(report.largest[0].bytes, 50_000, 0.01);
  });

  test("a list that only changed its field has not grown", async () => {
    const report = await readHeap(after, { since: before });
    expect(findBranch(report, "Leaks.done")).toMatchObject({ growth: 0, movedFrom: "Leaks.pending" });
    expect(findBranch(report, "Leaks.shapes").growth).toBe(findBranch(heapReport, "Leaks.shapes").bytes);
    expect(report.byType.find(({ type }) => type === "Leaks$Dot").countGrowth).toBe(50_000);
    expect(isSumConsistent(report)).toBe(true);
  });

  test("each remedy saves what the report says", async () => {
    const optimizedReport = await readHeap(optimized);
    const kinds = {
      cities: "duplicate strings",
      tags: "empty collections",
      prices: "boxed numbers",
      lists: "spare room",
    };
    for (const [field, what] of Object.entries(kinds)) {
      const path = `Leaks.${field}`;
      const row = heapReport.waste.find((item) => item.path.startsWith(path));
      expect(row.what).toBe(what);
      expectNear(row.bytes, findBranch(heapReport, path).bytes - findBranch(optimizedReport, path).bytes, 0.02);
    }
    expect(optimizedReport.waste).toBeUndefined();
    expect(JSON.stringify(heapReport)).not.toContain("SECRET");
  });

  test("names come from a gzipped dump too, and a truncated dump gives a partial report", async () => {
    const content = readFileSync(after);
    const compressed = await readHeap(scratch.save("packed", gzipSync(content, { level: 1 })));
    expect(compressed.tree).toEqual(heapReport.tree);
    const truncated = await readHeap(scratch.save("cut", content.subarray(0, content.length * 0.8)));
    expect([truncated.partial, isSumConsistent(truncated), heapReport.partial]).toEqual([true, true, undefined]);
    expect(truncated.bytes).toBeGreaterThan(0.6 * heapReport.bytes);
  });
}
