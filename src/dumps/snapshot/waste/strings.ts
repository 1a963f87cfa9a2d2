import { EdgeStrength, type HeapGraph, NodeScope } from "../../../graph/heap-graph.js";
import type { WasteLog } from "../../../graph/waste-log.js";
import type { V8Sizes } from "../../../layouts/v8/sizes.js";
import { NONE, type Snapshot } from "../snapshot.js";

/** A snapshot truncates strings to this length, so longer ones with equal prefixes may differ. */
const MAX_SNAPSHOT_STRING_LENGTH = 1024;
/** A snapshot omits a slice's length. Below this, the slices may well use all of their parent. */
const MIN_PARENT_BYTES_PER_SLICE = 256;

/** Bit flags for the kinds of retainer that a string has. */
enum StringUse {
  byProgram = 1,
  byString = 2,
  byMoreStrings = 4,
}

export function findStringWaste(snapshot: Snapshot, graph: HeapGraph, sizes: V8Sizes, log: WasteLog): void {
  const uses = computeUses(snapshot, graph);
  const concatenations = new ConsStringSizer(snapshot, uses, sizes.stringHeader);
  const slicesByParent = new Map<number, number[]>();
  // Equal strings have the same name index.
  const firstBytes = new Float64Array(snapshot.strings.count);
  const { name, selfBytes } = snapshot.nodes;
  for (let node = 0; node < snapshot.count; node++) {
    const kind = snapshot.getKind(node);
    if (kind === "sliced string") {
      const parent = snapshot.findChild(node, "parent");
      if (parent !== NONE) slicesByParent.getOrInsert(parent, []).push(node);
    } else if ((uses[node] & StringUse.byProgram) === 0) {
      // A part of another string is counted with that string.
    } else if (kind === "concatenated string") {
      const flatBytes = sizes.computeStringSize(concatenations.computeLength(node), false);
      log.add(node, "concatenations", concatenations.computeRetainedSize(node) - flatBytes);
    } else if (kind === "string" && graph.scope[node] === NodeScope.data) {
      const isTruncated = selfBytes[node] > sizes.stringHeader + MAX_SNAPSHOT_STRING_LENGTH;
      if (firstBytes[name[node]] !== selfBytes[node]) firstBytes[name[node]] = selfBytes[node];
      else log.add(node, "duplicate strings", selfBytes[node], 1, isTruncated);
    }
  }
  for (const [parent, slices] of slicesByParent) {
    const bytesPerSlice = selfBytes[parent] / slices.length;
    if (uses[parent] & StringUse.byProgram || bytesPerSlice < MIN_PARENT_BYTES_PER_SLICE) continue;
    for (const slice of slices) log.add(slice, "slices", bytesPerSlice, 1, true);
  }
}

function computeUses(snapshot: Snapshot, { firstEdge, target, edgeStrength }: HeapGraph): Uint8Array {
  const uses = new Uint8Array(snapshot.count);
  for (let node = 0; node < snapshot.count; node++) {
    const isString = snapshot.getKind(node).endsWith("string");
    for (let edge = firstEdge[node]; edge < firstEdge[node + 1]; edge++) {
      const next = target[edge];
      if (edgeStrength[edge] === EdgeStrength.weak) continue;
      uses[next] |= !isString
        ? StringUse.byProgram
        : uses[next] & StringUse.byString
          ? StringUse.byMoreStrings
          : StringUse.byString;
    }
  }
  return uses;
}

/** Sums cons-string trees iteratively, since their depth may equal their length. */
class ConsStringSizer {
  /** Memoized result of `computeLength` in bytes, plus 1; 0 means not computed. */
  private readonly lengths: Float64Array;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly uses: Uint8Array,
    private readonly headerBytes: number,
  ) {
    this.lengths = new Float64Array(snapshot.count);
  }

  /** Returns the bytes of `root` and of the parts that nothing else references. */
  computeRetainedSize(root: number): number {
    let bytes = 0;
    for (const pending = [root]; pending.length > 0;) {
      const node = pending.pop() as number;
      bytes += this.snapshot.nodes.selfBytes[node];
      for (const part of this.getParts(node)) if (this.uses[part] === StringUse.byString) pending.push(part);
    }
    return bytes;
  }

  computeLength(root: number): number {
    const { lengths } = this;
    for (const pending = [root]; pending.length > 0;) {
      const node = pending.at(-1) as number;
      const parts = this.getParts(node);
      // Marking at the first visit also terminates a cycle in a corrupt file.
      if (lengths[node] === 0) {
        lengths[node] = 1;
        pending.push(...parts.filter((part) => lengths[part] === 0));
      } else {
        lengths[node] =
          1 + (parts.length > 0 ? parts.reduce((sum, part) => sum + lengths[part] - 1, 0) : this.getLeafLength(node));
        pending.pop();
      }
    }
    return lengths[root] - 1;
  }

  private getParts(node: number): number[] {
    if (this.snapshot.getKind(node) !== "concatenated string") return [];
    return ["first", "second"].map((name) => this.snapshot.findChild(node, name)).filter((part) => part !== NONE);
  }

  private getLeafLength(node: number): number {
    const { strings, nodes } = this.snapshot;
    const text = strings.get(nodes.name[node]);
    if (text.length >= MAX_SNAPSHOT_STRING_LENGTH) return nodes.selfBytes[node] - this.headerBytes;
    return /[^\0-\xff]/.test(text) ? 2 * text.length : text.length;
  }
}
