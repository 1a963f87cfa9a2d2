// The gzipped size of a browser's minified bundle of `estimate`.
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { projectRoot } from "../test/support/child.js";
import { formatNumber } from "./results.js";

const stdin = { contents: 'export { estimate } from "heapweight";', resolveDir: projectRoot };
const { text } = buildSync({ stdin, bundle: true, minify: true, format: "esm", write: false }).outputFiles[0];
console.log(`${formatNumber(gzipSync(text, { level: 9 }).length / 1000)} KB`);
