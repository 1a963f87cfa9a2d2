import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { expectNear, findBranch } from "../dumps/support.js";
import { jdks } from "../jvm/oracle/run.js";
import { CLI, expectCliError, workingDirectory } from "./command.js";

const TARGETS = join(import.meta.dirname, "targets");
const isLinux = process.platform === "linux";

function startProcess(executable, args, env) {
  const child = spawn(executable, args, {
    cwd: workingDirectory,
    env: { ...process.env, ...env },
    stdio: ["pipe", "pipe", "ignore"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return Object.assign(child, { readLine: async () => (await lines.next()).value });
}

async function startServer(flags = ["--inspect-port=0"], env) {
  const { pid, readLine } = startProcess(process.execPath, [...flags, join(TARGETS, "server.js")], env);
  const origin = `http://127.0.0.1:${await readLine()}`;
  return { pid, request: async (path = "/") => (await fetch(origin + path)).json() };
}

/** Counts the connections that it receives. */
async function startMockListener() {
  const server = createServer((socket) => {
    listener.connectionCount++;
    socket.destroy();
  });
  onTestFinished(() => void server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const listener = { port: server.address().port, connectionCount: 0 };
  return listener;
}

/** Runs the command on a process, and asserts that it leaves no temporary file. `onMessage` gets each line of stderr. */
async function attach(pid, args = [], { env, onMessage } = {}) {
  const TMPDIR = mkdtempSync(join(workingDirectory, "with space "));
  const command = spawn(process.execPath, [CLI, "--pid", pid, ...args], {
    cwd: workingDirectory,
    env: { ...process.env, ...env, TMPDIR },
  });
  const notices = [];
  createInterface(command.stderr).on("line", (line) => {
    notices.push(line);
    onMessage?.(line, command);
  });
  const [stdout, [status, signal]] = await Promise.all([text(command.stdout), once(command, "close")]);
  expect(readdirSync(TMPDIR)).toEqual([]);
  return { status, signal, stdout, stderr: notices.join("\n") };
}

async function getReport(pid, args, options) {
  const { status, stdout, stderr } = await attach(pid, [...args, "--json"], options);
  expect(status, stderr).toBe(0);
  expect(stderr).toContain(`process ${pid} will pause`);
  return JSON.parse(stdout);
}

const countSockets = (pid) =>
  execFileSync("ls", ["-l", `/proc/${pid}/fd`], { encoding: "utf8" }).split("socket:").length;

describe.runIf(isLinux)("a Node process", () => {
  test("is measured without a proxy or a request to its own port, and its inspector is closed", async () => {
    const [{ pid, request }, proxy] = [await startServer(), await startMockListener()];
    const env = { NODE_USE_ENV_PROXY: "1", http_proxy: `http://127.0.0.1:${proxy.port}`, no_proxy: "", NO_PROXY: "" };
    const report = await getReport(pid, ["--class", "Session"], { env });
    expect(report).toMatchObject({ pid, instances: 100, keptBy: [{ path: "server.js.sessions[*]" }] });
    expect(await request()).toEqual({ inspectorUrl: null, requestPaths: ["/"] });
    expect(proxy.connectionCount).toBe(0);
  });

  test("--interval reports what grew, and the inspector is closed during the interval", async () => {
    const { pid, request } = await startServer();
    let responses;
    const onMessage = async (line, command) => {
      if (!line.includes("waiting")) return;
      command.kill("SIGSTOP");
      responses = await Array.fromAsync({ length: 100 }, () => request("/leak"));
      command.kill("SIGCONT");
    };
    const report = await getReport(pid, ["--interval", "1"], { onMessage });
    expectNear(findBranch(report, "server.js.sessions").growth, 800_000, 0.05);
    expect(responses.at(-1).inspectorUrl).toBe(null);
  });

  test("an inspector that was open stays open", async () => {
    const { pid, request } = await startServer([], { NODE_OPTIONS: "--inspect=127.0.0.1:0" });
    const { inspectorUrl } = await request();
    expect((await attach(pid)).stdout).toMatch(new RegExp(`^process ${pid}: [\\d.]+ MB on the heap\\n`));
    expect(await request()).toMatchObject({ inspectorUrl });
  });

  test("in an endless loop is measured, and its inspector is closed", async () => {
    const { pid, request } = await startServer();
    await request("/spin");
    const socketCount = countSockets(pid);
    expect((await getReport(pid, ["--class", "Session"])).instances).toBe(100);
    expect(countSockets(pid)).toBe(socketCount);
  });

  test("an interrupt closes the inspector", async () => {
    const { pid, request } = await startServer();
    const result = await attach(pid, [], { onMessage: (_line, command) => command.kill("SIGINT") });
    expect(result).toMatchObject({ signal: "SIGINT", stdout: "" });
    expect((await request()).inspectorUrl).toBe(null);
  });

  test("that exits during the snapshot is an error", async () => {
    const { pid } = await startServer();
    const result = await attach(pid, [], { onMessage: (line) => line.includes("pause") && process.kill(pid) });
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining("connection closed") });
  });

  test("whose inspector port is in use is rejected, with no connection to that port", async () => {
    const listener = await startMockListener();
    const { pid } = await startServer([`--inspect-port=${listener.port}`]);
    expect((await attach(pid)).stderr).toContain(`port ${listener.port} is in use`);
    expect(listener.connectionCount).toBe(0);
  });

  test.each([
    ["may need", ["--inspect-port=0"], [], { AVAILABLE_BYTES: "1000000" }],
    ["only on loopback", ["--inspect-port=0.0.0.0:0"], []],
    ["no handler for SIGUSR1", ["--inspect-port=0", "--disable-sigusr1"], []],
    ["--jdk requires a JVM", ["--inspect-port=0"], ["--jdk", "21"]],
    ["--copies does not apply", ["--inspect-port=0"], ["--copies", "2"]],
    ["cannot write", ["--inspect-port=0"], ["--html", "missing/page.html"]],
  ])("is rejected before any pause: %s", async (cause, flags, args, env) => {
    const { pid, request } = await startServer(flags, env);
    expect(await expectCliError(["--pid", pid, ...args])).toContain(cause);
    expect((await request()).inspectorUrl).toBe(null);
  });
});

test.runIf(isLinux).each([
  ["cat", "is neither Node nor a JVM"],
  ["node", "has no handler for SIGUSR1"],
])("another program named %s receives no signal", async (name, cause) => {
  mkdirSync(join(workingDirectory, name));
  copyFileSync("/bin/cat", join(workingDirectory, name, name));
  const child = startProcess(join(workingDirectory, name, name), []);
  expect(await expectCliError(["--pid", child.pid])).toContain(cause);
  child.stdin.write("alive\n");
  expect(await child.readLine()).toBe("alive");
});

test.runIf(isLinux)("a process id that cannot exist, and an invalid interval, are rejected", async () => {
  const pid = readFileSync("/proc/sys/kernel/pid_max", "utf8").trim();
  expect(await expectCliError(["--pid", pid])).toContain(`process ${pid}: no such process`);
  expect(await expectCliError(["--pid", pid, "--interval", "0"])).toContain("Expected a number of seconds");
});

describe.runIf(isLinux).each([...jdks])("JDK %i", (version, home) => {
  const classPath = join(workingDirectory, `jdk${version}`);
  beforeAll(() => {
    mkdirSync(classPath);
    execFileSync(join(home, "bin/javac"), ["-d", classPath, join(TARGETS, "Driver.java")]);
  });

  async function startDriver() {
    const driver = startProcess(join(home, "bin/java"), ["-Xmx64m", "-cp", classPath, "Driver"]);
    await driver.readLine();
    return driver;
  }

  test("--class measures one object, and the JVM continues", async () => {
    const driver = await startDriver();
    const report = await getReport(driver.pid, ["--class", "Database"], { env: { PATH: "", JAVA_HOME: "" } });
    expect(report).toMatchObject({ bytes: 16 + 16 + 8 * 125_000, instances: 1, vm: `JDK ${version}` });
    driver.stdin.write("\n");
    expect(await driver.readLine()).toBe("200");
  });

  test("--interval reports what grew", async () => {
    const driver = await startDriver();
    const onMessage = (line) => line.includes("waiting") && driver.stdin.write("\n");
    const report = await getReport(driver.pid, ["--interval", "0.5"], { onMessage });
    expect(findBranch(report, "Driver.LOG[*]")).toMatchObject({ countGrowth: 100, growth: 801_600 });
  });

  test("an interrupt removes the temporary directory", async () => {
    const driver = await startDriver();
    const result = await attach(driver.pid, [], { onMessage: (_line, command) => command.kill("SIGTERM") });
    expect(result).toMatchObject({ signal: "SIGTERM", stdout: "" });
    driver.stdin.write("\n");
    expect(await driver.readLine()).toBe("200");
  });
});
