import { truncateName } from "../read/path-segments.js";
import type { Branch, BranchKind } from "../report/report.js";

const MAX_BRANCHES = 1000;
const MAX_CHILDREN = 100;
/** Bounds `heldBy`, since a constant may have thousands of retainers. */
export const MAX_RETAINERS = 50;
/** Among thousands of children, those below this fraction of the total are not grouped into rows. */
const NEGLIGIBLE_FRACTION = 1e-5;
/** A type gets its own row at a path if it has this fraction of the total. */
export const OWN_ROW_FRACTION = 0.01;
export const MIXED_TYPES_SUFFIX = "and others";

const KINDS: readonly BranchKind[] = ["path", "shared"];

type BranchSums = Required<Pick<Branch, "bytes" | "nativeBytes" | "count" | "objects" | "growth" | "countGrowth">>;

/** Branches of the untrimmed tree that are shown as one, in descending order of weight. */
interface TrimRow<Source> {
  readonly sources: Source[];
  readonly weight: number;
  readonly listed: TrimRow<Source>[];
}

type SourceTree<Source> = Branch & { readonly children: readonly Source[] };

/**
 * Builds a Report's tree from the branches with the highest weights, and sums the rest, so that children add up to
 * their parent.
 * @param root Has a branch for each type at each path. A branch's shallow size is its bytes minus its children's.
 */
export function trimTree<Source extends SourceTree<Source>>(
  root: Source,
  getWeight: (source: Source) => number,
): Branch {
  const sumWeights = (sources: Source[]): number => sources.reduce((sum, source) => sum + getWeight(source), 0);
  const createRow = (sources: Source[]): TrimRow<Source> => ({
    sources: sources.length === 1 ? sources : sources.sort((a, b) => getWeight(b) - getWeight(a)),
    weight: sumWeights(sources),
    listed: [],
  });
  const rootRow = createRow([root]);
  const splitByType = (sources: Source[]): TrimRow<Source>[] => {
    if (sources.length === 1) return [createRow(sources)];
    const types = Array.from(Map.groupBy(sources, ({ type, detail }) => `${type} ${detail}`).values(), createRow);
    const minor = types.filter(({ weight }) => weight < OWN_ROW_FRACTION * rootRow.weight);
    if (minor.length <= 1) return types;
    return [
      ...types.filter(({ weight }) => weight >= OWN_ROW_FRACTION * rootRow.weight),
      createRow(minor.flatMap((row) => row.sources)),
    ];
  };
  const createChildRows = ({ sources }: TrimRow<Source>): TrimRow<Source>[] => {
    const children = collectChildren(sources);
    if (children.length === 0) return [];
    const minWeight = children.length > MAX_BRANCHES ? NEGLIGIBLE_FRACTION * rootRow.weight : 0;
    const significant = children.filter((child) => getWeight(child) > minWeight);
    const paths = KINDS.flatMap((kind) => [
      ...Map.groupBy(
        significant.filter((child) => child.kind === kind),
        ({ name }) => name,
      ).values(),
    ]);
    // A path has several rows only if one has `OWN_ROW_FRACTION`, so the top rows are among the top paths.
    const minListedWeight =
      paths.length > MAX_CHILDREN ? new Float64Array(paths.map(sumWeights)).sort()[paths.length - MAX_CHILDREN] : 0;
    return (minListedWeight > 0 ? paths.filter((group) => sumWeights(group) >= minListedWeight) : paths)
      .flatMap(splitByType)
      .sort((a, b) => b.weight - a.weight)
      .slice(0, MAX_CHILDREN);
  };

  // Sorted by ascending weight.
  const candidates: { row: TrimRow<Source>; parent?: TrimRow<Source> }[] = [{ row: rootRow }];
  for (let remaining = MAX_BRANCHES; remaining > 0; remaining--) {
    const next = candidates.pop();
    if (!next) break;
    next.parent?.listed.push(next.row);
    for (const row of createChildRows(next.row))
      candidates.splice(findInsertionIndex(candidates, row.weight), 0, { row, parent: next.row });
    candidates.splice(0, candidates.length - remaining);
  }
  return buildBranch(rootRow);
}

