import { join } from "node:path";
import { readHeap } from "heapweight/heap";
import { describe, expect, test } from "vitest";
import { jdks } from "../jvm/oracle/run.js";
import { createScratchDirectory, expectNear, findBranch, getBytesByType, listBranches, run } from "./support.js";

const MIB = 2 ** 20;
const scratch = createScratchDirectory();
let dumpCount = 0;

async function createDump(version, className, flags) {
  const file = scratch.path(`${dumpCount++}.hprof`);
  const bin = join(jdks.get(version), "bin");
  await run(join(bin, "javac"), ["-d", scratch.path("."), join(import.meta.dirname, `java/${className}.java`)]);
  const { stdout } = await run(join(bin, "java"), [...flags, "-cp", scratch.path("."), className, file]);
  return { file, stdout };
}

for (const version of [8, 11, 17, 21, 25]) {
  test.skipIf(!jdks.has(version))(`JDK ${version}: each direct allocation counts once, under its owner`, async () => {
    const opens = ["java.nio", "jdk.internal.ref"].map((name) => `--add-opens=java.base/${name}=ALL-UNNAMED`);
    const { file, stdout } = await createDump(version, "OffHeap", version > 8 ? opens : []);
    const report = await readHeap(file);
    expect(report.nativeBytes).toBe(Number(stdout));
    expect(report).toMatchObject({ unseen: [], high: report.bytes });
    expect(findBranch(report, "OffHeap.slices").nativeBytes).toBe(8 * MIB);
    expect(listBranches(report.tree).find(({ path }) => path === "OffHeap.shared").nativeBytes).toBe(3 * MIB);
    expect((await readHeap(file, { path: "OffHeap.slices" })).nativeBytes).toBe(8 * MIB);
    for (const field of ["views", "freed", "mapped"]) {
      expect((await readHeap(file, { path: `OffHeap.${field}` })).nativeBytes, field).toBeUndefined();
    }
  });
}

for (const version of [21, 25]) {
  describe.skipIf(!jdks.has(version))(`virtual threads on JDK ${version}`, () => {
    const flagSets = ["-XX:+UseCompressedOops", "-XX:-UseCompressedOops", "-XX:ObjectAlignmentInBytes=32"];
    if (version === 25) flagSets.push("-XX:+UseCompactObjectHeaders");
    test.for(flagSets)("stack chunks have the size in the JVM's histogram with %s", async (flag) => {
      const { file, stdout } = await createDump(version, "VirtualThreads", [flag]);
      const expectedBytes = Number(/(\d+) +jdk\.internal\.vm\.StackChunk /.exec(stdout)[1]);
      const report = await readHeap(file);
      expect(getBytesByType(report)["jdk.internal.vm.StackChunk"]).toBe(expectedBytes);
      expect(report.unseen.map(({ what }) => what)).toEqual(
        version === 21 ? ["local variables of virtual threads"] : [],
      );
    });
  });
}

test.skipIf(!jdks.has(25))("similar threads share a row, and an outlier keeps its name", async () => {
  const { file } = await createDump(25, "VirtualThreads", []);
  const report = await readHeap(file);
  expect(findBranch(report, "(thread request-*)").count).toBe(299);
  expect(findBranch(report, "(thread *)").count).toBe(40);
  expectNear(findBranch(report, "(thread request-7).VirtualThreads.park()").bytes, 2_000_000, 0.01);
  expect(findBranch(report, "(thread main)").count).toBe(1);

  const all = await readHeap(file, { path: "(thread request-*).VirtualThreads.park()" });
  expect(all.largest[0].path).toBe("(thread request-7).VirtualThreads.park()");
  expect((await readHeap(file, { path: "(thread request-8)" })).tree.count).toBe(1);
});
