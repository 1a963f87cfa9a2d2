// Bundles each entry point into one or two files, because every further module adds to the import time. Rolldown keeps
// `const`, which V8 folds into the walk's code; esbuild, which minifies the page, would turn it into `var`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { build } from "rolldown";

const { version, dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const portable = [{ index: "src/index.ts", jvm: "src/jvm.ts" }, { html: "src/report/html/index.ts" }];
const library = [...portable, { heap: "src/dumps/index.ts" }];

/** In a `vm` context, as under Jest, every read of a global calls an interceptor, which triples the time of a loop. */
const LOCAL_GLOBALS =
  "const { Array, Float64Array, Int32Array, Map, Math, Number, Object, Set, Uint8Array } = globalThis;";

/** One other character would make V8 store a bundle's source in two bytes for each, and parse it more slowly. */
const ASCII_ONLY = {
  compress: false,
  mangle: false,
  codegen: { asciiOnly: true, removeWhitespace: false },
};

function bundlePageAsset(path, notice = "") {
  return JSON.stringify(
    buildSync({ entryPoints: [path], bundle: true, minify: true, banner: { js: notice }, write: false }).outputFiles[0]
      .text,
  );
}

const define = {
  PACKAGE_VERSION: JSON.stringify(version),
  PAGE_SCRIPT: bundlePageAsset(
    "src/report/html/page/main.ts",
    `/* d3-hierarchy: ${readFileSync("node_modules/d3-hierarchy/LICENSE")}*/`,
  ),
  PAGE_STYLE: bundlePageAsset("src/report/html/page/style.css"),
};

/** The entry points of one group share a chunk. */
function bundleGroups(groups, platform, output) {
  return groups.map((input) =>
    build({
      input,
      platform,
      external: Object.keys(dependencies),
      transform: { define, target: "es2025" },
      output: { comments: false, minify: ASCII_ONLY, chunkFileNames: "core.js", ...output },
    }),
  );
}

async function emitDeclarations() {
  const args = ["node_modules/typescript/bin/tsc", "--project", "tsconfig.build.json"];
  const [status, signal] = await once(spawn(process.execPath, args, { stdio: "inherit" }), "exit");
  if (status !== 0) throw new Error(`tsc failed with ${signal ?? `exit code ${status}`}`);
}

rmSync("dist", { recursive: true, force: true });
await Promise.all([
  emitDeclarations(),
  ...bundleGroups(library, "node", { dir: "dist/node" }),
  // The command loads its dump readers, layouts and page only when a run needs them.
  ...bundleGroups([{ cli: "src/cli/main.ts" }], "node", { dir: "dist/node", chunkFileNames: "cli/[name]-[hash].js" }),
  // Jest has its own loader, which cannot require an ES module.
  ...bundleGroups(library, "node", {
    dir: "dist/cjs",
    format: "cjs",
    entryFileNames: "[name].cjs",
    chunkFileNames: "core.cjs",
    intro: LOCAL_GLOBALS,
  }),
  ...bundleGroups(portable, "browser", { dir: "dist/browser" }),
]);

// TypeScript takes the same declarations for CommonJS only if they are in a CommonJS package.
cpSync("dist/types", "dist/cjs/types", { recursive: true });
writeFileSync("dist/cjs/package.json", JSON.stringify({ type: "commonjs" }));
