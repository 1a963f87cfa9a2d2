import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { projectRoot } from "../support/child.js";
import { isLarge } from "../support/scale.js";
import { createScratchDirectory, run } from "./support.js";

const LEAK_BYTES = 8000;
const MAX_NOISE_BYTES = 0.05 * LEAK_BYTES;
/** With Babel loaded, the snapshots take almost twice as long. */
const JEST_TRANSFORM_ARGS = isLarge ? [] : ["--transform={}"];
const scratch = createScratchDirectory();

const TEST_BODY = `
  const auditLog = [];
  const state = { rows: [] };
  test("only auditLog leaks", async () => {
    useFakeTimers();
    const report = await findLeaks(() => {
      auditLog.push(new Array(1000).fill(0.5));
      state.rows = Array.from({ length: 100 }, (_, id) => ({ id }));
      estimate(state);
    });
    assert(report.growth - ${LEAK_BYTES} < ${MAX_NOISE_BYTES}, String(report));
    assert.match(String(report), /^leaks 8\\.\\d\\d KB per call.*auditLog\\[\\*\\]/s);
    assert.equal(report.steady.callCount, 1750);
  });`;
const ESM_IMPORTS = `import assert from "node:assert"; import { estimate } from "heapweight"; import { findLeaks } from "heapweight/heap";`;
const CJS_IMPORTS = ESM_IMPORTS.replace(/import (.*?) from (".*?")/g, "const $1 = require($2)");

test.for([
  [
    "node:test",
    "leak.test.mjs",
    `${ESM_IMPORTS} import { mock, test } from "node:test"; const useFakeTimers = () => mock.timers.enable();`,
    ["--test"],
  ],
  [
    "Vitest",
    "leak.test.mjs",
    `${ESM_IMPORTS} import { test, vi } from "vitest"; const { useFakeTimers } = vi;`,
    [join(projectRoot, "node_modules/vitest/vitest.mjs"), "run", "--testTimeout=100000"],
  ],
  [
    "Jest",
    "leak.test.js",
    `${CJS_IMPORTS} const { useFakeTimers } = jest;`,
    [join(projectRoot, "node_modules/jest/bin/jest.js"), "--no-cache", "--testTimeout=100000", ...JEST_TRANSFORM_ARGS],
  ],
])("works under %s, with fake timers", async ([runner, file, imports, args]) => {
  const directory = `${runner.replace(":", "-")}-${crypto.randomUUID()}`;
  const cwd = scratch.path(directory);
  for (const name of ["dist", "package.json"]) {
    cpSync(join(projectRoot, name), join(cwd, "node_modules/heapweight", name), { recursive: true });
  }
  symlinkSync(join(projectRoot, "node_modules/vitest"), join(cwd, "node_modules/vitest"));
  scratch.save(join(directory, "package.json"), "{}");
  scratch.save(join(directory, file), imports + TEST_BODY);
  const { stdout, stderr } = await run(process.execPath, args, { cwd, env: { PATH: process.env.PATH, NO_COLOR: "1" } });
  expect(stdout + stderr).toMatch(/1 passed|pass 1/);
});
