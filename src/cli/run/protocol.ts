import type { CommandProgress, CommandResult } from "../job.js";

/** The environment variable with the parent's process id. It is set only in the child process. */
export const PARENT_PID_VARIABLE = "HEAPWEIGHT_CHILD";

/** What the child sends. The outer key distinguishes it from the messages of a measured module. */
export interface IpcMessage {
  readonly heapweight?: { progress?: CommandProgress; result?: CommandResult; failure?: string };
}
