// Runs the benchmarks that are named, or else the defaults: npm run bench -- [NAME...]
import { execFileSync } from "node:child_process";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { GC_FLAGS } from "../test/support/child.js";

const dumpDirectory = join(tmpdir(), "heapweight-dumps");
const defaults = Object.fromEntries(
  ["accuracy", "speed", "table", "budget", "native", "bundle", "cli"].map((name) => [name, [`${name}.js`]]),
);
const benchmarks = {
  ...defaults,
  // These install a peer, or need a JDK and gigabytes of disk.
  snapshot: ["dumps.js", "snapshot", dumpDirectory],
  hprof: ["dumps.js", "table", dumpDirectory],
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(defaults);
const unknownName = names.find((name) => !Object.hasOwn(benchmarks, name));
if (unknownName) throw new Error(`NAME must be one of ${Object.keys(benchmarks).join(", ")}, received ${unknownName}`);

for (const name of names) {
  const [script, ...args] = benchmarks[name];
  console.log(`\n# ${name}, Node ${process.versions.node}`);
  const flags = name === "accuracy" ? GC_FLAGS : [];
  execFileSync(process.execPath, [...flags, fileURLToPath(new URL(script, import.meta.url)), ...args], {
    stdio: "inherit",
  });
}
