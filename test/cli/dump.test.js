import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readHeap } from "heapweight/heap";
import { beforeAll, expect, test } from "vitest";
import { expectCliError, getJsonReport, runCli, saveFile, spawnCli, workingDirectory } from "./command.js";

// The extension is misleading, so that the format must be detected from the content.
const DUMP = "dump.json";
let content;

beforeAll(() => {
  const script = `class Session { log = new Array(100).fill(0); }
    globalThis.sessions = Array.from({ length: 30 }, () => new Session());
    v8.writeHeapSnapshot("${DUMP}");`;
  execFileSync(process.execPath, ["-e", script], { cwd: workingDirectory });
  content = readFileSync(join(workingDirectory, DUMP));
});

test("--class reports on the instances, and on their retainers", async () => {
  const { bytes } = await readHeap(join(workingDirectory, DUMP), { className: "Session" });
  const report = await getJsonReport([DUMP, "--class", "Session"]);
  expect(report).toMatchObject({ bytes, format: "dump", instances: 30, diskBytes: content.length });
  expect(report.keptBy[0].path).toContain("sessions[*]");
});

test("a truncated dump is marked as partial, and fails any --max", async () => {
  const { status, stdout, stderr } = await runCli([saveFile("end", content.subarray(0, -1000)), "--max", "1GB"]);
  expect([status, stdout, stderr]).toEqual([
    1,
    expect.stringContaining("Partial: "),
    expect.stringContaining("the dump is truncated"),
  ]);
});

test("a snapshot truncated before its string table is an error", async () => {
  expect(await expectCliError([saveFile("CUT.HEAPSNAPSHOT", content.subarray(0, 50_000))])).toMatch(
    /truncated.*50,?000/,
  );
});

test("a piped snapshot is not measured as JSON", async () => {
  expect(await expectCliError([], { input: content })).toContain("must be named as a file");
});

test("options that do not apply to a snapshot are rejected", async () => {
  expect(await expectCliError([DUMP, "--copies", "2"])).toContain("--copies does not apply to a heap dump");
  expect(await expectCliError([DUMP, "--jdk", "21"])).toContain("--jdk requires a JVM dump");
});

test("--exact counts unused capacity", () => {
  const source = "const list = new Array(100000).fill(0); list.length = 60000; export default list;";
  const { stdout } = spawnCli([saveFile("shrunk.mjs", source), "--exact"]);
  expect(stdout).toMatch(/^shrunk\.mjs: 80\d KB on the heap\n.*\nRetained: .*\n\n/);
});
