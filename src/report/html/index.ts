import { createArgumentError, parseBooleanOption } from "../../validation/arguments.js";
import { isReport, type Report } from "../report.js";
import { formatReport } from "../text/format-report.js";
import { describeCaveats, describeMethod, describeTraversal, describeUnseen } from "../text/summary.js";
import { escapeHtml, renderText, serializeForScript } from "./escape.js";
import { describeExactSize, renderHeadline, renderLegend } from "./frame.js";

declare const PAGE_SCRIPT: string;
declare const PAGE_STYLE: string;
declare const PACKAGE_VERSION: string;

export interface HtmlOptions {
  /** The name of the measured value, such as a file name. */
  readonly title?: string;
  /** Short facts to show beside the total. */
  readonly notes?: readonly string[];
  /** Whether the sizes are for one of several copies, such as one executor's. */
  readonly perCopy?: boolean;
}

const CONTENT_SECURITY_POLICY =
  "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

/** Returns a self-contained page with a zoomable treemap of `report`, which may be parsed from JSON. */
export function renderHtml(report: Report, options: HtmlOptions = {}): string {
  const { title = "Heap report", notes = [] } = options;
  if (!isReport(report)) throw createArgumentError("report", "a Report, as explain() returns it", report);
  if (typeof title !== "string") throw createArgumentError("options.title", "a string", title);
  if (!Array.isArray(notes) || notes.some((note) => typeof note !== "string")) {
    throw createArgumentError("options.notes", "an array of strings", notes);
  }
  const perCopy = parseBooleanOption("options.perCopy", options.perCopy);
  // The page lists `keptBy` separately.
  const caveats = [...describeCaveats({ ...report, keptBy: [] }), ...report.unseen.map(describeUnseen)];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${CONTENT_SECURITY_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="heapweight ${PACKAGE_VERSION}">
<title>${renderText(title)} · heapweight</title>
<link rel="icon" href="data:,">
<style>${PAGE_STYLE}</style>
</head>
<body>
<header>
  <div>
    <h1>${renderText(title)}</h1>
    <p id="headline">${renderHeadline(report, perCopy)}</p>
  </div>
  <ul id="notes">${renderListItems([...describeExactSize(report), ...notes, describeTraversal(report), ...describeMethod(report)])}</ul>
  <input id="search" class="card" type="search" placeholder="Search paths and types" aria-label="Search paths and types"
    autocomplete="off" spellcheck="false">
  <button id="theme" class="card" type="button" aria-label="Switch between light and dark" title="Light or dark"></button>
</header>
<ul id="caveats">${renderListItems(caveats)}</ul>
<noscript><pre>${escapeHtml(formatReport(report))}</pre></noscript>
<div id="findings"></div>
<main>
  <section id="chart" class="card">
    <nav id="breadcrumb" aria-label="Path"></nav>
    <div id="treemap" role="group"></div>
    <footer>${renderLegend(report)}</footer>
  </section>
  <section id="details" class="card" aria-label="Details" aria-live="polite"></section>
  <aside>
    <section id="branch-list" class="card" tabindex="-1">
      <h2 id="branches-title" aria-live="polite"></h2>
      <ol id="branches"></ol>
    </section>
    <section class="card" tabindex="-1"><table id="types" aria-label="Types"></table></section>
  </aside>
</main>
<div id="tooltip" class="card" hidden></div>
<div id="status" role="status"></div>
<script id="report" type="application/json">${serializeForScript(report)}</script>
<script>${PAGE_SCRIPT}</script>
</body>
</html>
`;
}

function renderListItems(items: readonly string[]): string {
  return items.map((item) => `<li>${renderText(item)}</li>`).join("");
}
