import { Worker } from "node:worker_threads";
import { formatErrorMessage } from "../errors.js";
import type { CommandProgress, Job } from "../job.js";
import { executeJob } from "./execute-job.js";
import { type IpcMessage, PARENT_PID_VARIABLE } from "./protocol.js";

const PROGRESS_INTERVAL_MS = 50;
const PARENT_POLL_MS = 200;

function sendMessage(heapweight: IpcMessage["heapweight"], onSent?: () => void): void {
  process.send?.({ heapweight } satisfies IpcMessage, undefined, undefined, onSent);
}

let lastPhase = "";
let lastSentMs = 0;

function onProgress(progress: CommandProgress): void {
  if (progress.phase === lastPhase && performance.now() - lastSentMs < PROGRESS_INTERVAL_MS) return;
  lastPhase = progress.phase;
  lastSentMs = performance.now();
  sendMessage({ progress });
}

/** Polls in a thread of its own, because the main thread may be in synchronous work for minutes, or forever. */
function exitWithParent(parentPid: number): void {
  const script = `setInterval(() => process.ppid === ${parentPid} || process.kill(process.pid, "SIGKILL"), ${PARENT_POLL_MS})`;
  new Worker(script, { eval: true, execArgv: [], env: {} }).unref();
}

export function runChildProcess(): void {
  exitWithParent(Number(process.env[PARENT_PID_VARIABLE]));
  // A module that spawns the command must not inherit the variable.
  delete process.env[PARENT_PID_VARIABLE];
  process.once("message", async (job: Job) => {
    const message = await executeJob(job, onProgress).then(
      (result) => ({ result }),
      (error: unknown) => ({ failure: formatErrorMessage(error) }),
    );
    // A module may have left timers or servers running.
    sendMessage(message, () => process.exit());
  });
}
