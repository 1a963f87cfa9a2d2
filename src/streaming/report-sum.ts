import { MAX_FIELD_NAMES } from "../graph/aggregation/group-assigner.js";
import { exceedsSiblings, OUTLIER_FRACTION } from "../graph/aggregation/outliers.js";
import { extendPath } from "../graph/path.js";
import { trimTree } from "../graph/trim.js";
import type { Report, TypeTotal, Unseen } from "../report/report.js";
import { attachFormatter } from "../report/text/attach-formatter.js";
import { BranchSum } from "./branch-sum.js";
import { type ChunkLocation, formatPathSegment, joinPaths, type KeyPath } from "./chunk.js";
import type { ChunkSample } from "./chunk-sample.js";

const MAX_PATHS = 5;

/** Adds up the Reports of chunks to that of the whole. */
export class ReportSum {
  readonly #root = new BranchSum("");
  readonly #types = new Map<string, TypeTotal>();
  readonly #unseen = new Map<string, Unseen>();

  add(sample: ChunkSample): void {
    const { location } = sample;
    const { memberCount } = sample.totals;
    const report = sample.buildScaledReport();
    const prefix = location.path.map(formatPathSegment).reduce(extendPath, "");
    const offset = location.memberCount;
    const renumber = (path: string): string =>
      location.isArray ? path.replace(/^\[(\d+)\]/, (_, index) => `[${offset + Number(index)}]`) : path;
    const rebase = (path: string): string => joinPaths(prefix, renumber(path));
    // A member that fills a chunk alone may be an outlier.
    const rename = (name: string): string => (location.isArray && memberCount === 1 ? `[${offset}]` : renumber(name));
    const sum = this.#addAlongPath(location.path, report.tree.bytes, report.objects);
    sum.add(report.tree, rebase, rename);
    this.#mergeMembers(sum, { ...location, memberCount: offset + memberCount });
    for (const row of report.byType) this.#addType({ ...row, paths: row.paths?.map(rebase) });
    for (const { what, count, paths } of report.unseen) {
      const sum = this.#unseen.get(what) ?? { count: 0, paths: [] };
      this.#unseen.set(what, { what, count: sum.count + count, paths: mergePaths(sum.paths, paths.map(rebase)) });
    }
  }

  /** Ends a collection. Each of `corrections` changes its branch and the row of one type; the last gives its type. */
  closeCollection(location: ChunkLocation, corrections: readonly TypeTotal[]): void {
    for (const { type, count, bytes } of corrections) {
      const sum = this.#addAlongPath(location.path, bytes, count);
      sum.bytes += bytes;
      sum.count += count;
      sum.objects += count;
      sum.type = type;
      this.#addType({ type, count, bytes });
    }
    this.#mergeMembers(this.#addAlongPath(location.path, 0, 0), location, true);
  }

  buildReport(fields: Pick<Report, "low" | "high" | "method" | "elapsedMs" | "detailShare">): Report {
    const { bytes, objects } = this.#root;
    return attachFormatter({
      bytes,
      ...fields,
      sampled: false,
      objects,
      byType: [...this.#types.values()].filter((row) => row.bytes > 0).sort((a, b) => b.bytes - a.bytes),
      tree: trimTree(this.#root.buildBranch(""), ({ bytes }) => bytes),
      unseen: [...this.#unseen.values()],
    });
  }

  /** Adds `bytes` and `objects` to the ancestors of `path`, and returns the sum at `path`. */
  #addAlongPath(path: KeyPath, bytes: number, objects: number): BranchSum {
    let sum = this.#root;
    for (const key of path) {
      sum.bytes += bytes;
      sum.objects += objects;
      sum = sum.getChild(extendPath("", formatPathSegment(key)));
    }
    return sum;
  }

  /** Merges all members but the outliers into `[*]`. They can be compared with their siblings only if `isFinal`. */
  #mergeMembers(sum: BranchSum, { isArray, memberCount }: ChunkLocation, isFinal = false): void {
    if (!isArray && memberCount <= MAX_FIELD_NAMES) return;
    const minBytes = this.#root.bytes * OUTLIER_FRACTION;
    const mayBeOutlier = (bytes: number): boolean =>
      bytes >= minBytes && (!isFinal || exceedsSiblings(bytes, memberCount - 1, sum.bytes - bytes));
    const isOrdinary = ({ kind, name, bytes }: BranchSum): boolean =>
      kind === "path" && name !== "[*]" && !mayBeOutlier(bytes);
    sum.mergeChildren("[*]", "path", isOrdinary);
  }

  #addType({ type, count, bytes, paths }: TypeTotal): void {
    const sum = this.#types.get(type) ?? { type, count: 0, bytes: 0 };
    const merged = paths?.length && { paths: mergePaths(sum.paths, paths) };
    this.#types.set(type, { ...sum, count: sum.count + count, bytes: sum.bytes + bytes, ...merged });
  }
}

function mergePaths(existing: readonly string[] = [], added: readonly string[]): string[] {
  return [...new Set([...existing, ...added])].slice(0, MAX_PATHS);
}
