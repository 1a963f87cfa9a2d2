// Reads what Linux exposes about another process. Field names are those of proc(5).
import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { constants } from "node:os";
import { basename } from "node:path";

export interface Listener {
  /** `host:port` on loopback, as a URL spells it. */
  readonly authority: string;
  readonly port: number;
  /** Whether the inspected process has the socket open. */
  readonly isOwned: boolean;
}

const NODE_EXECUTABLE = /^node(js)?[-\d.]*( \(deleted\))?$/;
const TCP_LISTEN = "0A";
/** The local addresses in /proc/net/tcp{,6} that loopback reaches, in little-endian hexadecimal. */
const LOOPBACK_HOSTS: Readonly<Record<string, string>> = {
  "0100007F": "127.0.0.1",
  "00000000": "127.0.0.1",
  "00000000000000000000000001000000": "[::1]",
  "00000000000000000000000000000000": "[::1]",
};

/** Returns the whitespace-separated values of one field of /proc/PID/status. */
export function readStatusField(pid: number, name: string): string[] {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  return new RegExp(`^${name}:\\s+(.*)`, "m").exec(status)?.[1].split(/\s+/) ?? [];
}

/** Returns the effective user and group of `pid`, or undefined if that user is ours. */
export function readOtherOwner(pid: number): { uid: number; gid: number } | undefined {
  const [uid, gid] = ["Uid", "Gid"].map((field) => Number(readStatusField(pid, field)[1]));
  return uid === process.geteuid?.() ? undefined : { uid, gid };
}

/** Throws for any other process, and for one that could not respond. Sends no signal. */
export function identifyRuntime(pid: number): "node" | "jvm" {
  if (process.platform !== "linux") throw new Error(`--pid requires Linux; the platform is ${process.platform}`);
  if (!existsSync(`/proc/${pid}`) || Number(readStatusField(pid, "Tgid")[0]) !== pid)
    throw new Error("no such process");
  if (pid === process.pid) throw new Error("is this command");
  const [state, description] = readStatusField(pid, "State");
  if ("TtZ".includes(state)) throw new Error(`is not running; its state is ${state} ${description}`);
  const executable = readlinkSync(`/proc/${pid}/exe`);
  const mappings = readFileSync(`/proc/${pid}/maps`, "utf8");
  if (NODE_EXECUTABLE.test(basename(executable)) || mappings.includes("/libnode.so")) return "node";
  if (mappings.includes("/libjvm.so")) return "jvm";
  throw new Error(`is neither Node nor a JVM; its executable is ${executable}`);
}

/** The default action of both signals terminates the process. */
export function checkSignalHandler(pid: number, signal: "SIGUSR1" | "SIGQUIT", likelyFlag: string): void {
  const caughtSignals = BigInt(`0x${readStatusField(pid, "SigCgt")[0]}`);
  if ((caughtSignals >> BigInt(constants.signals[signal] - 1)) & 1n) return;
  throw new Error(
    `has no handler for ${signal}, which attaching requires; it may have been started with ${likelyFlag}`,
  );
}

export function sharesNamespace(pid: number, namespace: "net" | "mnt"): boolean {
  return readlinkSync(`/proc/${pid}/ns/${namespace}`) === readlinkSync(`/proc/self/ns/${namespace}`);
}

/** The listening TCP sockets in the network namespace of `pid` that loopback reaches. */
export function listListeners(pid: number): Listener[] {
  const openFiles = new Set(readdirSync(`/proc/${pid}/fd`).map((fd) => readOpenFile(pid, fd)));
  return [`/proc/${pid}/net/tcp`, `/proc/${pid}/net/tcp6`]
    .filter((table) => existsSync(table))
    .flatMap((table) => readFileSync(table, "utf8").trim().split("\n").slice(1))
    .flatMap((line) => {
      const [, localAddress, , state, , , , , , inode] = line.trim().split(/\s+/);
      const [address, hexPort] = localAddress.split(":");
      const [host, port] = [LOOPBACK_HOSTS[address], Number.parseInt(hexPort, 16)];
      const isOwned = openFiles.has(`socket:[${inode}]`);
      return state === TCP_LISTEN && host ? { authority: `${host}:${port}`, port, isOwned } : [];
    });
}

/** Returns undefined if the process has closed `fd` since it was listed. */
function readOpenFile(pid: number, fd: string): string | undefined {
  try {
    return readlinkSync(`/proc/${pid}/fd/${fd}`);
  } catch {
    return undefined;
  }
}
