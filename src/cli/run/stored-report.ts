import { isReport, type Report } from "../../report/report.js";
import { Content } from "../data/input/content.js";
import type { Source } from "../source.js";

/** `--json` and `JSON.stringify` both write `bytes` first. */
const REPORT_PREFIX = /^\s*\{\s*"bytes"\s*:/;
/** Far above the size of any stored Report. */
const MAX_REPORT_LENGTH = 50_000_000;

/** Returns the Report in a file, without the fields about the run that `--json` adds, or undefined for other content. */
export async function readStoredReport(source: Source): Promise<Report | undefined> {
  if (source.format !== "json" || source.files || source.diskBytes === undefined) return undefined;
  try {
    let text = "";
    for await (const chunk of new Content(source).readText()) {
      text += chunk;
      if (!REPORT_PREFIX.test(text) || text.length > MAX_REPORT_LENGTH) return undefined;
    }
    const { file, since, diskBytes, pid, intervalSeconds, maxBytes, overMax, ...report } = JSON.parse(text);
    return isReport(report) ? report : undefined;
  } catch {
    // The data reader reports the error with its position.
    return undefined;
  }
}
