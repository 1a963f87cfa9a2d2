// Feeds the decoder damaged pages. It may give any number, but it must end, and throw nothing but its own errors.
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { afterAll, expect, test } from "vitest";
import { HeapReader } from "../../src/heap/reader.js";
import { passesSelfTest } from "../../src/heap/self-test.js";
import { runScript } from "../support/child.js";
import { corruptions, openDamagedSource } from "./damaged-source.js";

// Damaged pointers lead all over the heap, so it runs in a process whose heap is small.
const directory = mkdtempDisposableSync(join(tmpdir(), "heapweight-fuzz-"));
afterAll(directory.remove);
const outfile = join(directory.path, "fuzz.mjs");
const entryPoints = [join(import.meta.dirname, "read-damaged-pages.js")];
buildSync({ entryPoints, outfile, bundle: true, platform: "node", format: "esm" });

test.runIf(process.platform === "linux").each(Object.keys(corruptions))(
  "%s end a traversal without a crash",
  (name) => {
    const { sizes, errors } = runScript(pathToFileURL(outfile), { args: [name] });
    expect(errors.filter((message) => !/^The heap has changed|16 GB of heap pages/.test(message))).toEqual([]);
    expect(sizes.every((bytes) => Number.isInteger(bytes) && bytes >= 0)).toBe(true);
    // The damage has reached the decoder.
    expect(new Set(sizes).size).toBeGreaterThan(5);
  },
);

test.runIf(process.platform === "linux").each([
  ["passes on intact pages", () => {}, true],
  ["fails on empty pages", (ints) => ints.fill(0), false],
  ["fails where fields are at other offsets", (ints) => ints.copyWithin(0, 2), false],
])("the self-test %s", (_name, damage, expected) => {
  const source = openDamagedSource(damage);
  expect(passesSelfTest(new HeapReader(source))).toBe(expected);
  source.close();
});
