import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { estimate } from "heapweight";
import { expect, test } from "vitest";
import { CLI, expectCliError, getJsonReport, SPAWNED, saveFile, spawnCli, workingDirectory } from "./command.js";

test("a module's output goes to stderr, and its timers do not delay the exit", () => {
  const source = 'console.log("starting"); setInterval(() => {}, 1000); export default new Uint8Array(5000);';
  const { status, stdout, stderr } = spawnCli([saveFile("noisy.mjs", source), "--json"]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "starting\n" });
  expect(JSON.parse(stdout).bytes).toBe(estimate(new Uint8Array(5000)));
});

test("without a default export, each export is a branch", async () => {
  const file = saveFile("named.mjs", "export const small = [1]; export const large = new Uint8Array(5000);");
  expect((await getJsonReport([file], SPAWNED)).tree.children.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["large", "small"]),
  );
  expect(await expectCliError([file, "--export", "medium"], SPAWNED)).toContain(
    "no export named medium; it has large, small",
  );
});

test("--export finds what a CommonJS module adds at run time", async () => {
  const file = saveFile("late.cjs", 'module.exports["ca" + "che"] = new Uint8Array(5000);');
  expect((await getJsonReport([file, "--export", "cache"], SPAWNED)).bytes).toBe(estimate(new Uint8Array(5000)));
});

test.each(["SIGKILL", "SIGTERM"])("a busy child process exits when its parent receives %s", async (signal) => {
  await using server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  // The connection closes when the child exits. Its loop ends by itself, so that a failure leaves no process.
  const source = `import net from "node:net";
    await new Promise((resolve) => net.connect(${server.address().port}, "127.0.0.1", resolve));
    while (performance.now() < 200_000);`;
  const parent = spawn(process.execPath, [CLI, saveFile("busy.mjs", source)], {
    cwd: workingDirectory,
    stdio: "ignore",
  });
  const [socket] = await once(server, "connection");
  parent.kill(signal);
  const [exit] = await Promise.all([once(parent, "exit"), once(socket.resume(), "close")]);
  expect(exit).toEqual([null, signal]);
});

test.each([
  ['throw new Error("no\\ndatabase")', "running it failed: no database"],
  ["process.exit(0)", "exit code 0 before producing a result"],
])("a module that runs %s is an error", async (source, cause) => {
  expect(await expectCliError([saveFile("failing.mjs", source)], SPAWNED)).toContain(cause);
});
