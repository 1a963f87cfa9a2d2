import { host } from "#host";
import { UnseenKind } from "../boundaries/unseen.js";
import { analyseTree } from "../graph/analyse.js";
import { analysePath } from "../graph/selection/analyse-path.js";
import type { RecordedTree } from "../measurement/measurer.js";
import type { Report } from "../report/report.js";
import { attachFormatter } from "../report/text/attach-formatter.js";

export function buildReport(recorded: RecordedTree, startMs: number, path?: string): Report {
  const { method, strings, compiledBytes = Number.POSITIVE_INFINITY } = recorded;
  const { tree, annotations } = recorded.recorder.build();
  const { bytes, objects, ...analysis } =
    path === undefined
      ? { bytes: recorded.bytes, ...analyseTree(tree, annotations) }
      : analysePath(tree, path, annotations);
  const unseenBytes = analysis.unseen.reduce((sum, { what }) => sum + getUnseenBound(what, compiledBytes), 0);
  // The uncertainty is not known by path, so a part gets all of it.
  const low = bytes === recorded.bytes ? recorded.low : Math.max(0, bytes - (recorded.bytes - recorded.low));
  const hasUnknownState =
    method === "model" && annotations.unseenOrdinals?.some(({ what }) => what === UnseenKind.engineState);
  return attachFormatter({
    bytes,
    low,
    high: hasUnknownState ? Number.POSITIVE_INFINITY : (path === undefined ? recorded.high : bytes) + unseenBytes,
    sampled: recorded.isSampled,
    method,
    objects,
    elapsedMs: host.now() - startMs,
    ...analysis,
    ...(path === undefined && strings && strings.concatenations + strings.slices > 0 && { strings }),
  });
}

/** The most that dropping the value could free of what an `unseen` entry names. A module's scope is never freed. */
function getUnseenBound(what: string, compiledBytes: number): number {
  if (what === UnseenKind.moduleScopes) return 0;
  return what === UnseenKind.compiledRegExps ? compiledBytes : Number.POSITIVE_INFINITY;
}
