import type { Branch, Report } from "../report/report.js";
import type { ChunkLocation } from "./chunk.js";

/** A chunk whose bytes per member differ by more than this fraction is not represented by the sample. */
const TOLERANCE = 0.05;

/** The totals of one or more chunks. */
export interface ChunkTotals {
  chunkCount: number;
  memberCount: number;
  objects: number;
  bytes: number;
  /** Of the arrays or objects that the members came in. */
  shallowBytes: number;
}

/** One chunk's Report, which also represents the similar chunks after it. Those are counted in full, but not by path. */
export class ChunkSample {
  readonly #own: ChunkTotals;

  /** @param totals Exceeds a `report` from a second traversal, which omits what the chunk was the first to use. */
  constructor(
    private readonly report: Report,
    readonly location: ChunkLocation,
    readonly totals: ChunkTotals,
  ) {
    this.#own = { ...totals, bytes: report.bytes };
  }

  /** False if a member has its own branch, which other chunks do not have. */
  get isTypical(): boolean {
    return (
      this.#own.memberCount > 1 &&
      this.report.tree.children.every(({ kind, name }) => kind !== "path" || name === "[*]")
    );
  }

  /** Returns false, and adds nothing, if the bytes per member of `chunk` differ by more than `TOLERANCE`. */
  add(chunk: ChunkTotals): boolean {
    const own = this.#own;
    const [expected, actual] = [getMemberBytes(own) * chunk.memberCount, getMemberBytes(chunk) * own.memberCount];
    if (Math.abs(actual - expected) > TOLERANCE * expected) return false;
    for (const key of Object.keys(chunk) as (keyof ChunkTotals)[]) this.totals[key] += chunk[key];
    return true;
  }

  /** The Report with the members' totals scaled to all the chunks. Rounding leaves a few bytes with the collection. */
  buildScaledReport(): Report {
    const { report, totals: all } = this;
    const own = this.#own;
    if (all.chunkCount === 1 && all.bytes === own.bytes) return report;
    const bytesFactor = divideOrZero(getMemberBytes(all), getMemberBytes(own));
    const scaleBytes = (bytes: number): number => Math.floor(bytes * bytesFactor);
    const scaleCount = (count: number): number => Math.round((count * all.memberCount) / own.memberCount);
    const scaleObjects = (objects: number): number =>
      Math.floor(objects * divideOrZero(all.objects - all.chunkCount, own.objects - 1));
    const scale = (branch: Branch): Branch => ({
      ...branch,
      bytes: scaleBytes(branch.bytes),
      count: scaleCount(branch.count),
      objects: scaleObjects(branch.objects),
      children: branch.children.map(scale),
    });
    const { tree } = report;
    const others = report.byType.filter(({ type }) => type !== tree.type);
    const byType = others.map((row) => ({ ...row, count: scaleCount(row.count), bytes: scaleBytes(row.bytes) }));
    const ownRow = report.byType.find(({ type }) => type === tree.type);
    const remainingBytes = byType.reduce((bytes, row) => bytes - row.bytes, all.bytes);
    byType.push({
      ...ownRow,
      type: tree.type,
      count: scaleCount((ownRow?.count ?? 1) - 1) + all.chunkCount,
      bytes: remainingBytes,
    });
    const { bytes, objects } = all;
    const children = tree.children.map(scale);
    return { ...report, bytes, objects, byType, tree: { ...tree, bytes, objects, count: all.chunkCount, children } };
  }
}

function getMemberBytes({ bytes, shallowBytes }: ChunkTotals): number {
  return bytes - shallowBytes;
}

function divideOrZero(dividend: number, divisor: number): number {
  return divisor > 0 ? dividend / divisor : 0;
}
