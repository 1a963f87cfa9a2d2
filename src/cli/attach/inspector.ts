import { readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { checkSignalHandler, type Listener, listListeners, sharesNamespace } from "./procfs.js";

export interface InspectorEndpoint {
  readonly url: string;
  /** Whether our signal opened the inspector, which we must then close. */
  readonly wasClosed: boolean;
}

const DEFAULT_PORT = 9229;
const OPEN_TIMEOUT_MS = 5000;
const PROBE_TIMEOUT_MS = 1000;
const POLL_INTERVAL_MS = 20;
const INSPECT_FLAG = /\s--inspect(-brk|-wait)?[=\s]/;
const ADDRESS_FLAG = /--(?:inspect(?:-brk|-wait)?=|(?:inspect|debug)-port[=\s])(\S+)/g;

/** Finds or opens the inspector of a Node process. Connects only to sockets that this process has open. */
export async function openInspector(pid: number): Promise<InspectorEndpoint> {
  if (!sharesNamespace(pid, "net")) throw new Error("is in another network namespace; run heapweight in its container");
  // With NODE_USE_ENV_PROXY, fetch and WebSocket would send the heap through a proxy.
  process.env.no_proxy = "*";
  const { host, port, opensAtStart } = readConfiguredAddress(pid);
  const existing = listListeners(pid);
  const configured = existing.filter((listener) => listener.port === port);
  const configuredUrl = await findInspectorUrl(port === 0 && opensAtStart ? existing : configured);
  if (configuredUrl) return { url: configuredUrl, wasClosed: false };
  if (configured.length > 0) throw new Error(`its inspector cannot open, because port ${port} is in use`);
  if (!["localhost", "127.0.0.1", "[::1]"].includes(host)) {
    throw new Error(`its inspector is configured for host ${host}, and heapweight opens one only on loopback`);
  }

  checkSignalHandler(pid, "SIGUSR1", "--disable-sigusr1 or --permission");
  process.kill(pid, "SIGUSR1");
  const isNew = ({ authority }: Listener): boolean => !existing.some((listener) => listener.authority === authority);
  for (const deadlineMs = performance.now() + OPEN_TIMEOUT_MS; performance.now() < deadlineMs;) {
    await delay(POLL_INTERVAL_MS);
    const url = await findInspectorUrl(listListeners(pid).filter(isNew));
    if (url) return { url, wasClosed: true };
  }
  // The program may have called inspector.open() with a port of its own.
  const url = await findInspectorUrl(existing);
  if (url) return { url, wasClosed: false };
  throw new Error(
    `its inspector did not open within ${OPEN_TIMEOUT_MS / 1000} s of SIGUSR1: ` +
      "the program handles that signal itself, or it is blocked in a synchronous call and will open the port afterwards",
  );
}

/** A later flag overrides an earlier one, and the command line overrides NODE_OPTIONS. */
function readConfiguredAddress(pid: number): { host: string; port: number; opensAtStart: boolean } {
  const variables = readFileSync(`/proc/${pid}/environ`, "utf8").split("\0");
  const nodeOptions = variables.find((variable) => variable.startsWith("NODE_OPTIONS=")) ?? "";
  const flags = `${nodeOptions} ${readFileSync(`/proc/${pid}/cmdline`, "utf8")}`.replace(/[\0"]|^NODE_OPTIONS=/g, " ");
  let [host, port] = ["127.0.0.1", DEFAULT_PORT];
  for (const [, address] of flags.matchAll(ADDRESS_FLAG)) {
    const portSuffix = /(?:^|:)(\d+)$/.exec(address);
    host = address.slice(0, portSuffix?.index) || host;
    port = Number(portSuffix?.[1] ?? port);
  }
  return { host, port, opensAtStart: INSPECT_FLAG.test(flags) };
}

async function findInspectorUrl(listeners: readonly Listener[]): Promise<string | undefined> {
  for (const { authority } of listeners.filter(({ isOwned }) => isOwned)) {
    const request = { redirect: "error", signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) } as const;
    const target = await fetch(`http://${authority}/json/list`, request)
      .then(async (response) => (await response.json())[0])
      .catch(() => undefined);
    if (target?.type === "node") return `ws://${authority}/${encodeURIComponent(target.id)}`;
  }
  return undefined;
}
