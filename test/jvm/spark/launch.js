// Compiles and runs Scala programs against Spark's jars, bound to the loopback interface.
import { execFileSync, spawnSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { jdks } from "../oracle/run.js";

const OPENED_PACKAGES = ["java.lang", "java.lang.invoke", "java.nio", "java.util", "sun.nio.ch", "sun.util.calendar"];

export const canRunSpark = jdks.has(17) && Boolean(process.env.SPARK_JARS);

export const getJdkTool = (name, jdk = 17) => join(jdks.get(jdk), "bin", name);

const getClassPath = (directory) => ["-cp", [directory, join(process.env.SPARK_JARS, "*")].join(delimiter)];

export function compileScala(directory, sources) {
  const compiler = ["-XX:TieredStopAtLevel=1", ...getClassPath(directory), "scala.tools.nsc.Main", "-usejavacp"];
  execFileSync(getJdkTool("java"), [...compiler, "-d", directory, ...sources], { stdio: "inherit" });
}

/** `javaArguments` are the JVM flags, the main class and its arguments. Returns `{ status, stdout, stderr }`. */
export function runScala(directory, javaArguments, jdk = 17) {
  const opens = OPENED_PACKAGES.map((name) => `--add-opens=java.base/${name}=ALL-UNNAMED`);
  const flags = ["-XX:+UseG1GC", "-XX:TieredStopAtLevel=1", `-Djava.io.tmpdir=${directory}`, ...opens];
  const env = { ...process.env, SPARK_LOCAL_IP: "127.0.0.1", SPARK_LOCAL_HOSTNAME: "localhost", LC_ALL: "C.UTF-8" };
  const options = { cwd: directory, env, encoding: "utf8", maxBuffer: 2 ** 28 };
  return spawnSync(getJdkTool("java", jdk), [...flags, ...getClassPath(directory), ...javaArguments], options);
}
