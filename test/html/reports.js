import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { explain } from "heapweight";
import { readHeap } from "heapweight/heap";
import { afterAll } from "vitest";
import { createArray } from "../support/values.js";

const CLI_PATH = fileURLToPath(new URL("../../dist/node/cli.js", import.meta.url));

export function renderPageWithCommand(...args) {
  const directory = mkdtempSync(join(tmpdir(), "heapweight-page-"));
  try {
    execFileSync(process.execPath, [CLI_PATH, ...args, "--html", join(directory, "page.html")]);
    return readFileSync(join(directory, "page.html"), "utf8");
  } finally {
    rmSync(directory, { recursive: true });
  }
}

/** Accounts that a table and an index share, beside a log of `logBytes`. */
export function createAccountsReport(logBytes = 30_000) {
  const accounts = createArray(100, (id) => ({ avatar: new Uint8Array(500), visits: createArray(30, () => id) }));
  return explain({ accounts, byEmail: new Map(accounts.entries()), log: { text: new ArrayBuffer(logBytes) } });
}

/** The accounts Report, with retainer paths that need several lines. */
export function createLongRetainersReport() {
  const report = createAccountsReport();
  const heldBy = createArray(4, (index) => `${"org.example.Registry.".repeat(9)}table${index}[*]`);
  const addRetainers = (branch) => (branch.kind === "shared" ? { ...branch, heldBy, moreHolders: 7 } : branch);
  return { ...report, tree: { ...report.tree, children: report.tree.children.map(addRetainers) } };
}

/** Instances of two classes that both have a `meta` object. Self-contained, because the dump's process runs it too. */
export function createMembers({ userCount = 30, teamCount = 20 } = {}) {
  class User {
    meta = { data: new ArrayBuffer(4000) };
  }
  class Team {
    meta = { data: new ArrayBuffer(4000) };
  }
  return Array.from({ length: userCount + teamCount }, (_, index) => (index < userCount ? new User() : new Team()));
}

const SHOP_SCRIPT = `
  class Cart { constructor(bytes) { this.photo = new ArrayBuffer(bytes); } }
  globalThis.shop = {
    carts: new Map([["acme", new Cart(3e6)], ["globex", new Cart(2e6)], ["initech", new Cart(1e6)]]),
    countries: Array.from({ length: 20000 }, () => JSON.parse('"The Kingdom of the Netherlands"')),
    members: (${createMembers})({ userCount: 60, teamCount: 50 }),
  };
  require("node:v8").writeHeapSnapshot(process.argv[1]);`;

let snapshotPath;
afterAll(() => snapshotPath && rmSync(join(snapshotPath, ".."), { recursive: true }));

export function readShopDump(options) {
  if (!snapshotPath) {
    snapshotPath = join(mkdtempSync(join(tmpdir(), "heapweight-page-")), "shop.heapsnapshot");
    execFileSync(process.execPath, ["--eval", SHOP_SCRIPT, snapshotPath]);
  }
  return readHeap(snapshotPath, options);
}

/** 100 orders that an array and seven indexes share. The keys are in alphabetical order. */
export function createIndexedOrders() {
  const orders = createArray(100, (id) => ({ id, note: new ArrayBuffer(1000) }));
  return { ...Object.fromEntries(createArray(7, (index) => [`index${index}`, new Map(orders.entries())])), orders };
}

/** 100 branches, each of its own class. */
export function createWideReport() {
  const createInstance = (name, length) =>
    Object.assign(new { [name]: class {} }[name](), { data: new ArrayBuffer(length) });
  return explain(
    Object.fromEntries(createArray(100, (index) => [`part${index}`, createInstance(`Part${index}`, 9000 - index)])),
  );
}
