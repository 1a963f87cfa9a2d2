import { readHeap } from "heapweight/heap";
import { expect, test } from "vitest";
import { chromiumPath, launchChromium } from "../support/chromium.js";
import { createScratchDirectory, findBranch, isSumConsistent, listBranches } from "./support.js";

const scratch = createScratchDirectory();

function build() {
  class Store {
    rows = Array.from({ length: 20_000 }, (_, id) => ({ id, name: JSON.stringify(`the row numbered ${id}`) }));
    tenants = new Map(
      Array.from({ length: 50 }, (_, id) => [`tenant ${id}`, new Array(id === 7 ? 100_000 : 2000).fill(id)]),
    );
    tags = new Set(Array.from({ length: 5000 }, (_, id) => ({ id })));
    body = document.body;
  }
  document.body.innerHTML = '<p title="SECRET">SECRET</p>'.repeat(500);
  window.store = new Store();
  window.closedDialog = document.createElement("dialog");
  window.closedDialog.innerHTML = "<li></li>".repeat(300);
}

test.skipIf(!chromiumPath)("a page's snapshot gives the bytes that Chromium frees", async () => {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    const session = await page.createCDPSession();
    const measureUsedBytes = async () => {
      for (let pass = 0; pass < 3; pass++) await session.send("HeapProfiler.collectGarbage");
      return (await session.send("Runtime.getHeapUsage")).usedSize;
    };
    await page.evaluate(build);
    const chunks = [];
    session.on("HeapProfiler.addHeapSnapshotChunk", ({ chunk }) => chunks.push(chunk));
    await session.send("HeapProfiler.takeHeapSnapshot");
    const retained = await measureUsedBytes();
    await page.evaluate("window.store = undefined");
    const freed = retained - (await measureUsedBytes());

    const file = scratch.save("page.heapsnapshot", chunks.join(""));
    const report = await readHeap(file, { className: "Store" });
    expect(report.retainedBytes / freed).toBeCloseTo(1, 1);
    expect(report.bytes / report.retainedBytes).toBeCloseTo(1, 2);
    expect(report.keptBy).toEqual([{ path: "globalThis.store", count: 1 }]);
    expect(findBranch(report, "rows[*].name").count).toBe(20_000);
    expect(findBranch(report, "tags[*]").count).toBe(5000);
    expect(findBranch(report, 'tenants.get("tenant 7")').bytes).toBeGreaterThan(400_000);

    const heapReport = await readHeap(file);
    expect(isSumConsistent(heapReport)).toBe(true);
    expect(findBranch(heapReport, "globalThis.store").bytes / freed).toBeCloseTo(1, 1);
    const counts = Object.fromEntries(heapReport.byType.map(({ type, count }) => [type, count]));
    expect(counts).toMatchObject({ "Detached <li>": 300, "<p>": 500 });
    // The built-ins of a realm all reference it, and none of them dominates it.
    const functions = listBranches(heapReport.tree).filter(({ type, count }) => type === "Function" && count === 1);
    expect(functions.filter(({ path, bytes }) => /(decode|encode)URI/.test(path) && bytes > 1000)).toEqual([]);
    expect(JSON.stringify(heapReport)).not.toContain("SECRET");
  } finally {
    await browser.close();
  }
});
