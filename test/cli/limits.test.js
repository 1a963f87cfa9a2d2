import { deflateSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { expectCliError, getJsonReport, saveFile } from "./command.js";

const SMALL_HEAP = { env: { NODE_OPTIONS: "--max-old-space-size=32 --max-semi-space-size=1" } };
const HEAP_LIMIT = /needs more memory than Node's heap limit of [\d.]+ MB/;

/** Consecutive gzip members decompress as one stream. */
const repeatGzipMember = (text, times) => Array(times).fill(gzipSync(text));

test("a module that fills the heap fails with a one-line message", async () => {
  const file = saveFile("greedy.mjs", "const all = []; for (;;) all.push(new Array(10000).fill(0.5));");
  expect(await expectCliError([file], SMALL_HEAP)).toMatch(HEAP_LIMIT);
});

test("a single value that is larger than the heap fails with a one-line message", async () => {
  const file = saveFile(
    "string.json.gz",
    Buffer.concat([gzipSync('["'), ...repeatGzipMember("x".repeat(1_000_000), 2000)]),
  );
  expect(await expectCliError([file], SMALL_HEAP)).toMatch(HEAP_LIMIT);
});

test("a small .deflate file whose value is larger than the heap fails with a one-line message", async () => {
  const file = saveFile("string.json.deflate", deflateSync(`["${"x".repeat(50_000_000)}"]`));
  expect(await expectCliError([file], SMALL_HEAP)).toMatch(HEAP_LIMIT);
});

test("a stray quote is named before the rest of the file is read", async () => {
  const start = gzipSync(`[${'{"a":"b"},'.repeat(100_000)}\n{"a":"5" disk"},`);
  const file = saveFile(
    "quote.json.gz",
    Buffer.concat([start, ...repeatGzipMember('{"a":"b"},'.repeat(100_000), 2000)]),
  );
  expect(await expectCliError([file], SMALL_HEAP)).toContain("line 2, column 10");
});

const text = "x".repeat(9984);

test.each([
  ["jsonl", "", `{"text":"${text}"}\n`, ""],
  ["json", '{"data":[', `{"text":"${text}"},`, "null]}"],
  ["csv", "text\n", `${text}\n`, ""],
])("%s input may be larger than the heap", async (format, start, record, end) => {
  const content = Buffer.concat([gzipSync(start), ...repeatGzipMember(record.repeat(100), 50), gzipSync(end)]);
  const { bytes } = await getJsonReport([saveFile(`large.${format}.gz`, content)], SMALL_HEAP);
  // Each string takes 10,000 bytes, its record 32 and its slot 8.
  expect(bytes / (5000 * 10_040)).toBeCloseTo(1, 3);
});
