import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { chromiumPath, launchChromium } from "../support/chromium.js";
import { visibleRules } from "../v8/rules.js";

const resolveInRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

describe.runIf(chromiumPath)("in Chromium", () => {
  let browser;
  let page;
  beforeAll(async () => {
    const flags = "--js-flags=--expose-gc --no-flush-bytecode --single-threaded";
    browser = await launchChromium(["--enable-precise-memory-info", flags]);
    page = await browser.newPage();
    const entryPoints = [resolveInRepository("test/browser/page.js")];
    await page.addScriptTag({
      content: buildSync({ entryPoints, bundle: true, minify: true, write: false }).outputFiles[0].text,
    });
  });
  afterAll(() => browser?.close());

  test.each(Object.keys(visibleRules))("the size of %s is what the engine frees", async (name) => {
    const { measured, freed, copies } = await page.evaluate((rule) => measureRule(rule), name);
    const message = `estimated ${measured / copies}, freed ${freed / copies}`;
    expect(Math.abs(measured / freed - 1), message).toBeLessThan(name === "irregular records" ? 0.1 : 0.03);
  });

  test.each(["examples/shop.json", "package-lock.json"])("parsed %s is within 10%", async (path) => {
    const { measured, freed } = await page.evaluate(
      (text) => measureJson(text, 40),
      readFileSync(resolveInRepository(path), "utf8"),
    );
    expect(Math.abs(measured / freed - 1), `estimated ${measured}, freed ${freed}`).toBeLessThan(0.1);
  });

  test("DOM nodes and the window are boundaries", async () => {
    const sizes = await page.evaluate(() => {
      document.body.data = window.data = new Uint8Array(1e6);
      return [
        { a: document.body, b: window },
        { a: null, b: null },
      ].map((value) => heapweight.estimate(value));
    });
    expect(sizes[0]).toBe(sizes[1]);
  });

  test("hidden state is named, and a proxy that throws is skipped", async () => {
    const unseen = await page.evaluate(() => {
      const { proxy, revoke } = Proxy.revocable({}, {});
      revoke();
      const throwError = () => JSON.parse("");
      const traps = [new Proxy({}, { ownKeys: throwError }), new Proxy([1], { getOwnPropertyDescriptor: throwError })];
      const secret = new (class {
        #data = 1;
        read = () => this.#data;
      })();
      return heapweight.explain({ secret, proxy, traps }).unseen.map(({ what }) => what);
    });
    expect(unseen.toSorted()).toEqual([
      "closure variables",
      "objects that could not be read",
      "private fields",
      "proxy targets",
      "unused capacity and the parents of sliced strings",
    ]);
  });

  test("budgets, slices and the JVM layout work", async () => {
    const { full, sliced, budgeted, onJvm } = await page.evaluate(async () => {
      const { estimate, estimateAsync, jvm } = heapweight;
      const rows = createOrders(100_000);
      const onJvm = estimate(new Int32Array(10001), { layout: jvm() });
      const [full, sliced] = [estimate(rows), await estimateAsync(rows)];
      // A clock that steps at each reading, so that the outcome does not depend on the machine.
      let clockMs = 0;
      performance.now = () => ++clockMs / 50;
      return {
        full,
        sliced,
        budgeted: estimate(rows, { budgetMs: 10 }),
        onJvm,
      };
    });
    expect([sliced, onJvm]).toEqual([full, 40024]);
    expect(budgeted / full).toBeCloseTo(1, 1);
  });
});
