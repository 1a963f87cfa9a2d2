import { renderHtml } from "heapweight/html";
import { expect, test } from "vitest";
import { createReportWithText, createStateReport } from "../text/reports.js";

test("the page embeds the Report and refers to no other file", () => {
  const report = createStateReport();
  const page = renderHtml(report, { title: "State", notes: ["after warm-up"] });
  expect(JSON.parse(/type="application\/json">(.*?)<\/script>/.exec(page)[1])).toEqual({ ...report });
  expect(page).toMatch(/<h1>State<\/h1>.*<li>after warm-up<\/li>/s);
  expect(page).not.toMatch(/src=|href="(?!data:)|url\(|@import/);
});

test("untrusted text opens no tag", () => {
  const text = "</script></noscript><!--<marquee>";
  const listTags = (input) =>
    renderHtml(createReportWithText(input), { title: input, notes: [input] }).match(/<[^\s>]*/g);
  expect(listTags(text)).toEqual(listTags("plain"));
});

test("an error names the invalid argument and its value", () => {
  expect(() => renderHtml({ orders: [] })).toThrow(/report must be a Report/);
  expect(() => renderHtml(createStateReport(), { title: 1 })).toThrow("options.title must be a string; received 1");
  expect(() => renderHtml(createStateReport(), { notes: "one" })).toThrow(
    'options.notes must be an array of strings; received "one"',
  );
  expect(() => renderHtml(createStateReport(), { perCopy: 2 })).toThrow(
    "options.perCopy must be true or false; received 2",
  );
});
