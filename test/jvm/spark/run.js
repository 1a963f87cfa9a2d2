// Runs Job.scala on a local Spark, with JDK 17 and a heap of 1 GiB.
import { execFileSync } from "node:child_process";
import { globSync, mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { compileScala, getJdkTool, runScala } from "./launch.js";
import { createCustomers, ROW_COUNTS, TABLE_FACTORIES } from "./tables.js";

/** Returns Spark's sizes by name, for the tables of `fixture`. `onDirectory` may copy the files that the job wrote. */
export function runSpark(fixture, onDirectory = () => {}) {
  using directory = mkdtempDisposableSync(join(tmpdir(), "heapweight-spark-"));
  const cwd = directory.path;
  const runTool = (name, args) => execFileSync(getJdkTool(name), args, { cwd, stdio: "pipe" });
  const tables = { sample: createCustomers(120) };
  for (const [name, create] of Object.entries(TABLE_FACTORIES)) tables[name] = create(ROW_COUNTS[fixture][name]);
  for (const [name, rows] of Object.entries(tables)) {
    writeFileSync(join(cwd, `${name}.jsonl`), rows.map((row) => JSON.stringify(row)).join("\n"));
  }
  writeFileSync(join(cwd, "manifest"), "Premain-Class: Oracle\n");
  runTool("javac", ["-XDignore.symbol.file", "-d", ".", join(import.meta.dirname, "../oracle/Oracle.java")]);
  runTool("jar", ["cfm", "agent.jar", "manifest", "Oracle.class"]);
  compileScala(cwd, globSync(join(import.meta.dirname, "*.scala")));
  const { status, stdout, stderr } = runScala(cwd, ["-Xmx1g", "-javaagent:agent.jar", "Job"]);
  if (status !== 0) throw new Error(`Job exited with status ${status}: ${stderr.slice(-3000)}`);
  onDirectory(cwd);
  return Object.fromEntries([...stdout.matchAll(/^name (.*)\r?\nsize (\d+)/gm)].map(([, name, size]) => [name, +size]));
}
