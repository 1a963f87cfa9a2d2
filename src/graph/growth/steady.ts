import type { Branch, TypeTotal } from "../../report/report.js";
import { OTHER_TYPES } from "../by-type.js";
import { BranchDiff } from "./branch-diff.js";
import { type ComparableReport, diffStates, rankTypes, type StateDiff, trimChanges } from "./compare.js";
import { computeRates, type GrowthRates } from "./path-rates.js";

export interface SteadyGrowthResult {
  readonly growth: number;
  readonly tree: Branch;
  readonly byType: TypeTotal[];
  readonly partial?: true;
  readonly steady: { readonly intervalCount: number; readonly totalGrowth: number };
}

const REMAINDER: Branch = { kind: "other", name: "", path: "", type: "", bytes: 0, count: 0, objects: 0, children: [] };

/** Finds what grew in every interval of a series of states. It retains only the last two states. */
export class SteadyGrowthFinder {
  private previous: ComparableReport;
  private lastDiff: StateDiff | undefined;
  private rates: readonly GrowthRates[] | undefined;
  private typeRates: Map<string, { bytes: number; count: number }> | undefined;
  private intervalCount = 0;
  private totalGrowth = 0;
  private isPartial: boolean;

  constructor(first: ComparableReport) {
    this.previous = first;
    this.isPartial = first.partial === true;
  }

  /** @param intervalLength The work done since the previous state, in the unit that rates are relative to. */
  addState(state: ComparableReport, intervalLength: number): void {
    const diff = diffStates(this.previous, state);
    const { typeRates } = this;
    this.rates = computeRates(diff.changes, this.rates, intervalLength);
    this.typeRates = new Map(
      diff.types.map(({ type, growth = 0, countGrowth = 0 }) => {
        const previous = typeRates && (typeRates.get(type) ?? { bytes: 0, count: 0 });
        const bytes = getMinRate(growth / intervalLength, previous?.bytes);
        return [type, { bytes, count: getMinRate(countGrowth / intervalLength, previous?.count) }];
      }),
    );
    this.intervalCount++;
    this.totalGrowth += state.tree.bytes - this.previous.tree.bytes;
    this.isPartial ||= state.partial === true;
    this.previous = state;
    this.lastDiff = diff;
  }

  /** The last state's branches and types, whose `growth` is their minimum rate times `length`. Call it once. */
  finish(length: number): SteadyGrowthResult {
    const { changes, types } = this.lastDiff as StateDiff;
    for (const change of changes) {
      change.growth = change.selfGrowth = change.countGrowth = 0;
      change.movedFrom = undefined;
    }
    for (const rates of this.rates ?? []) applyRates(rates, length);
    const { growth } = changes[0];
    const typeTotals = types.map((total) => {
      const { bytes = 0, count = 0 } = this.typeRates?.get(total.type) ?? {};
      return { ...total, growth: Math.round(bytes * length), countGrowth: Math.round(count * length) };
    });
    // A minimum by type is not a minimum by path. The difference goes to the last row, so that the rows add up.
    const remainder = typeTotals.reduce((rest, total) => rest - total.growth, growth);
    typeTotals.push({ type: OTHER_TYPES, count: 0, bytes: 0, growth: remainder, countGrowth: 0 });
    return {
      growth,
      tree: trimChanges(changes),
      byType: rankTypes(typeTotals),
      ...(this.isPartial && { partial: true }),
      steady: { intervalCount: this.intervalCount, totalGrowth: this.totalGrowth },
    };
  }
}

function getMinRate(rate: number, previousRate: number = Infinity): number {
  return Math.max(0, Math.min(rate, previousRate));
}

function applyRates({ change, selfBytes, newChildBytes, count }: GrowthRates, length: number): void {
  change.countGrowth = count * length;
  change.addGrowth(Math.round(selfBytes * length));
  const remainder = Math.round(newChildBytes * length);
  new BranchDiff(change, "", REMAINDER).addGrowth(remainder);
  change.absoluteGrowth += remainder;
}
