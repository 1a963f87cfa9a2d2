import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { renderHtml } from "heapweight/html";
import { afterAll, beforeAll, describe, expect, onTestFinished } from "vitest";
import { chromiumPath, launchChromium } from "../support/chromium.js";
import { firefoxPath, launchFirefox } from "../support/firefox.js";

export const DESKTOP = { width: 1280, height: 760 };
export const PHONE = { width: 375, height: 700, hasTouch: true };

export const POLL_OPTIONS = { timeout: 30_000 };

// Both browsers are configured to prefer a dark colour scheme and reduced motion.
const BROWSERS = {
  Chromium: [
    chromiumPath,
    () => launchChromium(["--force-prefers-reduced-motion", "--blink-settings=preferredColorScheme=0"]),
  ],
  Firefox: [
    firefoxPath,
    () => launchFirefox({ "ui.prefersReducedMotion": 1, "layout.css.prefers-color-scheme.content-override": 0 }),
  ],
};

/** Defines tests once for each browser. `defineTests` receives `openPage`, which loads a Report or HTML from a file. */
export function describeEachBrowser(defineTests) {
  for (const [name, [path, launch]] of Object.entries(BROWSERS)) {
    describe.skipIf(!path)(`in ${name}`, () => {
      let browser;
      let directory;
      beforeAll(async () => {
        directory = mkdtempSync(join(tmpdir(), "heapweight-page-"));
        browser = await launch();
      });
      afterAll(async () => {
        await browser?.close();
        rmSync(directory, { recursive: true, force: true });
      });

      defineTests(async (report, viewport = DESKTOP) => {
        const file = join(directory, "page.html");
        const write = (content) => writeFileSync(file, typeof content === "string" ? content : renderHtml(content));
        write(report);
        const page = await browser.newPage();
        const errors = [];
        page.on("pageerror", (error) => errors.push(error.message));
        onTestFinished(async () => {
          await page.close();
          expect(errors).toEqual([]);
        });
        await page.setViewport(viewport);
        await page.goto(pathToFileURL(file).href);
        return Object.assign(page, createPageHelpers(page), { rewrite: write });
      });
    });
  }
}

export const getTileSelector = (path) => `.tile[aria-label^=${JSON.stringify(`${path},`)}]`;

function createPageHelpers(page) {
  const getTexts = (selector) =>
    page.$$eval(selector, (elements) =>
      elements.filter((element) => element.checkVisibility()).map((element) => element.textContent),
    );
  const getBox = (selector) => page.$eval(selector, (target) => target.getBoundingClientRect().toJSON());
  return {
    getTexts,
    getBox,
    getText: async (selector) => (await getTexts(selector)).join("\n"),
    getBreadcrumbs: () => getTexts("#breadcrumb button"),
    getFocusedPath: () => page.evaluate(() => document.activeElement.ariaLabel?.split(",")[0]),
    /** Reads the clipboard by pasting into the search box, which needs no permission. */
    async readClipboard() {
      await expect.poll(() => getTexts("#status p"), POLL_OPTIONS).toEqual([expect.stringMatching(/^Copied/)]);
      await page.$eval("#search", (box) => box.select());
      await page.keyboard.down("Control");
      await page.keyboard.press("v");
      await page.keyboard.up("Control");
      return page.$eval("#search", (box) => box.value);
    },
    /** Returns a point in the tile's title bar, the only part that its children do not cover. */
    async getTitlePoint(path) {
      const { x, y } = await getBox(getTileSelector(path));
      return [Math.round(x) + 9, Math.round(y) + 9];
    },
    /** Clicks through the branch list from the root, by child `indexes`. Returns the resulting URL fragment. */
    openBranch: (indexes) =>
      page.evaluate((indexes) => {
        document.querySelector("#breadcrumb button").click();
        for (const index of indexes) document.querySelectorAll("#branches .row")[index].click();
        return location.hash;
      }, indexes),
    async press(...keys) {
      for (const key of keys) await page.keyboard.press(key);
    },
    async clickText(selector, text) {
      const elements = await page.$$(selector);
      const index = await page.$$eval(
        selector,
        (elements, expectedText) => elements.findIndex((element) => element.textContent === expectedText),
        text,
      );
      await elements[index].click();
    },
  };
}
