import { growColumn } from "../../collections/columns.js";
import { EdgeStrength, GC_ROOT, type HeapGraph } from "../heap-graph.js";

/** A node's reachability if all references to the selected nodes were dropped. 0 means already unreachable. */
export enum Reachability {
  survives = 1,
  freed = 2,
  selected = 3,
}

/** Marks like a garbage collector: first from the GC roots, avoiding `selected`, and then from `selected`. */
export function computeRetention(
  graph: HeapGraph,
  selected: Int32Array,
): { reachability: Uint8Array; retainedBytes: number } {
  const marker = new RetentionMarker(graph, EdgeStrength.soft);
  const { reachability } = marker;
  for (const node of selected) reachability[node] = Reachability.selected;
  marker.mark(Int32Array.of(GC_ROOT), Reachability.survives);
  return { reachability, retainedBytes: marker.mark(selected, Reachability.freed) };
}

/** The result is nonzero for each node that the named roots retain without a local variable or a handle. */
export function markFromNamedRoots(graph: HeapGraph): Uint8Array {
  const marker = new RetentionMarker(graph, EdgeStrength.local);
  const namedRoots = Int32Array.from(graph.namedRoots, ({ node }) => node);
  for (const node of namedRoots) marker.reachability[node] = Reachability.survives;
  marker.mark(namedRoots, Reachability.survives);
  return marker.reachability;
}

class RetentionMarker {
  readonly reachability: Uint8Array;
  /** Separate from `reachability`, because a selected key must not retain its WeakMap value in the first pass. */
  private readonly isScanned: Uint8Array;

  /** @param firstIgnored The lowest edge strength that is not followed. */
  constructor(
    private readonly graph: HeapGraph,
    private readonly firstIgnored: number,
  ) {
    this.reachability = new Uint8Array(graph.count);
    this.reachability[GC_ROOT] = Reachability.survives;
    this.isScanned = new Uint8Array(graph.ephemeronPartners.size > 0 ? graph.count : 0);
  }

  /** Returns the bytes of `starts` and of all newly marked nodes. */
  mark(starts: Int32Array, state: number): number {
    const { reachability, isScanned, firstIgnored } = this;
    const { firstEdge, target, edgeStrength, selfBytes, ephemeronPartners } = this.graph;
    const hasWeakMaps = ephemeronPartners.size > 0;
    let stack = new Int32Array(256);
    let bytes = 0;
    for (let index = 0; index < starts.length; index++) {
      stack[0] = starts[index];
      for (let height = 1; height > 0;) {
        const node = stack[--height];
        bytes += selfBytes[node];
        if (hasWeakMaps) isScanned[node] = 1;
        for (let edge = firstEdge[node], end = firstEdge[node + 1]; edge < end; edge++) {
          const next = target[edge];
          if (reachability[next] !== 0) continue;
          const strength = edgeStrength[edge];
          if (
            strength >= firstIgnored &&
            (strength <= EdgeStrength.weak || isScanned[ephemeronPartners.get(edge) ?? node] === 0)
          )
            continue;
          reachability[next] = state;
          if (height === stack.length) stack = growColumn(stack);
          stack[height++] = next;
        }
      }
    }
    return bytes;
  }
}
