import { fork } from "node:child_process";
import { once } from "node:events";
import { createHeapLimitError } from "../data/input/limits.js";
import type { CommandResult, Job } from "../job.js";
import { deferTerminationSignal } from "../signals.js";
import { showProgress } from "./progress-line.js";
import { type IpcMessage, PARENT_PID_VARIABLE } from "./protocol.js";

/** After the three standard streams and the IPC channel. */
const FIRST_SOURCE_FD = 4;
const FATAL_ERROR = /FATAL ERROR: (.*)|# (Fatal JavaScript .*)/;
const MAX_STDERR_LENGTH = 2 ** 20;

/**
 * Runs the job in a child process. V8 cannot recover from a full heap, not even in a worker thread, and only another
 * process can report that abort. This process also stays responsive, to draw progress.
 */
export async function runInChildProcess({ sources, options }: Job): Promise<CommandResult> {
  const { name } = sources[sources.length - 1];
  const child = fork(process.argv[1], [], {
    env: { ...process.env, [PARENT_PID_VARIABLE]: String(process.pid) },
    // The child's standard output is redirected to standard error, so that a module cannot corrupt the report.
    stdio: ["inherit", 2, "pipe", "ipc", ...sources.map(({ fd }) => fd)],
    serialization: "advanced",
  });
  const state: IpcMessage["heapweight"] = {};
  const progressLine = showProgress(process.stderr, () => state.progress ?? { phase: "starting" });
  let stderr = "";
  child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(-MAX_STDERR_LENGTH);
  });
  child.on("message", (message: IpcMessage | null) => Object.assign(state, message?.heapweight));
  using _handler = deferTerminationSignal(() => child.kill("SIGKILL"));
  const inherited = sources.map((source, index) => ({ ...source, fd: source.fd && FIRST_SOURCE_FD + index }));
  // If the child exits before it reads the job, that is reported below.
  child.send({ sources: inherited, options } satisfies Job, () => {});

  const [exitCode, signal] = await once(child, "close").finally(() => progressLine?.[Symbol.dispose]());
  const { result, failure } = state;
  const fatalError = result || failure !== undefined ? undefined : FATAL_ERROR.exec(stderr);
  if (!fatalError) process.stderr.write(stderr);
  if (result) return result;
  if (failure !== undefined) throw new Error(failure);
  throw new Error(`${name}: ${describeExit(fatalError?.[1] ?? fatalError?.[2], exitCode, signal)}`);
}

function describeExit(fatalError: string | undefined, exitCode: number | null, signal: string | null): string {
  if (fatalError !== undefined) {
    return /invalid|size/i.test(fatalError) ? `exceeds a V8 limit (${fatalError})` : createHeapLimitError().message;
  }
  if (signal === "SIGKILL") return "the system killed the process, most likely for lack of memory";
  return `the process ended with ${signal ?? `exit code ${exitCode}`} before producing a result`;
}
