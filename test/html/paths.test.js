import { explain } from "heapweight";
import { expect, test } from "vitest";
import { createArray } from "../support/values.js";
import { DESKTOP, describeEachBrowser, PHONE } from "./browsers.js";
import { createIndexedOrders } from "./reports.js";

describeEachBrowser((openPage) => {
  test.each([
    ["long keys with a common prefix", createArray(2, (index) => `${"long key ".repeat(40)}${index}`)],
    ["long identifiers with a common prefix", createArray(2, (index) => `${"k".repeat(5000)}${index}`)],
    ["keys with control characters", ["a\u202eb", "a\u0007\ud800b"]],
  ])("%s have separate branches, and each copied path selects its own value", async (_, keys) => {
    const value = Object.fromEntries(keys.map((key, index) => [key, new ArrayBuffer(2e5 - index * 1e5)]));
    const page = await openPage(explain(value));
    for (const [index, key] of keys.entries()) {
      await page.openBranch([index]);
      await page.reload();
      await page.click("#details .copy");
      const { bytes } = explain(value, { path: await page.readClipboard() });
      expect(bytes / value[key].byteLength).toBeCloseTo(1, 1);
      await page.press("Escape");
    }
  });

  test.each([DESKTOP, PHONE])("a very long key leaves the page usable at a width of $width", async (viewport) => {
    const page = await openPage(explain({ ["k".repeat(4000)]: { data: new ArrayBuffer(1e5) } }), viewport);
    await page.openBranch([0]);
    await page.click("#details .copy");
    await page.readClipboard();
    await page.hover(".tile");
    for (const selector of ["#breadcrumb", "#details", "#tooltip", "#status p"]) {
      expect((await page.getBox(selector)).height, selector).toBeLessThan(viewport.height / 3);
    }
    expect(await page.$eval("html", ({ scrollWidth }) => scrollWidth)).toBeLessThanOrEqual(viewport.width);
  });

  test("every retainer can be listed, opened and found", async () => {
    const state = createIndexedOrders();
    const report = explain(state);
    const page = await openPage(report);
    await page.openBranch([report.tree.children.findIndex(({ kind }) => kind === "shared")]);
    expect(await page.getText("#details .retainers")).toMatch(/ and 4 more$/);
    await page.click("#details .expand");
    const retainers = await page.getTexts("#details .link");
    expect(retainers.toSorted()).toEqual(Object.keys(state).map((key) => `${key}[*]`));
    await page.press("Enter");
    expect(`${await page.getText("#details code")}[*]`).toBe(retainers[4]);
    await page.keyboard.type(`/${retainers.at(-1).replace("*", "5")}.note`);
    expect(await page.getTexts("#branches .name")).toEqual([`${retainers[0]}.note`]);
  });

  test("each index says that it shares its rows, and links to them", async () => {
    const state = { ...createIndexedOrders(), index: new ArrayBuffer(9000) };
    const page = await openPage(explain(state));
    const rows = await page.getTexts("#branches .row");
    const sharingRows = rows.filter((row) => /shares 1\d\d KB more$/.test(row));
    expect(sharingRows.map((row) => /^index\d|^orders/.exec(row)?.[0]).toSorted()).toEqual(
      Object.keys(createIndexedOrders()),
    );
    await page.clickText("#branches .name", "index6");
    expect(await page.getText("#details .referents")).toMatch(/^also reaches \w+\[\*\] \(1\d\d KB\), shared with/);
    await page.click("#details .referents .link");
    expect(await page.getText("#details .summary")).toContain("Object × 100");
  });
});
