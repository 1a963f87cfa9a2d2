import { gzipSync, zstdCompressSync } from "node:zlib";
import { estimate } from "heapweight";
import { expect, test } from "vitest";
import { expectCliError, getJsonReport, rows, saveFile } from "./command.js";

const json = JSON.stringify(rows, null, 2);
const lines = `${rows.map((row) => JSON.stringify(row)).join("\n")}\n`;
const bytes = estimate(JSON.parse(json));
const encodeUtf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

test.each([
  ["clean.json", json],
  ["MARK-AND-CRLF.JSON", `\ufeff\r\n${json.replaceAll("\n", "\r\n")}\r\n\r\n`],
  ["powershell.json", encodeUtf16(json)],
  ["gzip-without-its-extension.json", gzipSync(json)],
  ["UNTIDY.NDJSON", `\ufeff\r\n${lines.replaceAll("\n", "\r\n \r\n").trimEnd()}`],
  ["big-endian.jsonl.gz", gzipSync(encodeUtf16(lines).swap16())],
  ["zstd.jsonl.zst", zstdCompressSync(lines)],
  ["zstd.json.zst", zstdCompressSync(json)],
  ["concatenated-with-boms.jsonl", lines.replace(/^(?=.)/gm, "\ufeff")],
  ["lines-named-as.json", lines],
  ["old-mac.jsonl", lines.replaceAll("\n", "\r")],
  ["old-mac-lines.json", lines.replaceAll("\n", "\r")],
])("%s has the size of the parsed value", async (name, content) => {
  expect(await getJsonReport([saveFile(name, content)])).toMatchObject({
    bytes,
    file: name,
    diskBytes: Buffer.byteLength(content),
  });
});

test("standard input may be gzipped JSON Lines", async () => {
  const textBytes = Buffer.byteLength(lines);
  expect(await getJsonReport([], { input: gzipSync(lines) })).toMatchObject({ bytes, format: "jsonl", textBytes });
});

test("lines and characters may straddle the chunks that a file is read in", async () => {
  const long = Array.from({ length: 40 }, (_, id) => ({ text: `${id}${"€".repeat(7001)}` }));
  const file = saveFile("long.jsonl", long.map((row) => JSON.stringify(row)).join("\n"));
  expect((await getJsonReport([file])).bytes).toBe(estimate(JSON.parse(JSON.stringify(long))));
});

test.each([
  ["token.json", '{\n  "a": [1,\n  oops]}', "line 3, column 3: Unexpected token 'o'"],
  ["comma.json", '{"a": 1,\n}', /line 2, column 1: .*trailing commas/],
  ["cut.json", '{"a": [1, 2', /line 1, column 12: .*truncated/],
  ["bad.jsonl", '{"a":1}\r\n\r\n  {"a":x}\r\n', "line 3, column 8"],
  ["python.json", '{"a": NaN}', "no NaN or Infinity"],
  ["pretty.jsonl", json, "a whole value on each line"],
  ["blank.json", " \n", "is empty"],
  ["latin1.json", Buffer.from('"café"', "latin1"), "not UTF-8"],
  ["book.xlsx", "PK\x03\x04", "is an Excel workbook, which heapweight does not read"],
  ["part-00000", "Obj\x01\x04", "is an Avro file"],
  ["feed.json", '<?xml version="1.0"?>\n<feed/>', "is XML or HTML"],
  ["values.yaml", "a: 1, b\nc: 2", "is YAML"],
  ["cut.jsonl.zst", zstdCompressSync(lines).subarray(0, 200), "corrupt zstd stream"],
  ["cut.jsonl.gz", gzipSync(lines).subarray(0, 200), "corrupt gzip stream"],
])("%s is rejected with its cause", async (name, content, cause) => {
  const line = await expectCliError([saveFile(name, content)]);
  expect(line).toContain(name);
  expect(line).toMatch(cause);
});

test("a missing file's name stays text", async () => {
  expect(await expectCliError(["no\x1b[2Jfile.json"])).toBe(
    "heapweight: no\\u001b[2Jfile.json: no such file or directory\n",
  );
});
