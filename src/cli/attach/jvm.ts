import { execFile } from "node:child_process";
import { existsSync, readlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import type { DumpWriter } from "./dump-file.js";
import { checkSignalHandler, readOtherOwner, readStatusField } from "./procfs.js";

/** Dumps the live objects. A JVM streams its dump, so it needs no memory check. */
export const writeJvmDump: DumpWriter = async (pid, path, signal, onPause) => {
  // jcmd sends SIGQUIT unless the attach listener's socket exists.
  if (!existsSync(`/proc/${pid}/root/tmp/.java_pid${readStatusField(pid, "NSpid").at(-1) ?? pid}`)) {
    checkSignalHandler(pid, "SIGQUIT", "-Xrs");
  }
  onPause();
  const args = [String(pid), "GC.heap_dump", `"${path}"`];
  const {
    stdout,
    stderr,
    message = "",
    code,
  } = await promisify(execFile)(findJcmd(pid), args, { signal, ...readOtherOwner(pid) }).catch((error) => error);
  if (code === "ENOENT") throw new Error("jcmd is not beside its executable, in JAVA_HOME or on PATH; install a JDK");
  // jcmd exits with 0 even if the dump failed.
  if (stdout?.includes("Heap dump file created")) return;
  throw new Error(`jcmd failed: ${`${stderr}${stdout}`.replace(/^\d+:$|^\tat .*/gm, "").trim() || message}`);
};

/** Prefers the target's own JDK. The executable of JDK 8 may be in jre/bin. */
function findJcmd(pid: number): string {
  const binDirectory = dirname(readlinkSync(`/proc/${pid}/exe`));
  const homes = [join(binDirectory, ".."), join(binDirectory, "../.."), process.env.JAVA_HOME];
  return homes.flatMap((home) => (home ? join(home, "bin/jcmd") : [])).find((path) => existsSync(path)) ?? "jcmd";
}