function collectChildren<Source>(sources: readonly { readonly children: readonly Source[] }[]): readonly Source[] {
  return sources.length === 1 ? sources[0].children : sources.flatMap((source) => source.children);
}

function findInsertionIndex(candidates: readonly { row: TrimRow<Branch> }[], weight: number): number {
  let low = 0;
  for (let high = candidates.length; low < high;) {
    const middle = (low + high) >> 1;
    if (candidates[middle].row.weight < weight) low = middle + 1;
    else high = middle;
  }
  return low;
}

function buildBranch({ sources, listed }: TrimRow<Branch>): Branch {
  const [{ kind, name, path, type, detail, growth }] = sources;
  const isMixed = sources.some((source) => source.type !== type || source.detail !== detail);
  const fullDetail =
    isMixed && !detail?.endsWith(MIXED_TYPES_SUFFIX) ? `${detail ?? ""} ${MIXED_TYPES_SUFFIX}`.trim() : detail;
  const typeFields = { type: truncateName(type), ...(fullDetail && { detail: fullDetail }) };
  const sums = sumBranches(sources);
  const toReportFields = (own: BranchSums): Pick<Branch, keyof BranchSums> => {
    const { bytes, nativeBytes, count, objects } = own;
    const sums = { bytes, ...(nativeBytes > 0 && { nativeBytes }), count: Math.round(count), objects };
    return growth === undefined ? sums : { ...sums, growth: own.growth, countGrowth: Math.round(own.countGrowth) };
  };
  const createRemainder = (restKind: BranchKind, rest: BranchSums): Branch[] => {
    if (rest.bytes === 0 && rest.growth === 0) return [];
    const restType = restKind === "self" ? typeFields : { type: "" };
    return [{ kind: restKind, name: `(${restKind})`, path, ...restType, ...toReportFields(rest), children: [] }];
  };

  const buildChildren = (childSums: BranchSums): Branch[] =>
    [
      ...listed.map(buildBranch),
      ...createRemainder("self", {
        ...subtractSums(sums, childSums),
        count: sums.count,
        countGrowth: sums.countGrowth,
      }),
      ...createRemainder("other", subtractSums(childSums, sumBranches(listed.flatMap((row) => row.sources)))),
    ].sort((a, b) => (b.growth ?? 0) - (a.growth ?? 0) || getTotalBytes(b) - getTotalBytes(a));
  const children = listed.length === 0 ? [] : buildChildren(sumBranches(collectChildren(sources)));
  const movedFrom = sources.find((source) => source.movedFrom !== undefined)?.movedFrom;
  return {
    kind,
    name,
    path,
    ...typeFields,
    ...toReportFields(sums),
    ...(kind === "shared" && mergeRetainers(sources)),
    ...(movedFrom !== undefined && { movedFrom }),
    children,
  };
}

export function getTotalBytes({ bytes, nativeBytes = 0 }: Branch): number {
  return bytes + nativeBytes;
}

function mergeRetainers(sources: readonly Branch[]): Pick<Branch, "heldBy" | "moreHolders"> {
  const paths = new Set(sources.flatMap((source) => source.heldBy ?? []));
  const heldBy = [...paths].slice(0, MAX_RETAINERS);
  const moreHolders = paths.size - heldBy.length + (sources[0].moreHolders ?? 0);
  return { heldBy, ...(moreHolders > 0 && { moreHolders }) };
}

function sumBranches(branches: readonly Branch[]): BranchSums {
  const sum = { bytes: 0, nativeBytes: 0, count: 0, objects: 0, growth: 0, countGrowth: 0 };
  branches.forEach(({ bytes, nativeBytes = 0, count, objects, growth = 0, countGrowth = 0 }) => {
    sum.bytes += bytes;
    sum.nativeBytes += nativeBytes;
    sum.count += count;
    sum.objects += objects;
    sum.growth += growth;
    sum.countGrowth += countGrowth;
  });
  return sum;
}

function subtractSums(whole: BranchSums, part: BranchSums): BranchSums {
  const result = { ...whole };
  for (const key of Object.keys(whole) as (keyof BranchSums)[]) result[key] -= part[key];
  return result;
}
