import { explain } from "heapweight";
import { measure } from "heapweight/heap";
import { expect, test } from "vitest";
import { createArray } from "../support/values.js";
import { describeEachBrowser } from "./browsers.js";
import { createAccountsReport } from "./reports.js";

describeEachBrowser((openPage) => {
  const listMatches = (page) => page.getTexts("#branches .name");

  test.each(["avatar", "visits", "byEmail[*]"])("opening the match for %s does not dim it", async (query) => {
    const page = await openPage(createAccountsReport());
    await page.keyboard.type(`/${query}`);
    expect(await page.$(".tile.dimmed")).not.toBeNull();
    await page.press("Enter");
    expect(await page.getBreadcrumbs()).toContain("accounts[*]");
    expect(await page.$(".tile:not(.dimmed)")).not.toBeNull();
  });

  test("a type finds only itself, whether clicked or typed", async () => {
    const page = await openPage(createAccountsReport());
    await page.clickText("#types .name", "Array");
    expect(await listMatches(page)).toEqual(["accounts[*].visits", "accounts"]);
    await page.press("Escape");
    await page.keyboard.type("/Array");
    expect(await listMatches(page)).toEqual(["accounts[*].visits", "accounts"]);
    await page.press("Backspace");
    expect(await listMatches(page)).toContain("accounts[*].avatar");
    expect((await page.getTexts("#types .name")).toSorted()).toEqual(["Array", "ArrayBuffer", "Uint8Array"]);
  });

  test("an exact match comes before a larger partial one", async () => {
    const [small, medium, large] = [1e3, 1e4, 1e5].map((bytes) => new ArrayBuffer(bytes));
    const page = await openPage(explain({ orders: small, shop: { orders: medium }, ordersArchive: large }));
    await page.keyboard.type("/orders");
    expect(await listMatches(page)).toEqual(["orders", "shop.orders", "ordersArchive"]);
    await page.press("Enter");
    expect(await page.getText("#details code")).toBe("orders");
  });

  test("a query with a member's index or key finds the aggregated path", async () => {
    const createRows = () => createArray(50, () => ({ note: new ArrayBuffer(500) }));
    const byName = new Map(createRows().map((row, index) => [`a.b]${index}`, row]));
    const page = await openPage(explain({ orders: createRows(), byName, tags: new Set(createRows()) }));
    for (const [query, expected] of [
      ["orders[5].note", "orders[*].note"],
      ["ders[5].no", "orders[*].note"],
      ['byName.get("a.b]7").note', "byName[*].note"],
      ["tags.values()[3]", "tags[*]"],
    ]) {
      await page.keyboard.type(`/${query}`);
      expect(await listMatches(page)).toEqual([expected]);
      await page.press("Escape", "Escape");
    }
  });

  test.each([
    ["type:array", ["accounts[*].visits", "accounts"]],
    ["Type: ARRAY", ["accounts[*].visits", "accounts"]],
    ["type:uint", ["accounts[*].avatar"]],
    ["type:avatar", []],
  ])("%s searches only types, in any case", async (query, expected) => {
    const page = await openPage(createAccountsReport());
    await page.keyboard.type(`/${query}`);
    expect(await listMatches(page)).toEqual(expected);
  });

  test("a click on a type ranks branches by their bytes of it, with the root last", async () => {
    const page = await openPage(
      explain({ file: { data: new ArrayBuffer(1e6) }, rows: createArray(500, (id) => ({ id })) }),
    );
    await page.clickText("#types .name", "Object");
    expect(await listMatches(page)).toEqual(["rows[*]", "file", "(root)"]);
  });

  test("a type's path that the tree does not list does not match the root", async () => {
    const byType = [{ type: "Trimmed", count: 1, bytes: 9, paths: ["missing", "log.missing"] }];
    const page = await openPage({ ...createAccountsReport(), byType });
    await page.click("#types .name");
    expect(await listMatches(page)).toEqual(["log"]);
  });

  test("a retainer's path finds the shared branch and its descendants", async () => {
    const page = await openPage(createAccountsReport());
    await page.keyboard.type("/byEmail[*]");
    expect(await listMatches(page)).toEqual(["accounts[*]"]);
    await page.keyboard.type(".visits");
    expect(await listMatches(page)).toEqual(["accounts[*].visits"]);
  });

  test("a type with no branch of its own finds the branches that contain it", async () => {
    const report = await measure({
      avatars: [new Uint8Array(50_000)],
      log: new Uint8Array(90_000),
      ids: new Array(9).fill(1),
    });
    const page = await openPage(report);
    await page.clickText("#types .name", "(buffer memory)");
    expect(await listMatches(page)).toEqual(["log", "avatars[*]"]);
    await page.clickText("#types .name", "(object elements)");
    expect(await listMatches(page)).toContain("ids");
  });
});
