import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { GC_FLAGS, projectRoot } from "../support/child.js";
import { visibleRules } from "../v8/rules.js";

/** The directory that has `deno` and `bun`. */
const runtimeDirectory = process.env.HEAPWEIGHT_RUNTIMES;
const env = { ...process.env, DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1" };
const runBinary = (name, ...args) =>
  execFileSync(join(runtimeDirectory, name), args, { cwd: projectRoot, encoding: "utf8", env });

describe.runIf(runtimeDirectory)("other runtimes", () => {
  test("the layout agrees with Deno's heap", () => {
    const results = JSON.parse(
      runBinary("deno", "run", "--allow-all", `--v8-flags=${GC_FLAGS}`, "test/package/measure-visible-rules.js"),
    );
    const errors = Object.keys(visibleRules).map((name) => [
      name,
      Math.abs(results[name].measured / results[name].freed - 1),
    ]);
    expect(errors.filter(([name, error]) => error > (name === "irregular records" ? 0.1 : 0.02))).toEqual([]);
  });

  test("on Bun the model gives V8's size, and names what it could not read", () => {
    const program = `
      import { explain } from "heapweight";
      const { bytes, method, unseen } = explain({ data: new Uint8Array(1e6), state: new Proxy({}, {}) });
      console.log(JSON.stringify([Math.round(bytes / 1e4), method, unseen.map(({ what }) => what)]));`;
    expect(JSON.parse(runBinary("bun", "--eval", program))).toEqual([
      100,
      "model",
      ["proxy targets", "unused capacity and the parents of sliced strings"],
    ]);
  });
});
