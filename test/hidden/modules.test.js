import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { estimate, explain } from "heapweight";
import { afterAll, expect, test } from "vitest";
import { createPayload, MB } from "../support/values.js";

const directory = mkdtempSync(join(tmpdir(), "heapweight-"));
afterAll(() => rmSync(directory, { recursive: true }));

const BODY = `
  const table = new Uint8Array(5e6);
  function lookUp(index) { return table[index]; }
  function remember(data) { return () => [data, table]; }
  const [callback] = [1].map(() => { const data = new Uint8Array(1e6); return () => [data, table]; });`;
const EXPORTS = "{ lookUp, remember, callback }";

function writeModule(name, text) {
  writeFileSync(join(directory, name), text);
  return join(directory, name);
}

function createBundle(entry, name, options) {
  const outfile = join(directory, name);
  const contents = `import * as library from ${JSON.stringify(entry)}; globalThis.library = { ...library };`;
  buildSync({ stdin: { contents, resolveDir: directory }, bundle: true, outfile, ...options });
  return outfile;
}

const esm = writeModule("library.mjs", `${BODY} export ${EXPORTS};`);
writeModule("dependency.cjs", "exports.version = 1;");
const cjs = writeModule("library.cjs", `require("./dependency.cjs"); ${BODY} module.exports = ${EXPORTS};`);

test.each([
  ["an ES module", () => esm],
  ["a CommonJS module", () => cjs],
  ["an IIFE bundle", () => createBundle(esm, "iife.cjs", { format: "iife" })],
  ["a minified IIFE bundle", () => createBundle(esm, "small.cjs", { format: "iife", minify: true })],
  ["an IIFE bundle loaded as an ES module", () => createBundle(esm, "iife.mjs", { format: "iife" })],
  ["a CommonJS module in a bundle", () => createBundle(cjs, "wrapped.mjs", { format: "esm" })],
  [
    "a CommonJS module in a minified bundle",
    () => createBundle(cjs, "wrapped-small.cjs", { format: "iife", minify: true }),
  ],
])("a function does not count %s, but counts its own scope", (_name, path) => {
  const code = `
    import { estimate } from "heapweight";
    const loaded = await import(process.argv[1]);
    const { lookUp, remember, callback } = globalThis.library ?? loaded;
    console.log(JSON.stringify([lookUp, remember(new Uint8Array(1e6)), callback].map((held) => estimate(held))));`;
  const sizes = JSON.parse(execFileSync(process.execPath, ["--input-type=module", "--eval", code, path()]));
  expect(sizes.map((bytes) => Math.round(bytes / MB))).toEqual([0, 1, 1]);
});

test.each([
  [
    "a function that is called at once",
    "module.exports = (() => { const data = new Uint8Array(1e6); return () => data; })();",
  ],
  ["a loop's block", "for (const size of [1e6]) { const data = new Uint8Array(size); module.exports = () => data; }"],
])("the scope of %s counts, although it is the outermost of a CommonJS module", (name, source) => {
  expect(estimate(createRequire(import.meta.url)(writeModule(`${name.length}.cjs`, source))) / MB).toBeCloseTo(1, 1);
});

test("a module's scope is named, and does not widen the range", () => {
  const { bytes, high, unseen } = explain({ lookUp: createRequire(import.meta.url)(cjs).lookUp });
  expect({ high, unseen }).toEqual({ high: bytes, unseen: [{ what: "module scopes", count: 1, paths: ["lookUp"] }] });
});

const moduleTable = createPayload(5 * MB);
test("a function does not count a module that Vitest has wrapped", () => {
  const own = createPayload();
  expect(estimate(() => [moduleTable, own]) / MB).toBeCloseTo(1, 1);
});
