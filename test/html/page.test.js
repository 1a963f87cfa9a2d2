import { fileURLToPath } from "node:url";
import { explain } from "heapweight";
import { renderHtml } from "heapweight/html";
import { expect, test } from "vitest";
import { escapeHtml } from "../../src/report/html/escape.ts";
import { createReportWithText, createStateReport } from "../text/reports.js";
import { describeEachBrowser, getTileSelector } from "./browsers.js";
import { renderPageWithCommand } from "./reports.js";

const SHOP_PATH = fileURLToPath(new URL("../../examples/shop.json", import.meta.url));

describeEachBrowser((openPage) => {
  test("a tile's area is its share of the bytes", async () => {
    const report = createStateReport();
    const page = await openPage(report);
    const getArea = (selector) => page.getBox(selector).then(({ width, height }) => width * height);
    const share = (await getArea(getTileSelector("index"))) / (await getArea("#treemap"));
    expect(share).toBeCloseTo(report.tree.children[0].bytes / report.bytes, 1);
  });

  test("a tooltip at the right edge is not clipped", async () => {
    const page = await openPage(createStateReport());
    await page.hover("#branches .row");
    expect((await page.getBox("#tooltip")).right).toBeLessThanOrEqual((await page.getBox("body")).right + 0.5);
  });

  test("types sort in both directions", async () => {
    const page = await openPage(createStateReport());
    const getFirstType = async () => (await page.getTexts("#types .name"))[0];
    expect(await getFirstType()).toBe("Set");
    await page.clickText("th button", "Count");
    expect(await getFirstType()).toBe("Object");
    await page.clickText("th button", "Count");
    expect(await getFirstType()).toBe("Map");
  });

  test("the theme follows the system until it is switched", async () => {
    const page = await openPage(createStateReport());
    const getBackgroundRed = () =>
      page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
    expect(await getBackgroundRed()).toBeLessThan(50);
    await page.click("#theme");
    expect(await getBackgroundRed()).toBeGreaterThan(200);
  });

  test("untrusted text is displayed literally", async () => {
    const text = '</script><img src=x onerror="throw 1">&amp;%zz#';
    const row = { path: text, type: text, bytes: 100, count: 1 };
    const lists = { keptBy: [row], largest: [row], waste: [{ ...row, what: "slices" }] };
    const page = await openPage({ ...createReportWithText(text), ...lists, path: text });
    await page.hover(".tile");
    expect(await page.getText("#tooltip code")).toBe(text);
    await page.click(".tile");
    await page.reload();
    expect(await page.getTexts(".tile .name, .link, header code, #findings code")).toEqual(Array(6).fill(text));
    expect(await page.$("img")).toBeNull();
  });

  test("a value of 0 bytes has a page", async () => {
    expect(await (await openPage(explain(1))).getText("#branches")).toContain("0 B");
  });

  test("the command's page for a JVM says that it is per copy", async () => {
    const getHeadline = async (...options) =>
      (await openPage(renderPageWithCommand(SHOP_PATH, ...options))).getText("#headline");
    expect(await getHeadline("--layout", "jvm")).toMatch(/on the heap per copy$/);
    expect(await getHeadline()).toMatch(/on the heap$/);
  });

  test("with --copies, the page gives one size per copy", async () => {
    const v8Page = await openPage(renderPageWithCommand(SHOP_PATH, "--copies", "200"));
    expect(await v8Page.getText("#headline")).toMatch(/on the heap$/);
    const total = await v8Page.getText("#total");
    expect(await v8Page.getText("#notes")).toMatch(new RegExp(`200 × (${total}|.* as structured clones)`));
    const jvmPage = await openPage(renderPageWithCommand(SHOP_PATH, "--copies", "200", "--layout", "jvm"));
    expect(await jvmPage.getText("#headline")).toMatch(/per copy$/);
    expect(await jvmPage.getText("#notes")).toContain(`200 × ${await jvmPage.getText("#total")}`);
  });

  test("without scripts the text form is shown", async () => {
    const page = await openPage(
      `<iframe sandbox="allow-same-origin" srcdoc="${escapeHtml(renderHtml(createStateReport()))}"></iframe>`,
    );
    const noscriptText = await page.$eval("iframe", (frame) => frame.contentDocument.querySelector("pre").textContent);
    expect(noscriptText).toContain("index  Map");
  });
});
