import { sumTypeTotals } from "../graph/by-type.js";
import { extendPath } from "../graph/path.js";
import { type DataType, formatDataType } from "../layouts/spark/data-type.js";
import { formatFieldSegment } from "../read/path-segments.js";
import type { Branch, Report } from "../report/report.js";
import { attachFormatter } from "../report/text/attach-formatter.js";
import { sumBy, sumRows } from "../report/text/columns.js";

/** Creates a branch of binary data, which has no objects to traverse. */
export function createBranch(
  name: string,
  type: string,
  bytes: number,
  count: number,
  children: Branch[] = [],
): Branch {
  const objects = sumBy(children, (child) => child.objects);
  const sorted = children.toSorted((a, b) => b.bytes - a.bytes);
  return { kind: "path", name, path: name, type, bytes, count, objects, children: sorted };
}

export function createColumnBranch(parent: string, name: string, type: DataType, bytes: number, count: number): Branch {
  const segment = formatFieldSegment(name);
  const branch = createBranch(extendPath("", segment), formatDataType(type), bytes, count);
  return { ...branch, path: extendPath(parent, segment) };
}

export function createReport(type: string, children: Branch[], elapsedMs: number): Report {
  const { bytes } = sumRows(children);
  const tree = createBranch("", type, bytes, 1, children);
  const groups = Map.groupBy(children, (child) => child.type);
  const byType = Array.from(groups, ([type, group]) => sumTypeTotals(type, group)).sort((a, b) => b.bytes - a.bytes);
  const totals = { bytes, low: bytes, high: bytes, sampled: false, objects: tree.objects };
  return attachFormatter({ ...totals, elapsedMs, byType, tree, unseen: [] });
}
