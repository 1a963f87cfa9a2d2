import type { Report } from "../../report.js";
import { getElement } from "./dom.js";

/** The Report that `renderHtml` embedded in the page. */
export const report: Report = JSON.parse(getElement("report").textContent);
