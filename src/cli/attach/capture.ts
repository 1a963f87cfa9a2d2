import { setTimeout as delay } from "node:timers/promises";
import { type CommandOptions, findJvmOption, isForJvm } from "../options.js";
import { deferTerminationSignal } from "../signals.js";
import type { Source } from "../source.js";
import { receiveDump } from "./dump-file.js";
import { writeJvmDump } from "./jvm.js";
import { writeNodeDump } from "./node.js";
import { identifyRuntime } from "./procfs.js";

/** Dumps the heap of a running process: once, or with `options.interval` twice. */
export async function captureDumps(pid: number, options: CommandOptions): Promise<Source[]> {
  const first = await captureDump(pid, options);
  if (options.interval === undefined) return [first];
  process.stderr.write(`heapweight: waiting ${options.interval} s for the second dump\n`);
  await delay(1000 * options.interval);
  return [first, await captureDump(pid, options)];
}

async function captureDump(pid: number, options: CommandOptions): Promise<Source> {
  const runtime = identifyRuntime(pid);
  if (runtime === "node" && isForJvm(options))
    throw new Error(`${findJvmOption(options)} requires a JVM; detected runtime: Node`);
  const name = `process ${pid}`;
  const onPause = (): void => void process.stderr.write(`heapweight: ${name} will pause while its heap is dumped\n`);
  // An interrupt takes effect after the inspector is closed and the temporary directory is removed.
  const controller = new AbortController();
  using _handler = deferTerminationSignal(() => controller.abort());
  const writeDump = runtime === "node" ? writeNodeDump : writeJvmDump;
  const fd = await receiveDump(pid, (path) => writeDump(pid, path, controller.signal, onPause));
  return { name, path: `/proc/${process.pid}/fd/${fd}`, fd, format: "dump", head: new Uint8Array() };
}
