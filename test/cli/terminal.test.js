import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { CLI, saveFile, workingDirectory } from "./command.js";

// Node cannot open a pseudo-terminal by itself.
const hasScript = spawnSync("script", ["--version"], { encoding: "utf8" }).stdout?.includes("util-linux");

test.skipIf(!hasScript)("a terminal shows progress during synchronous work, erased before the report", () => {
  const source = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 900); export default [1];";
  const env = { PATH: process.env.PATH, TERM: "xterm", NODE: process.execPath, CLI };
  const command = `"$NODE" "$CLI" ${saveFile("slow.mjs", source)}`;
  const { stdout } = spawnSync("script", ["-qec", command, "/dev/null"], {
    cwd: workingDirectory,
    env,
    encoding: "utf8",
  });
  const redraws = stdout.split("\r\x1b[K");
  expect(redraws.filter((line) => line.includes("running the module")).length).toBeGreaterThan(1);
  expect(redraws.at(-1)).toContain("slow.mjs: \x1b[1m");
});
