import { explain } from "heapweight";
import { expect, test } from "vitest";
import { createStateReport, listBranches } from "../text/reports.js";
import { describeEachBrowser } from "./browsers.js";
import { createAccountsReport, createMembers, readShopDump } from "./reports.js";

const readView = (page) =>
  page.$$eval("#breadcrumb, #details, #branches, #branches [aria-current], #status", (elements) =>
    elements.map((element) => element.textContent),
  );

async function expectEveryBranchToSurviveReload(page, { tree }, stride = 1) {
  const fragments = new Set();
  const branches = [...listBranches(tree)].filter((_, index) => index % stride === 0);
  for (const { branch, indexes } of branches) {
    fragments.add(await page.openBranch(indexes));
    const expected = await readView(page);
    expect(expected[1]).toContain(branch.type);
    await page.reload();
    expect(await readView(page)).toEqual(expected);
  }
  expect(fragments.size).toBe(branches.length);
}

describeEachBrowser((openPage) => {
  test("every branch of an array of two classes with the same fields survives a reload", async () => {
    const report = explain(createMembers());
    const metaBranches = [...listBranches(report.tree)].filter(({ branch }) => branch.name === "meta");
    expect(metaBranches.map(({ branch }) => branch.path)).toEqual(["[*].meta", "[*].meta"]);
    await expectEveryBranchToSurviveReload(await openPage(report), report);
  });

  test("every branch of a value in a dump survives a reload", async () => {
    const report = await readShopDump({ path: "globalThis.shop" });
    expect([...listBranches(report.tree)].filter(({ branch }) => branch.name === "meta")).toHaveLength(2);
    await expectEveryBranchToSurviveReload(await openPage(report), report);
  });

  test("a sample of the branches of a whole dump survives a reload", async () => {
    const report = await readShopDump();
    await expectEveryBranchToSurviveReload(await openPage(report), report, process.env.HEAPWEIGHT_LARGE ? 40 : 200);
  });

  test("siblings with the same path and type have different URL fragments", async () => {
    const report = explain({ first: new ArrayBuffer(2000) });
    const [first] = report.tree.children;
    const tree = { ...report.tree, children: [first, { ...first, bytes: 1000 }] };
    await expectEveryBranchToSurviveReload(await openPage({ ...report, tree }), { tree });
  });

  test("a regenerated page stays in the same class when the classes change order, and reports a missing one", async () => {
    const page = await openPage(explain(createMembers()));
    await page.keyboard.type("/meta");
    expect(await page.getTexts("#branches .subtitle")).toEqual(["in User", "in Team"]);
    await page.click("#branches li:nth-child(2) .row");
    page.rewrite(explain(createMembers({ teamCount: 90 })));
    await page.reload();
    expect(await page.getTexts("#breadcrumb li")).toEqual(["(root)", "[*]Team", "meta"]);
    expect(await page.getText("#details .summary")).toContain("Object × 90 · in Team");
    page.rewrite(explain(createMembers({ teamCount: 0 })));
    await page.reload();
    expect(await page.getText("#status p")).toContain("no branch [*].meta in Team");
  });

  test("a regenerated page reloads on the same branch, or reports that it is missing", async () => {
    const page = await openPage(createAccountsReport());
    await page.mouse.click(...(await page.getTitlePoint("accounts[*].avatar")));
    page.rewrite(createAccountsReport(900_000));
    await page.reload();
    expect(await page.getText("#details code")).toBe("accounts[*].avatar");
    page.rewrite(createStateReport());
    await page.reload();
    expect(await page.getBreadcrumbs()).toEqual(["(root)"]);
    expect(await page.getText("#status p")).toBe(
      "This report has no branch accounts[*].avatar. Showing the closest: (root)",
    );
  });

  test("a link to a trimmed branch reports it, and opens the closest ancestor", async () => {
    const report = createAccountsReport();
    const children = report.tree.children.map((branch) =>
      branch.kind === "shared" ? { ...branch, heldBy: ["byEmail[*]", "trimmed[*]"] } : branch,
    );
    const waste = [{ what: "spare room", path: "log.trimmed", count: 1, bytes: 8 }];
    const page = await openPage({ ...report, waste, tree: { ...report.tree, children } });
    const openRetainer = async (path) => {
      await page.clickText("#branches .name", "accounts[*]");
      await page.clickText("#details .link", path);
    };
    await openRetainer("byEmail[*]");
    expect([await page.getText("#details code"), await page.getText("#status p")]).toEqual(["byEmail", ""]);
    await openRetainer("trimmed[*]");
    expect(await page.getText("#status p")).toBe("This report has no branch trimmed. Showing the closest: (root)");
    await page.click("#waste .row");
    expect(await page.getText("#status p")).toBe("This report has no branch log.trimmed. Showing the closest: log");
    expect(await page.getText("#details code")).toBe("log");
  });
});
