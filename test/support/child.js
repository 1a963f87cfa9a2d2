import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** With these, the bytes in use repeat from one collection to the next. */
export const GC_FLAGS = ["--expose-gc", "--no-flush-bytecode", "--single-threaded", "--no-inline-new"];

export const projectRoot = fileURLToPath(new URL("../..", import.meta.url));

/** The permission model denies /proc/self/mem and node:ffi, so the model walker is used. */
export const SANDBOX_FLAGS = ["--permission", `--allow-fs-read=${projectRoot}`];

/** Runs a script in a process of its own, and parses the JSON that it prints. */
export function runScript(url, { flags = GC_FLAGS, args = [] } = {}) {
  return JSON.parse(execFileSync(process.execPath, [...flags, fileURLToPath(url), ...args], { encoding: "utf8" }));
}

/** Runs a function as an ES module in a process of its own, with the package as its argument. */
export function runInChild(work, flags = GC_FLAGS) {
  const code = `
    import { createRequire } from "node:module";
    import * as heapweight from "heapweight";
    import * as gcOracle from ${JSON.stringify(new URL("gc-oracle.js", import.meta.url))};
    import * as values from ${JSON.stringify(new URL("values.js", import.meta.url))};
    const require = createRequire(process.cwd() + "/");
    console.log(JSON.stringify(await (${work})({ ...heapweight, ...gcOracle, ...values, require, heapweight })));`;
  const args = [...flags, "--input-type=module", "--eval", code];
  return JSON.parse(execFileSync(process.execPath, args, { cwd: projectRoot, encoding: "utf8" }));
}
