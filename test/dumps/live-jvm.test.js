import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { heapFormatOf, readHeap } from "heapweight/heap";
import { beforeAll, describe, expect, test } from "vitest";
import { jdks } from "../jvm/oracle/run.js";
import { expectOnlyCleanFailures } from "./mutations.js";
import { createScratchDirectory, findBranch, getBytesByType, isSumConsistent, run, sum } from "./support.js";

const scratch = createScratchDirectory();

/** Together these cover each layout flag and the object order of each collector. */
const SETUPS = [
  { flags: ["-XX:+UseG1GC"], traits: "" },
  { jdk: 8, flags: ["-XX:-UseCompressedOops"], traits: ", uncompressed references, uncompressed class pointers" },
  { jdk: 11, flags: ["-XX:-UseCompressedClassPointers"], traits: ", uncompressed class pointers" },
  {
    jdk: 17,
    flags: ["-XX:+UseSerialGC", "-XX:-UseCompressedOops", "-XX:-UseCompressedClassPointers"],
    traits: ", uncompressed references, uncompressed class pointers",
  },
  {
    jdk: 17,
    flags: ["-XX:+UseParallelGC", "-XX:ObjectAlignmentInBytes=32"],
    dump: ["-gz=1"],
    traits: ", 32-byte alignment",
  },
  { jdk: 21, flags: ["-XX:+UseZGC"], traits: ", uncompressed references" },
  { jdk: 25, flags: ["-XX:+UseCompactObjectHeaders"], dump: ["-gz=1", "-parallel=2"], traits: ", compact headers" },
  { jdk: 25, flags: ["-XX:-UseCompressedClassPointers"], dump: ["-all"], traits: ", uncompressed class pointers" },
];
const cases = [...jdks].flatMap(([version, home]) =>
  SETUPS.filter(({ jdk = version }) => jdk === version).map((setup) => ({
    ...setup,
    version,
    home,
    vm: `JDK ${version}${setup.traits}`,
  })),
);

async function createDump({ version, home, flags, dump = [], vm }) {
  const args = [
    ...flags,
    "-Xmx256m",
    ...(version > 8 ? ["-Xlog:disable"] : []),
    `-javaagent:${scratch.path("agent.jar")}`,
    "Subjects",
  ];
  const java = spawn(join(home, "bin/java"), args, { stdio: ["pipe", "pipe", "ignore"] });
  try {
    const exit = once(java, "exit").then(([code]) => Promise.reject(new Error(`java exited with ${code}`)));
    const [line] = await Promise.race([once(createInterface(java.stdout), "line"), exit]);
    const file = scratch.path(vm.replaceAll(/\W+/g, "-"));
    await run(join(home, "bin/jcmd"), [String(java.pid), "GC.heap_dump", ...dump, file]);
    return { file, expected: JSON.parse(line) };
  } finally {
    java.kill();
  }
}

describe.skipIf(jdks.size === 0)("dumps of real JVMs", () => {
  const dumps = new Map();
  const newest = `JDK ${Math.max(...jdks.keys())}`;
  const getNewestDump = () => dumps.get(newest);

  beforeAll(async () => {
    const source = fileURLToPath(new URL("java/Subjects.java", import.meta.url));
    const oldest = jdks.get(Math.min(...jdks.keys()));
    mkdirSync(scratch.path("classes"));
    await run(join(oldest, "bin/javac"), ["-d", scratch.path("classes"), source]);
    const manifest = scratch.save("manifest", "Premain-Class: Subjects\n");
    await run(join(oldest, "bin/jar"), [
      "cfm",
      scratch.path("agent.jar"),
      manifest,
      "-C",
      scratch.path("classes"),
      ".",
    ]);
    for (const setup of cases) dumps.set(setup.vm, await createDump(setup));
  });

  test.for(cases)("$vm: each class has the bytes that Instrumentation gives", async ({ vm }) => {
    const { file, expected } = dumps.get(vm);
    expect(await heapFormatOf(file)).toBe("hprof");
    for (const className of ["Variety", "Hidden", "Cached"]) {
      const report = await readHeap(file, { className });
      expect(report.vm).toBe(vm);
      expect.soft(getBytesByType(report)).toEqual(expected[className]);
    }
  });

  test("paths go through collections, and name an outlier element", async () => {
    const report = await readHeap(getNewestDump().file, { className: "Subjects$Shop" });
    expect(report.bytes).toBe(sum(Object.values(getNewestDump().expected.Shop)));
    expect(report.retainedBytes).toBe(report.bytes);
    for (const path of ["orders[*].sku", "index[*].prices", "index.keys()[*]"]) {
      expect(findBranch(report, path)?.count, path).toBe(500);
    }
    expect(report.tree.children[0].children[0].path).toBe("slots[17]");
    expect(JSON.stringify(report)).not.toContain("SECRET");
  });

  test("many instances count what they share once, and do not retain it", async () => {
    const { file, expected } = getNewestDump();
    const report = await readHeap(file, { className: "Session" });
    expect(report).toMatchObject({ instances: 501, bytes: sum(Object.values(expected.Session)) });
    expect(report.retainedBytes).toBe(report.bytes - expected.common);
    expect(report.keptBy).toEqual([
      { path: "Subjects.sessions[*]", count: 500 },
      { path: "Subjects.admin", count: 1 },
    ]);
  });

  test("the whole heap starts with its largest retainer, and includes softly reachable objects", async () => {
    const report = await readHeap(getNewestDump().file);
    expect(isSumConsistent(report)).toBe(true);
    expect(report.tree.children[0].children[0].path).toBe("Subjects.variety");
    expect(findBranch(report, "Subjects.shop").bytes).toBe(sum(Object.values(getNewestDump().expected.Shop)));
    expect(findBranch(report, "Subjects.cached.soft.referent").bytes).toBeGreaterThan(300_000);
  });

  test("overrides give the sizes of another real JVM", async () => {
    for (const { vm, flags } of cases.filter((setup) => setup.flags.includes("-XX:+UseCompactObjectHeaders"))) {
      const report = await readHeap(getNewestDump().file, {
        className: "Session",
        jvm: { jdk: 25, compactHeaders: true },
      });
      expect(report.vm, flags.join(" ")).toBe(vm);
      expect(getBytesByType(report)).toEqual(dumps.get(vm).expected.Session);
    }
    const wide = await readHeap(getNewestDump().file, { className: "Session", jvm: { compressedOops: false } });
    expect(wide.vm).toContain(`${newest}, uncompressed references`);
  });

  test("mutations give a consistent report or a clear error", () =>
    expectOnlyCleanFailures(readFileSync(getNewestDump().file), scratch, { rounds: 12 }));
});
