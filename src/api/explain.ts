import { host } from "#host";
import { checkPath } from "../graph/selection/not-found.js";
import type { Report } from "../report/report.js";
import { parseBooleanOption } from "../validation/arguments.js";
import { modelMeasurer } from "../walk/model-measurer.js";
import { buildReport } from "./build-report.js";
import { selectHeapMeasurer } from "./measurers.js";
import { OPTIONS, type Options, parseOptions } from "./options.js";

export interface ExplainOptions extends Options {
  /** Report on the values at this path, as a Report prints it, and on what keeps them alive. */
  readonly path?: string | undefined;
  /** Also list what could be saved. */
  readonly waste?: boolean | undefined;
}

const EXPLAIN_OPTIONS: readonly string[] = [...OPTIONS, "path", "waste"];

/** The bytes that a value holds, by path and by type. */
export function explain(value: unknown, options?: ExplainOptions): Report {
  const settings = parseOptions(options, EXPLAIN_OPTIONS);
  const { layout, budgetMs } = settings;
  const path = options?.path;
  const includesWaste = parseBooleanOption("waste", options?.waste);
  checkPath(path);
  const request = { keepsRows: includesWaste || path !== undefined, includesWaste };
  if (request.keepsRows && Number.isFinite(budgetMs)) {
    throw new TypeError(
      `options.${includesWaste ? "waste" : "path"} requires a full traversal; received options.budgetMs ${budgetMs}`,
    );
  }
  if (includesWaste && !layout.hasHiddenState) {
    throw new TypeError(
      `options.waste requires the default V8 layout; received options.layout ${JSON.stringify(layout.name)}`,
    );
  }
  const startMs = host.now();
  const tree =
    selectHeapMeasurer(value, settings)?.record(value, settings, request, startMs + budgetMs) ??
    modelMeasurer.record(value, settings, request, startMs + budgetMs);
  return buildReport(tree, startMs, path);
}
