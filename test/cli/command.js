import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, expect, vi } from "vitest";

export const CLI = fileURLToPath(new URL("../../dist/node/cli.js", import.meta.url));
export const workingDirectory = mkdtempSync(join(tmpdir(), "heapweight-cli-"));

afterAll(() => rmSync(workingDirectory, { recursive: true, force: true }));

export const rows = Array.from({ length: 50 }, (_, id) => ({ id, name: `café number ${id}`, tags: [id, id + 0.5] }));

/** Writes a file into the command's working directory, and returns its name. */
export function saveFile(name, content) {
  writeFileSync(join(workingDirectory, name), content);
  return name;
}

/** Runs the built command in a process of its own. */
export function spawnCli(args, { env, ...options } = {}) {
  const { NO_COLOR, FORCE_COLOR, ...inherited } = process.env;
  const settings = { cwd: workingDirectory, encoding: "utf8", env: { ...inherited, ...env }, ...options };
  return spawnSync(process.execPath, [CLI, ...args], settings);
}

/** Runs the command in this process, without a child for the job. That saves two start-ups of Node. */
export async function runCli(args) {
  const { runCommand } = await import("../../.cache/command/command.js");
  const output = { stdout: "", stderr: "" };
  using restore = new DisposableStack();
  for (const name of ["stdout", "stderr"]) {
    restore.use(vi.spyOn(process[name], "write").mockImplementation((text) => (output[name] += text)));
  }
  restore.use(vi.spyOn(process.stdout, "on").mockReturnThis());
  restore.adopt(process.cwd(), process.chdir);
  restore.defer(() => (process.exitCode = undefined));
  vi.stubEnv("NO_COLOR", "1");
  process.chdir(workingDirectory);
  await runCommand([process.execPath, CLI, ...args.map(String)]);
  return { status: process.exitCode ?? 0, ...output };
}

/** As `spawnOptions`, selects the built command where no other option is needed. */
export const SPAWNED = {};

const runOrSpawnCli = (args, spawnOptions) => (spawnOptions ? spawnCli(args, spawnOptions) : runCli(args));

export async function getJsonReport(args, spawnOptions) {
  const { status, stdout, stderr } = await runOrSpawnCli([...args, "--json"], spawnOptions);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** Asserts the error contract: one line on stderr, empty stdout and exit code 2. Returns the line. */
export async function expectCliError(args, spawnOptions) {
  const { status, stdout, stderr } = await runOrSpawnCli(args, spawnOptions);
  expect(stderr).toMatch(/^heapweight: [^\n]+\n$/);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  return stderr;
}
