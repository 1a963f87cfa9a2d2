// Compiles a suite of Java expressions once, and measures it on real JVMs.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const ORACLE = fileURLToPath(new URL("Oracle.java", import.meta.url));
const FAST_STARTUP_FLAGS = ["-Xshare:off", "-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"];

/** Parses `java -version`, because some builds have no `release` file. JDK 8 reports 1.8. */
function getMajorVersion(home) {
  const { stderr } = spawnSync(join(home, "bin", "java"), ["-version"], { encoding: "utf8" });
  return Number(/version "(?:1\.)?(\d+)/.exec(stderr)[1]);
}

/** The JDK homes in HEAPWEIGHT_JDKS, by major version. */
export const jdks = new Map(
  (process.env.HEAPWEIGHT_JDKS ?? "")
    .split(delimiter)
    .filter(Boolean)
    .map((home) => [getMajorVersion(home), home]),
);

/** The Jackson and Scala library jars in the SPARK_JARS directory. */
export const jars = (process.env.SPARK_JARS ? readdirSync(process.env.SPARK_JARS) : [])
  .filter((name) => /^(jackson-(core|databind|annotations)|scala-library)-\d/.test(name))
  .map((name) => join(process.env.SPARK_JARS, name));

export const needsJars = (java) => /\b(scala|fasterxml)\./.test(java);

function getVmFlags({ jdk, compressedOops, compressedClassPointers, compactHeaders, alignment }) {
  const formatFlag = (name, isEnabled) => `-XX:${isEnabled ? "+" : "-"}${name}`;
  return [
    formatFlag("UseCompressedOops", compressedOops),
    formatFlag("UseCompressedClassPointers", compressedClassPointers),
    ...(jdk >= 25 ? [formatFlag("UseCompactObjectHeaders", compactHeaders)] : []),
    `-XX:ObjectAlignmentInBytes=${alignment}`,
  ];
}

function generateJavaSource({ declarations, values, layouts }) {
  const source = `import java.math.*; import java.time.*; import java.util.*;
    public class Cases extends Oracle {
      ${declarations.join("\n")}
      ${values.map(({ java }, index) => `static Object v${index}() throws Exception { return ${java}; }`).join("\n")}
      public static void main(String[] arguments) throws Exception {
        ${values.map((_, index) => `printSize(v${index}());`).join("\n")}
        ${layouts.map(({ java }) => `printOffsets(${java}.class);`).join("\n")}
      }
    }`;
  return source.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Returns `{ sizes, offsets }` for each VM, in the order of the suite's `values` and `layouts`. */
export function measureOnJvms(suite, vms) {
  const directory = mkdtempSync(join(tmpdir(), "heapweight-oracle-"));
  const classPath = [directory, ...jars].join(delimiter);
  const runTool = (jdk, tool, args) =>
    execFileSync(join(jdks.get(jdk), "bin", tool), args, { cwd: directory, encoding: "utf8", stdio: "pipe" });
  try {
    const oldestJdk = Math.min(...vms.map((vm) => vm.jdk));
    writeFileSync(join(directory, "Cases.java"), generateJavaSource(suite));
    writeFileSync(join(directory, "manifest"), "Premain-Class: Oracle\n");
    runTool(oldestJdk, "javac", [
      "-proc:none",
      "-XDignore.symbol.file",
      "-nowarn",
      "-cp",
      classPath,
      "-d",
      ".",
      ORACLE,
      "Cases.java",
    ]);
    runTool(oldestJdk, "jar", ["cfm", "agent.jar", "manifest", "Oracle.class"]);
    return vms.map((vm) => {
      const args = [...FAST_STARTUP_FLAGS, ...getVmFlags(vm), "-javaagent:agent.jar", "-cp", classPath, "Cases"];
      const lines = runTool(vm.jdk, "java", args).split(/\r?\n/);
      const getLinesWithPrefix = (prefix) =>
        lines.filter((line) => line.startsWith(prefix)).map((line) => line.slice(prefix.length));
      return { sizes: getLinesWithPrefix("size ").map(Number), offsets: getLinesWithPrefix("offsets ") };
    });
  } finally {
    rmSync(directory, { recursive: true });
  }
}
