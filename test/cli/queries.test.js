import { expect, test } from "vitest";
import { expectCliError, getJsonReport, rows, runCli, saveFile } from "./command.js";

const before = saveFile("before.json", JSON.stringify({ rows, log: [] }));
const after = saveFile("after.json", JSON.stringify({ rows, log: Array(500).fill("the same long line of text") }));

test("two files report the growth, to which --max applies", async () => {
  const report = await getJsonReport([before, after]);
  expect(report).toMatchObject({
    file: after,
    since: before,
    growth: report.bytes - (await getJsonReport([before])).bytes,
  });
  expect(report.tree.children[0].path).toBe("log");
  const overLimit = await runCli([before, after, "--max", String(report.growth - 1)]);
  expect(overLimit.stdout).toMatch(/^before.json → after.json: grew by /);
  expect([overLimit.status, overLimit.stderr]).toEqual([
    1,
    expect.stringMatching(/after.json grew by .*, which is over --max/),
  ]);
  expect((await runCli([before, after, "--max", String(report.growth)])).status).toBe(0);
});

test("a stored Report serves as the earlier side", async () => {
  const stored = saveFile("baseline.json", (await runCli([before, "--json"])).stdout);
  expect((await getJsonReport([stored, after])).growth).toBe((await getJsonReport([before, after])).growth);
  expect(await expectCliError([stored, stored, "--waste"])).toContain("--waste does not apply to a stored Report");
});

test("a stored Report may be UTF-16, as Windows PowerShell redirects it", async () => {
  const { stdout } = await runCli([before, "--json"]);
  const stored = saveFile("utf-16.json", Buffer.from(`\ufeff${stdout}`, "utf16le"));
  expect((await getJsonReport([stored, before])).growth).toBe(0);
});

test("--path and --waste work on data", async () => {
  const report = await getJsonReport([after, "--path", "log", "--waste"]);
  expect(report).toMatchObject({ path: "log", waste: [{ what: "duplicate strings", path: "log[*]" }] });
  expect((await runCli([after, "--waste"])).stdout).toMatch(
    /duplicate strings +log\[\*\]\n.*duplicate strings: Keep one/s,
  );
});

test.each([
  [["--path", "row"], "did you mean rows?"],
  [["--subclasses"], "--subclasses requires --class"],
  [[before, "--copies", "2"], "--copies cannot be used with multiple files"],
  [[saveFile("heap.hprof", "JAVA PROFILE 1.0.2")], "only one of after.json and heap.hprof is a heap dump"],
])("%j is rejected", async (args, cause) => {
  expect(await expectCliError([after, ...args])).toContain(cause);
});
