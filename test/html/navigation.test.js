import { expect, test } from "vitest";
import { createStateReport } from "../text/reports.js";
import { DESKTOP, describeEachBrowser, getTileSelector, PHONE, POLL_OPTIONS } from "./browsers.js";
import { createAccountsReport, createLongRetainersReport, createWideReport } from "./reports.js";

describeEachBrowser((openPage) => {
  test("a click zooms in; the breadcrumb, Back and a reload follow", async () => {
    const page = await openPage(createStateReport());
    await page.mouse.click(...(await page.getTitlePoint("orders[*]")));
    await page.reload();
    expect(await page.getBreadcrumbs()).toEqual(["(root)", "orders[*]"]);
    await page.click("#breadcrumb button");
    expect(await page.getBreadcrumbs()).toEqual(["(root)"]);
    await page.evaluate(() => history.back());
    await expect.poll(page.getBreadcrumbs, POLL_OPTIONS).toEqual(["(root)", "orders[*]"]);
  });

  test("an opened branch keeps its own details, and its shared tag", async () => {
    const page = await openPage(createAccountsReport());
    await page.mouse.click(...(await page.getTitlePoint("accounts[*]")));
    await page.mouse.move(...(await page.getTitlePoint("accounts[*].visits")));
    expect(await page.getText("#tooltip code")).toBe("accounts[*].visits");
    expect(await page.getText("#details code")).toBe("accounts[*]");
    expect(await page.getText("#details .retainers")).toBe("shared by accounts[*], byEmail[*]");
    expect(await page.getText("#breadcrumb li:last-child .tag")).toBe("shared");
    await page.mouse.click(...(await page.getTitlePoint("accounts[*].visits")));
    expect(await page.getText("#details .retainers")).toBe(
      "inside accounts[*], which is shared by accounts[*], byEmail[*]",
    );
  });

  test.each([DESKTOP, PHONE])(
    "no retainer is clipped at a width of $width, and the tiles do not move",
    async (viewport) => {
      const page = await openPage(createLongRetainersReport(), viewport);
      const { width, height } = await page.getBox("#treemap");
      await page.press("ArrowRight");
      expect(await page.getText("#details .retainers")).toMatch(/table3\[\*\] and 7 more$/);
      const [box, retainers] = [await page.getBox("#details"), await page.getBox("#details .retainers")];
      expect(retainers.bottom).toBeLessThan(box.bottom);
      expect(await page.getBox("#treemap")).toMatchObject({ width, height });
      const { scrollWidth, scrollHeight } = await page.$eval("html", ({ scrollWidth, scrollHeight }) => ({
        scrollWidth,
        scrollHeight,
      }));
      expect(scrollWidth).toBeLessThanOrEqual(viewport.width);
      expect(scrollHeight).toBeGreaterThanOrEqual(Math.floor(box.bottom));
    },
  );

  test("a tap shows the retainers, and a second tap opens one", async () => {
    const page = await openPage(createAccountsReport(), PHONE);
    await page.touchscreen.tap(...(await page.getTitlePoint("accounts[*]")));
    await expect.poll(() => page.getTexts("#details .link"), POLL_OPTIONS).toEqual(["accounts[*]", "byEmail[*]"]);
    expect((await page.getBox("#details")).bottom).toBeLessThanOrEqual(PHONE.height);
    await page.tap("#details .link:last-child");
    await expect.poll(() => page.getText("#details code"), POLL_OPTIONS).toBe("byEmail");
  });

  test("the breadcrumb stays on one line", async () => {
    const page = await openPage(createStateReport());
    const { height } = await page.getBox("#breadcrumb");
    await page.mouse.click(...(await page.getTitlePoint("orders[*].items")));
    expect(await page.getBreadcrumbs()).toHaveLength(3);
    expect((await page.getBox("#breadcrumb")).height).toBe(height);
  });

  test("one click or one key copies the path", async () => {
    const page = await openPage(createAccountsReport());
    await page.mouse.click(...(await page.getTitlePoint("accounts[*].avatar")));
    await page.click("#details .copy");
    expect(await page.readClipboard()).toBe("accounts[*].avatar");
    await page.reload();
    await page.press("Escape", "Escape", "c");
    expect(await page.readClipboard()).toBe("accounts[*]");
  });

  test("C copies the path of the row, link or breadcrumb that has the focus", async () => {
    const page = await openPage(createAccountsReport());
    await page.mouse.click(...(await page.getTitlePoint("accounts[*].avatar")));
    for (const [selector, expected] of [
      ["#details .link:last-child", "byEmail[*]"],
      ["#breadcrumb li:nth-child(2) button", "accounts[*]"],
    ]) {
      await page.reload();
      await page.focus(selector);
      await page.press("c");
      expect(await page.readClipboard()).toBe(expected);
    }
    await page.openBranch([]);
    await page.reload();
    await page.press("ArrowRight");
    await page.focus("#branches .row");
    await page.press("ArrowDown", "c");
    expect([await page.getText("#details code"), await page.readClipboard()]).toEqual(["accounts[*]", "log"]);
  });

  test("selection, zoom and search work with only the keyboard", async () => {
    const page = await openPage(createStateReport());
    await page.press("ArrowRight");
    expect(await page.getFocusedPath()).toBe("index");
    await page.press("ArrowRight", "Enter");
    expect([await page.getBreadcrumbs(), await page.getText("#details code")]).toEqual([
      ["(root)", "orders[*]"],
      "orders[*]",
    ]);
    await page.press("ArrowDown");
    expect(await page.getText("#details code")).toBe("orders[*].items");
    await page.press("Escape");
    expect([await page.getBreadcrumbs(), await page.getFocusedPath()]).toEqual([["(root)"], "orders[*]"]);
    await page.keyboard.type("/SKU");
    expect(await page.getTexts("#branches .name")).toEqual(["orders[*].items[*].sku"]);
    expect(await page.$(`${getTileSelector("index")}.dimmed`)).not.toBeNull();
    await page.press("Enter");
    expect(await page.getFocusedPath()).toBe("orders[*].items[*].sku");
  });

  test("a list is one tab stop, and the arrow keys move the focus within it", async () => {
    const page = await openPage(createWideReport());
    const getFocusedText = () => page.evaluate(() => document.activeElement.textContent);
    const rows = await page.getTexts("#branches .row");
    expect(rows.length).toBeGreaterThan(50);
    await page.press("Tab", "Tab", "Tab", "Tab", "Tab", "ArrowDown");
    expect(await getFocusedText()).toBe(rows[1]);
    await page.press("Tab");
    expect(await getFocusedText()).toBe("Type");
    await page.press("Tab", "Tab", "Tab", "Tab", "End");
    expect(await getFocusedText()).toBe((await page.getTexts("#types .name")).at(-1));
  });
});
