import { compare, explain } from "heapweight";
import { expect, test } from "vitest";
import { readFixture } from "../stored/fixtures.js";
import { createNativeReport } from "../text/reports.js";
import { describeEachBrowser, getTileSelector } from "./browsers.js";
import { createAccountsReport, readShopDump } from "./reports.js";

function createComparison() {
  const explainBuffers = (sizes) =>
    explain(Object.fromEntries(sizes.map(([name, bytes]) => [name, new ArrayBuffer(bytes)])));
  return compare(
    explainBuffers([
      ["large", 9e6],
      ["leak", 1e5],
      ["cache", 3e5],
    ]),
    explainBuffers([
      ["large", 9e6 + 5e4],
      ["leak", 7e5],
      ["cache", 1e5],
    ]),
  );
}

describeEachBrowser((openPage) => {
  test("a comparison is ranked, sized and coloured by growth, and shows what shrank", async () => {
    const page = await openPage(createComparison());
    const getArea = (path) => page.getBox(getTileSelector(path)).then(({ width, height }) => width * height);
    const getColor = (path) =>
      page.$eval(getTileSelector(path), (tile) =>
        getComputedStyle(tile)
          .backgroundColor.match(/[\d.]+/g)
          .map(Number),
      );
    expect(await page.getText("#headline")).toBe("+450 KB to 9.85 MB on the heap");
    expect((await page.getTexts("#branches .name")).filter((name) => name !== "(itself)")).toEqual([
      "leak",
      "large",
      "cache",
    ]);
    expect(await page.getTexts("#types tbody tr:first-child td")).toEqual(["ArrayBuffer", "9.85 MB", "0", "+450 KB"]);
    expect((await getArea("leak")) / (await getArea("cache"))).toBeCloseTo(3, 0);

    const [[, leakChroma, leakHue], [, largeChroma, largeHue], [, , cacheHue]] = await Promise.all(
      ["leak", "large", "cache"].map(getColor),
    );
    expect(largeHue).toBe(leakHue);
    expect(Math.abs(cacheHue - leakHue)).toBeGreaterThan(90);
    expect(leakChroma).toBeGreaterThan(2 * largeChroma);

    await page.click(getTileSelector("cache"));
    expect(await page.getText("#details")).toMatch(/-200 KB.*from 300 KB to 100 KB/);
    await page.click("[value=size]");
    expect(await getArea("large")).toBeGreaterThan(10 * (await getArea("leak")));
  });

  test("a comparison without a change says so", async () => {
    const page = await openPage(compare(createAccountsReport(), createAccountsReport()));
    expect(await page.getText("#details strong")).toBe("no change");
    expect(await page.$(".tile")).toBeNull();
  });

  test("a path's page has its size, retained size, retainers and children", async () => {
    const page = await openPage(await readShopDump({ path: "globalThis.shop.carts" }));
    expect(await page.getText("#headline")).toBe("6.00 MB on the heap at globalThis.shop.carts");
    expect(await page.getText("#caveats")).toContain("dropping it would free 6.00 MB");
    expect(await page.getTexts("#retainers code")).toEqual(["globalThis.shop.carts"]);
    expect(await page.getText("#branches .type")).toContain("Cart");
  });

  test("the legend says that area would be freed only if no other path keeps part of it alive", async () => {
    const rows = [new ArrayBuffer(50_000)];
    const state = { rows, index: new Map(rows.entries()), log: [new ArrayBuffer(9000)] };
    const readLegend = async (path) => (await openPage(explain(state, { path }))).getText("footer span:first-child");
    expect(await readLegend("index")).toMatch(/^Area is what a branch reaches\. Other paths keep 50\.\d KB/);
    expect(await readLegend("log")).toBe("Area is what dropping a branch would free");
  });

  test("a comparison's rows show a function's whole name", async () => {
    const page = await openPage(readFixture("0.2.1/dump-comparison.json"));
    const listUnclipped = () =>
      page.$$eval("#branches .row > *", (cells) =>
        cells.filter((cell) => cell.scrollWidth <= cell.clientWidth).map((cell) => cell.textContent),
      );
    expect(await listUnclipped()).toContain("[*] Function onMessage (shop.mjs:5:86)");
    await page.keyboard.type("/onMessage");
    expect(await listUnclipped()).toContain("(closure scope) of onMessage (shop.mjs:5:86)");
  });

  test("steady growth per call has its own headline, and no earlier size", async () => {
    const page = await openPage({
      ...createComparison(),
      steady: { intervalCount: 2, totalGrowth: 9e6, callCount: 20 },
    });
    expect(await page.getText("#headline")).toBe("leaks 450 KB per call");
    expect(await page.getText("#caveats")).toContain("each of 2 rounds, over 20 calls");
    expect(await page.getText("#details .summary")).toMatch(/^now 9\.85 MB/);
  });

  test("off-heap memory is shown for the Report and for each branch that owns it", async () => {
    const page = await openPage({ ...createNativeReport(), retainedBytes: 8530 });
    expect(await page.getText("#caveats")).toContain("would free 8.53 KB, and 67.1 MB off-heap");
    await page.clickText("#branches .subtitle", "67.1 MB off-heap");
    await page.clickText("#branches .subtitle", "67.1 MB off-heap");
    expect(await page.getText("#details")).toMatch(/^pool\.direct.*67\.1 MB off-heap/);
  });

  test("a class lists its largest instances, and a click copies one's path", async () => {
    const page = await openPage(await readShopDump({ className: "Cart" }));
    expect(await page.getTexts("#largest .numeric")).toEqual(["3.00 MB", "2.00 MB", "1.00 MB"]);
    expect(await page.getText("#retainers .row")).toContain("× 3globalThis.shop.carts[*]");
    await page.click("#largest .row");
    expect(await page.readClipboard()).toBe('globalThis.shop.carts.get("acme")');
  });

  test("instances that no listed path explains are counted", async () => {
    const page = await openPage({
      ...createAccountsReport(),
      instances: 10,
      keptBy: [{ path: "app.carts[*]", count: 3 }],
    });
    expect(await page.getTexts("#retainers .numeric")).toEqual(["× 3", "× 7"]);
  });

  test("waste has its saving and its remedy, and links to its branch", async () => {
    const page = await openPage(await readShopDump({ waste: true }));
    expect(await page.getText("#waste li:first-child")).toMatch(/^9\d\d KB.*duplicate strings × 19,999Keep one copy/);
    await page.click("#waste .row");
    expect(await page.getText("#details code")).toBe("globalThis.shop.countries[*]");
  });

  test("a partial dump is marked", async () => {
    const page = await openPage({ ...createAccountsReport(), partial: true });
    expect(await page.getText("#headline")).toContain("partial");
    expect(await page.getText("#caveats")).toContain("truncated");
  });

  test.each([
    [{ low: 90_000, high: 150_000, sampled: true }, "90.0 KB to 150 KB"],
    [{ low: 90_000, high: 150_000, sampled: false }, "90.0 KB to 150 KB"],
    [{ low: 120_000, high: 120_016, sampled: false }, "120,000 to 120,016 bytes"],
    [{ low: 120_000, high: Infinity }, "at least 120,000 bytes"],
    [{ low: 120_000, high: null }, "no upper bound"],
    [{ low: 90_000, high: 150_000, sampled: true }, "A sample can miss an outlier"],
  ])("the range %o is shown", async (range, text) => {
    const page = await openPage({ ...createAccountsReport(), bytes: 120_000, ...range });
    expect(await page.getText("header, #caveats")).toContain(text);
  });
});
