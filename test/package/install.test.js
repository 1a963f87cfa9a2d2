import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { buildSync } from "esbuild";
import { afterAll, beforeAll, expect, test } from "vitest";
import { projectRoot } from "../support/child.js";

const directory = mkdtempSync(join(tmpdir(), "heapweight-"));
const runNode = (...args) =>
  execFileSync(process.execPath, args, { cwd: directory, encoding: "utf8", stdio: "pipe" }).trim();
const manifest = JSON.parse(readFileSync(join(projectRoot, "package.json"), "utf8"));

// Only what the package ships, beside only what it depends on. `.ci/run` does a real install as well.
beforeAll(() => {
  for (const file of ["package.json", ...manifest.files]) {
    cpSync(join(projectRoot, file), join(directory, "node_modules/heapweight", file), { recursive: true });
  }
  for (const name of Object.keys(manifest.dependencies)) {
    mkdirSync(dirname(join(directory, "node_modules", name)), { recursive: true });
    symlinkSync(join(projectRoot, "node_modules", name), join(directory, "node_modules", name), "junction");
  }
  writeFileSync(join(directory, "package.json"), "{}");
});
afterAll(() => rmSync(directory, { recursive: true }));

test.each([
  ["import", "--input-type=module", "await import"],
  ["require", "--input-type=commonjs", "require"],
])("every entry point loads with %s", (_name, type, load) => {
  const code = `
    const [{ estimate }, { jvm }, { measure }, { renderHtml }] =
      [${["", "/jvm", "/heap", "/html"].map((entry) => `${load}("heapweight${entry}")`)}];
    console.log(estimate(new Int32Array(10001), { layout: jvm() }), typeof measure, typeof renderHtml);`;
  expect(runNode(type, "--eval", code)).toBe("40024 function function");
});

test("the README's example runs", () => {
  const [, code] = readFileSync(join(projectRoot, "README.md"), "utf8").match(/```js\n([^`]*)```/);
  expect(runNode("--input-type=module", "--eval", code)).toContain("on the heap");
});

test("the types check a user's program", () => {
  writeFileSync(
    join(directory, "program.mts"),
    `import { estimate, explain, knownSize, type Report, SizeTracker } from "heapweight";
     import { jvm } from "heapweight/jvm";
     import { measure } from "heapweight/heap";
     import { renderHtml } from "heapweight/html";
     class Blob { [knownSize](): number { return 1; } }
     const report: Report = explain(new Blob(), { layout: jvm({ jdk: 21 }), exclude: (object) => "owner" in object });
     export const results: [number, number, string] = [new SizeTracker([]).bytes, (await measure(1)).retainedBytes, renderHtml(report)];
     // @ts-expect-error
     estimate(1, { budgetMs: "10" });`,
  );
  const tsc = join(projectRoot, "node_modules/typescript/bin/tsc");
  expect(runNode(tsc, "--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "program.mts")).toBe("");
});

test("a browser's bundle has no Node module, and leaves out what estimate does not need", () => {
  const stdin = { contents: 'export { estimate } from "heapweight";', resolveDir: directory };
  const { text } = buildSync({ stdin, bundle: true, minify: true, format: "esm", write: false }).outputFiles[0];
  expect(text).toContain("knownSize");
  for (const unexpected of ["node:", "Runtime.getProperties", "objects visited"])
    expect(text).not.toContain(unexpected);
});

test("hidden state is read inside Jest, without the test's module", () => {
  writeFileSync(
    join(directory, "size.test.js"),
    `const { estimate } = require("heapweight");
     const table = new Uint8Array(5e6);
     class Box { #data = new Uint8Array(1e6); get data() { return this.#data; } }
     test("size", () => {
       const own = new Map([[1, new Uint8Array(1e6)]]);
       expect(estimate([new Box(), () => [own, table]]) / 1e6).toBeCloseTo(2, 1);
     });`,
  );
  const { numPassedTests } = JSON.parse(
    runNode(join(projectRoot, "node_modules/jest/bin/jest.js"), "--json", "--no-cache"),
  );
  expect(numPassedTests).toBe(1);
});

test.each(readdirSync(join(projectRoot, "examples")).filter((name) => name.endsWith(".js")))(
  "examples/%s runs",
  (name) => {
    expect(runNode(join(projectRoot, "examples", name))).toMatch(/\d/);
  },
);
