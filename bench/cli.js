// Times the command from start to exit, beside a script that only reads and parses the same file, and then
// on a directory of 1,000 parts, beside the same rows in one file.
// Usage: node bench/cli.js [FILE.json | FILE.jsonl | FILE.csv ...]
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempDisposableSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, extname, join } from "node:path";
import { fileURLToPath } from "node:url";

const resolveInRepository = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const READ_TEXT = 'fs.readFileSync(process.argv[1], "utf8")';
const PARSE_SCRIPTS = {
  ".json": `JSON.parse(${READ_TEXT})`,
  ".jsonl": `${READ_TEXT}.trimEnd().split("\\n").map((line) => JSON.parse(line))`,
  ".csv": `require(${JSON.stringify(resolveInRepository("node_modules/papaparse"))}).parse(${READ_TEXT}, { header: true, dynamicTyping: true })`,
};
const RUN_COUNT = Number(process.env.RUNS ?? 5);

function measureBestMs(args) {
  const times = Array.from({ length: RUN_COUNT }, () => {
    const start = performance.now();
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
    if (status !== 0 || stdout === "") throw new Error(`no result from ${args.join(" ")}: ${stderr}`);
    return performance.now() - start;
  });
  return Math.round(Math.min(...times));
}

/** Returns the text of orders `start` to `start + count` in each format. */
function formatOrders(count, start = 0) {
  const orders = Array.from({ length: count }, (_, index) => start + index).map((id) => ({
    id,
    customer: `customer-${id}@example.com`,
    items: [{ sku: `SKU-${id % 999}`, price: id / 8 }],
  }));
  const lines = orders.map((order) => JSON.stringify(order));
  const rows = orders.map(({ id, customer, items: [{ sku, price }] }) => [id, customer, sku, price].join());
  return { json: `[${lines.join(",")}]`, jsonl: lines.join("\n"), csv: `id,customer,sku,price\n${rows.join("\n")}` };
}

function writeOrders(directory, count) {
  return Object.entries(formatOrders(count)).map(([format, text]) => {
    const path = join(directory, `orders-${count}.${format}`);
    writeFileSync(path, text);
    return path;
  });
}

function writeParts(directory, format) {
  const path = join(directory, `${format}-parts`);
  mkdirSync(path);
  for (let index = 0; index < 1000; index++)
    writeFileSync(join(path, `part-${1000 + index}.${format}`), formatOrders(1000, 1000 * index)[format]);
  return path;
}

using directory = mkdtempDisposableSync(join(tmpdir(), "heapweight-bench-"));
const cli = resolveInRepository("dist/node/cli.js");
const paths = process.argv.slice(2);
const files =
  paths.length > 0
    ? paths
    : [resolveInRepository("examples/shop.json"), ...[1e5, 1e6].flatMap((count) => writeOrders(directory.path, count))];
console.table(
  files.map((file) => ({
    file: basename(file),
    MB: Number((statSync(file).size / 1e6).toPrecision(3)),
    "parse only, ms": measureBestMs(["-p", `typeof ${PARSE_SCRIPTS[extname(file)]}`, file]),
    "heapweight, ms": measureBestMs([cli, file]),
  })),
);
if (paths.length === 0) {
  process.env.NODE_OPTIONS = "--max-old-space-size=256";
  console.table(
    ["jsonl", "csv"].map((format) => ({
      format,
      "one file, ms": measureBestMs([cli, join(directory.path, `orders-1000000.${format}`), "--join", "id"]),
      "1,000 parts, ms": measureBestMs([cli, writeParts(directory.path, format), "--join", "id"]),
    })),
  );
}
