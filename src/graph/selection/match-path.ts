import { IntList } from "../../collections/columns.js";
import { escapeUnprintable } from "../../report/text/escape-unprintable.js";
import { MAX_FIELD_NAMES } from "../aggregation/group-assigner.js";
import type { HeapGraph } from "../heap-graph.js";
import { ELISION, extendPath, LIST_SEGMENT } from "../path.js";

/** A node at which a path may start, with its path segment. */
export interface PathStart {
  readonly node: number;
  readonly segment: string;
}

export interface PathMatch {
  /** Empty if the path matches nothing. */
  readonly nodes: Int32Array;
  /** The longest prefix of the path that matches. */
  readonly matchedPrefix: string;
  /** The segments that could follow that prefix. */
  readonly nextSegments: readonly string[];
}

const ANY_MEMBER = "[*]";
const MAX_NEXT_SEGMENTS = 10_000;
const LEADING_LIST_SEGMENT = new RegExp(`^${LIST_SEGMENT.source}`);

/**
 * Finds the nodes at a path. A name may contain dots, so the path is matched against labels and never split.
 * Both are compared in their escaped form, so `path` may have a character or the escape that a view prints for it.
 */
export class PathMatcher {
  /** The nodes that match each prefix of the path, by prefix length. */
  private readonly reached: (IntList | undefined)[] = [];
  private readonly stamps: Int32Array;
  private readonly path: string;
  private stamp = 0;
  private nextSegments = new Set<string>();

  constructor(
    private readonly graph: HeapGraph,
    private readonly follows: (edge: number) => boolean,
    path: string,
  ) {
    this.path = escapeUnprintable(path);
    this.stamps = new Int32Array(graph.count);
  }

  run(starts: readonly PathStart[]): PathMatch {
    const { path, reached } = this;
    for (const { node, segment } of starts) this.addMatch(this.findSegmentEnd(segment, 0), node);
    this.nextSegments = new Set(starts.map(({ segment }) => segment));
    let last = 0;
    for (let offset = 0; offset < path.length; offset++) {
      const nodes = reached[offset]?.toArray();
      if (!nodes) continue;
      last = offset;
      if (offset > 0) this.nextSegments = new Set();
      this.advance(nodes, offset);
    }
    const nodes = this.computeClosure(reached[path.length]?.toArray() ?? [], () => false);
    return { nodes, matchedPrefix: path.slice(0, last), nextSegments: [...this.nextSegments].filter(Boolean) };
  }

  private advance(nodes: Int32Array, offset: number): void {
    const { label, labels, type, types } = this.graph;
    const [listSegment, names] = LEADING_LIST_SEGMENT.exec(this.path.slice(offset)) ?? [];
    if (listSegment !== undefined) {
      const links = names.split(", ");
      const classes = new Set(Array.from(nodes, (node) => types[type[node]].name));
      const isLink = (edge: number, next: number): boolean =>
        classes.has(types[type[next]].name) &&
        links.includes(escapeUnprintable(extendPath("", labels.all[label[edge]].text)));
      for (const node of this.computeClosure(nodes, isLink)) this.addMatch(offset + listSegment.length, node);
    } else if (this.path.startsWith(ELISION, offset)) {
      for (const node of this.computeClosure(nodes, () => true)) this.addMatch(offset + ELISION.length, node);
    }
    const owners = this.computeClosure(nodes, (edge) => labels.all[label[edge]].role === "inner");
    this.matchSegment(owners, offset);
  }

  private matchSegment(owners: Int32Array, offset: number): void {
    const { graph } = this;
    const { firstEdge, target, label, labels, type, types } = graph;
    /** For each label, the offset in the path at which its text ends, or -1. */
    const ends = new Map<number, number>();
    const findEnd = (edgeLabel: number): number => this.findSegmentEnd(labels.all[edgeLabel].text, offset);
    const fields = new IntList();
    const anyMemberEnd = this.findSegmentEnd(ANY_MEMBER, offset);
    let hasMembers = false;
    for (const owner of owners) {
      for (let edge = firstEdge[owner]; edge < firstEdge[owner + 1]; edge++) {
        const edgeLabel = label[edge];
        const { role } = labels.all[edgeLabel];
        if (role === "inner" || !this.follows(edge)) continue;
        const end = ends.getOrInsertComputed(edgeLabel, findEnd);
        hasMembers ||= role === "member";
        if (end >= 0) this.addMatch(end, target[edge]);
        else if (anyMemberEnd < 0 && role === "member")
          this.addMatch(this.findSegmentEnd(graph.getMemberName(owner, edge), offset), target[edge]);
        else if (anyMemberEnd >= 0 && role === "field" && !types[type[owner]].hasFixedFields) fields.push(target[edge]);
      }
    }
    // `[*]` also matches the fields of an object that is used as a dictionary.
    if (!hasMembers || ends.size >= MAX_FIELD_NAMES)
      for (const node of fields.toArray()) this.addMatch(anyMemberEnd, node);
    for (const edgeLabel of ends.keys())
      if (this.nextSegments.size < MAX_NEXT_SEGMENTS) this.nextSegments.add(labels.all[edgeLabel].text);
  }

  /** Returns `nodes` and all that they reach through edges that satisfy `shouldFollow`, without duplicates. */
  private computeClosure(nodes: Iterable<number>, shouldFollow: (edge: number, next: number) => boolean): Int32Array {
    const { stamps, graph } = this;
    const stamp = ++this.stamp;
    const workList = new IntList();
    const add = (node: number): void => {
      if (stamps[node] !== stamp) workList.push(node);
      stamps[node] = stamp;
    };
    for (const node of nodes) add(node);
    for (let index = 0; index < workList.length; index++) {
      const node = workList.items[index];
      for (let edge = graph.firstEdge[node]; edge < graph.firstEdge[node + 1]; edge++) {
        if (this.follows(edge) && shouldFollow(edge, graph.target[edge])) add(graph.target[edge]);
      }
    }
    return workList.toArray();
  }

  /** Returns the end offset of the segment if the path has it at `offset`, or else -1. */
  private findSegmentEnd(segment: string | undefined, offset: number): number {
    if (segment === undefined) return -1;
    const text = escapeUnprintable(offset === 0 ? extendPath("", segment) : segment);
    if (!this.path.startsWith(text, offset)) return -1;
    const end = offset + text.length;
    return text === "" || end === this.path.length || `.[${ELISION}`.includes(this.path[end]) ? end : -1;
  }

  private addMatch(end: number, node: number): void {
    if (end < 0) return;
    this.reached[end] ??= new IntList();
    this.reached[end].push(node);
  }
}
