import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, linkSync, readdirSync, readFileSync, readlinkSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { estimate } from "heapweight";
import { expect, test } from "vitest";
import { CLI, expectCliError, rows, runCli, saveFile, spawnCli, workingDirectory } from "./command.js";

const json = JSON.stringify({ rows });
const file = saveFile("rows.json", json);
const bytes = estimate(JSON.parse(json));
const readOutputFile = (name) => readFileSync(join(workingDirectory, name), "utf8");

test("prints the heap size beside the size on disk, without color on a pipe", async () => {
  const { status, stdout, stderr } = await runCli([file, "--depth", "2"]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  expect(stdout).toMatch(/^rows\.json: [\d.]+ KB on the heap, 2\.57 KB on disk\n/);
  expect(stdout).toContain(`${bytes.toLocaleString("en")} bytes`);
  expect(stdout).toContain("[*]  Object × 50");
  expect(stdout).not.toContain("tags");
  expect(stdout).not.toContain("\x1b");
});

test("NO_COLOR overrides FORCE_COLOR", () => {
  expect(spawnCli([file], { env: { FORCE_COLOR: "1" } }).stdout).toContain("\x1b[1m");
  expect(spawnCli([file], { env: { FORCE_COLOR: "1", NO_COLOR: "1" } }).stdout).not.toContain("\x1b");
});

test("--json escapes the control characters that JSON allows, and parses to the same value", async () => {
  const { stdout } = await runCli([saveFile("a\u009b2J.json", "[]"), "--json"]);
  expect(stdout).not.toContain("\u009b");
  expect(JSON.parse(stdout).file).toBe("a\u009b2J.json");
});

test("--max passes at the size and exits with 1 above it, after the report", async () => {
  expect((await runCli([file, "--max", `${bytes / 1000}kb`])).status).toBe(0);
  const { status, stdout, stderr } = await runCli([file, "--json", "--max", "1KiB"]);
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ bytes, maxBytes: 1024, overMax: true });
  expect(stderr).toMatch(/^heapweight: rows\.json is [\d.]+ KB over --max 1\.02 KB\n$/);
});

test("a closed stdout pipe is not an error", async () => {
  const child = spawn(process.execPath, [CLI, file], { cwd: workingDirectory });
  child.stdout.destroy();
  expect(await once(child, "exit")).toEqual([0, null]);
});

test("--html replaces an older page", () => {
  expect(spawnCli([file, "--html", saveFile("page.html", "old")]).status).toBe(0);
  expect(readOutputFile("page.html")).toContain("<h1>rows.json</h1>");
});

test("--html overwrites neither its input, under any name, nor other data", async () => {
  linkSync(join(workingDirectory, file), join(workingDirectory, "link.html"));
  expect(await expectCliError([file, "--html", "link.html"])).toContain("it is the input");
  expect(await expectCliError(["--html", file, saveFile("other.json", "[]")])).toContain("replaces only .html files");
  expect(readOutputFile(file)).toBe(json);
});

test("--html follows a symbolic link only to an HTML file", async () => {
  symlinkSync(saveFile("notes.txt", "notes"), join(workingDirectory, "notes.html"));
  symlinkSync("absent.txt", join(workingDirectory, "broken.html"));
  symlinkSync(saveFile("dated.html", "old"), join(workingDirectory, "latest.html"));
  expect(await expectCliError([file, "--html", "notes.html"])).toContain(
    "notes.txt exists, and --html replaces only .html",
  );
  expect(await expectCliError([file, "--html", "broken.html"])).toContain("broken symbolic link");
  expect(spawnCli([file, "--html", "latest.html"]).status).toBe(0);
  expect([readOutputFile("notes.txt"), readlinkSync(join(workingDirectory, "latest.html"))]).toEqual([
    "notes",
    "dated.html",
  ]);
  expect(readOutputFile("dated.html")).toContain("</html>");
});

test("--html preserves the permissions of the page, and the content of its other hard links", () => {
  chmodSync(join(workingDirectory, saveFile("original.txt", "original")), 0o640);
  linkSync(join(workingDirectory, "original.txt"), join(workingDirectory, "private.html"));
  expect(spawnCli([file, "--html", "private.html"]).status).toBe(0);
  expect([readOutputFile("original.txt"), statSync(join(workingDirectory, "private.html")).mode & 0o777]).toEqual([
    "original",
    0o640,
  ]);
});

test("--html checks its file again after the work", () => {
  const source = 'import fs from "node:fs"; fs.writeFileSync("late.txt", "late"); export default 1;';
  expect(spawnCli([saveFile("late.mjs", source), "--html", "late.txt"]).status).toBe(2);
  expect(readOutputFile("late.txt")).toBe("late");
});

const runInShell = (script) =>
  spawnSync("sh", ["-c", script, "sh", process.execPath, CLI, file], { cwd: workingDirectory, encoding: "utf8" });

test.skipIf(process.platform === "win32")("a write that fails midway preserves the old page and leaves no file", () => {
  saveFile("kept.html", "old");
  const names = readdirSync(workingDirectory);
  for (const page of ["kept.html", "new.html"]) {
    const { status, stderr } = runInShell(`ulimit -f 4; "$@" --html ${page}`);
    expect([status, stderr]).toEqual([2, `heapweight: cannot write ${page}: file too large\n`]);
  }
  expect([readOutputFile("kept.html"), readdirSync(workingDirectory)]).toEqual(["old", names]);
});

test.skipIf(process.platform === "win32")(
  "--html writes to a pipe, and an input may be one other than standard input",
  () => {
    expect(runInShell('"$@" --html /dev/stdout | cat').stdout).toContain("</html>");
    expect(runInShell('echo [] | "$1" "$2" /dev/fd/9 "$3" 9<&0 </dev/null').stdout).toContain("grew by");
  },
);

test.each([
  ["--interval 5", "--interval requires --pid"],
  ["--pid 1", "--pid cannot be used with a file"],
  ["--max 50 light years", "light: no such file"],
  ["--max lots", "Expected a size"],
  ["--copies -1", "--copies"],
  ["--dept 2", "Did you mean --depth?"],
  ["--class Row", "--class requires a heap dump; detected format: json"],
  ["--layout v8 --no-compressed-oops", "--no-compressed-oops requires --layout jvm"],
  ["--html missing/page.html", "cannot write missing/page.html: no such file"],
])("%s is rejected", async (args, cause) => {
  expect(await expectCliError([file, ...args.split(" ")])).toContain(cause);
});

test("--help warns that a module is run, and --version is the package's", () => {
  expect(spawnCli(["--help"])).toMatchObject({ status: 0, stdout: expect.stringMatching(/is RUN.*Examples:/s) });
  const { version } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));
  expect(spawnCli(["--version"]).stdout).toBe(`${version}\n`);
});
