// Vitest's global setup. It bundles the command for `runCli`, because Vitest's module runner makes the source several
// times slower: it turns every use of an import into a call of a getter.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "rolldown";
import { projectRoot } from "../support/child.js";

const { version, dependencies } = JSON.parse(readFileSync(join(projectRoot, "package.json"), "utf8"));

/** Replaces run-job.ts, so that no job starts a child process. */
const RUN_JOB_IN_PROCESS = `
  import { executeJob } from "./execute-job.js";
  export const runJob = (job) => executeJob(job, () => {});`;

export async function setup() {
  await build({
    input: join(projectRoot, "src/cli/command.ts"),
    platform: "node",
    external: Object.keys(dependencies),
    transform: { define: { PACKAGE_VERSION: JSON.stringify(version) }, target: "es2025" },
    plugins: [{ name: "in-process", load: { filter: { id: /run-job\.ts$/ }, handler: () => RUN_JOB_IN_PROCESS } }],
    output: { dir: join(projectRoot, ".cache/command"), cleanDir: true },
  });
}
