import { expect, test } from "vitest";
import { describeEachBrowser, getTileSelector } from "../html/browsers.js";
import { listBranches } from "../text/reports.js";
import { MISSING_VALUE, readFixture, STORED_REPORTS } from "./fixtures.js";

const UNIT_BYTES = { B: 1, KB: 1e3, MB: 1e6 };

/** Asserts that `text` is `bytes` to three significant digits. */
function expectSize(text, bytes) {
  const [value, unit] = text === "no change" ? [0, "B"] : text.replace(/up to |at least /, "").split(" ");
  expect(Math.abs(value * UNIT_BYTES[unit] - bytes), `${text} for ${bytes}`).toBeLessThanOrEqual(
    Math.max(0.5, 0.005 * Math.abs(bytes)),
  );
}

describeEachBrowser((openPage) => {
  test.each(STORED_REPORTS)("%s renders every branch, type, retainer and waste row", async (name) => {
    const report = readFixture(name);
    const page = await openPage(report);
    expectSize(await page.getText("#total"), report.growth ?? report.bytes ?? report.low);
    expect(await page.getTexts("#retainers code")).toEqual((report.keptBy ?? []).map(({ path }) => path));
    for (const { what } of report.unseen) expect(await page.getText("#caveats")).toContain(what);

    const [types, typeSizes] = [await page.getTexts("#types .name"), await page.getTexts("#types td:last-child")];
    expect(types).toEqual(report.byType.map(({ type }) => type));
    for (const [index, { growth, bytes }] of report.byType.entries()) expectSize(typeSizes[index], growth ?? bytes);

    const [wasteRows, savings] = [await page.getTexts("#waste .path"), await page.getTexts("#waste .numeric")];
    expect(wasteRows).toEqual(
      (report.waste ?? []).map(
        ({ path, what, count }) => `${path || "(root)"} ${what} × ${count.toLocaleString("en-US")}`,
      ),
    );
    for (const [index, saving] of savings.entries()) expectSize(saving, report.waste[index].bytes);

    for (const { branch, indexes } of listBranches(report.tree)) {
      await page.openBranch(indexes);
      const details = await page.getText("#details");
      for (const text of [branch.path, branch.type, branch.detail, branch.movedFrom, ...(branch.heldBy ?? [])]) {
        expect(details).toContain(text ?? "");
      }
      expectSize(await page.getText("#details strong"), branch.growth ?? branch.bytes);
      expect(await page.getText("header, #caveats, #findings, main")).not.toMatch(MISSING_VALUE);
    }
  });

  test("a comparison from 0.2.1 has tiles for what grew and shrank, and its waste links to a branch", async () => {
    const page = await openPage(readFixture("0.2.1/comparison.json"));
    expect(await page.getText("#headline")).toBe("+732 KB to 1.26 MB on the heap");
    expect(await page.getText(`${getTileSelector("byId[*].events")}[data-trend=grew] .size`)).toBe("+460 KB");
    expect(await page.getText(`${getTileSelector("cache")}[data-trend=shrank] .size`)).toBe("-200 KB");
    expect(await page.getText("#waste li:first-child .remedy")).toContain("array.slice()");
    await page.click("#waste .row");
    expect(await page.getText("#details code")).toBe("byId[*].events");
  });
});
