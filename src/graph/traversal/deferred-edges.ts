import { TripleList } from "../../collections/triple-list.js";
import { EdgeAction } from "./plans.js";

/** The phase in which a deferred edge is followed. A phase runs only when the earlier ones reach no new node. */
export enum TraversalPhase {
  strong = 0,
  local = 1,
  soft = 2,
  weak = 3,
}

/**
 * Every object has an edge to its prototype, and recording all of them would double the analysis time. The first
 * retainers and a sparse sample of the rest suffice to find the dominator of such a node.
 */
const UNSAMPLED_RETAINERS = 16;
const SAMPLE_MASK = 1023;
/** A bit in `flags`. The low bits mark the phases in which an edge to the node is queued. */
const IS_SHARED = 1 << 7;

/** The deferred edges, each with the ordinal of its source. */
export class DeferredEdges {
  /** For each phase, triples of a source ordinal, an edge and its `EdgeAction`. */
  readonly queues: TripleList[] = Array.from({ length: TraversalPhase.weak + 1 }, () => new TripleList());
  private readonly flags: Uint8Array;
  private readonly retainerCounts: Uint8Array;

  constructor(nodeCount: number) {
    this.flags = new Uint8Array(nodeCount);
    this.retainerCounts = new Uint8Array(nodeCount);
  }

  add(ordinal: number, edge: number, action: number, target: number): void {
    const phase = getPhase(action);
    const isAnotherRetainer = isSharing(action) && this.sampleRetainer(ordinal, target);
    if (this.flags[target] & (1 << phase) && !isAnotherRetainer) return;
    this.flags[target] |= 1 << phase;
    this.queues[phase].push(ordinal, edge, action);
  }

  /** Whether to follow a deferred edge whose phase has started. Records whether `action` shares a new target. */
  shouldFollow(target: number, action: number, isReached: boolean): boolean {
    if (isReached) return this.isCoRetainer(target, action);
    if (isSharing(action)) this.flags[target] |= IS_SHARED;
    return true;
  }

  /** Whether a deferred edge to a reached node is as strong as the edge that reached it. */
  isCoRetainer(target: number, action: number): boolean {
    if (!isSharing(action) || (this.flags[target] & IS_SHARED) === 0) return false;
    return action === EdgeAction.deferAsShared || (this.flags[target] & (1 << TraversalPhase.strong)) === 0;
  }

  sampleRetainer(ordinal: number, target: number): boolean {
    if (this.retainerCounts[target] === UNSAMPLED_RETAINERS) return (ordinal & SAMPLE_MASK) === 0;
    this.retainerCounts[target]++;
    return true;
  }
}

/** The actions from `deferAsLocal` on have the same order as their phases. */
function getPhase(action: number): number {
  return Math.max(TraversalPhase.strong, TraversalPhase.local + action - EdgeAction.deferAsLocal);
}

function isSharing(action: number): boolean {
  return action === EdgeAction.deferAsShared || action === EdgeAction.deferAsLocal;
}
