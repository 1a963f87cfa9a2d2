// The size of a lookup table on a Spark executor, as maps and as a case class.
import { readFileSync } from "node:fs";
import { classInfo, estimate } from "heapweight";
import { jvm, parseClasses } from "heapweight/jvm";

const readJson = (name) => JSON.parse(readFileSync(new URL(name, import.meta.url), "utf8"));
const description = parseClasses(readJson("jvm-product.class.json"));

const table = new Map();
for (let id = 0; id < 100_000; id++) {
  const sku = `SKU-${id}`;
  table.set(sku, { id, name: `Product ${id}`, price: 0.99 + (id % 500), inStock: id % 7 > 0, sizes: [38, 40, 42] });
}

const layouts = {
  "maps of boxed values": jvm(),
  "case class Product": jvm(description),
  "the same, on a heap from 32 GB": jvm({ ...description, compressedOops: false }),
  "the same, with compact headers": jvm({ ...description, jdk: 25, compactHeaders: true }),
};
for (const [name, layout] of Object.entries(layouts)) {
  console.log(`${(estimate(table, { layout }) / 1e6).toFixed(1).padStart(6)} MB  ${name}`);
}
console.table(classInfo(table.get("SKU-0"), { layout: jvm(description) }).fields);
