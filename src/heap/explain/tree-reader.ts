import { IntMap } from "../../collections/int-map.js";
import { OUTLIER_FRACTION } from "../../graph/aggregation/outliers.js";
import { INNER, isField, MAP_VALUE, ROOT, TABLE_VALUE } from "../../graph/labels.js";
import { WasteLog } from "../../graph/waste-log.js";
import type { TreeRequest } from "../../measurement/measurer.js";
import { NO_MEMBER, TreeRecorder } from "../../recording/tree-recorder.js";
import { Type, V8 } from "../constants/index.js";
import { Body } from "../decoding/bodies.js";
import { isReadOnly, type Ref } from "../memory/page-table.js";
import { Root } from "../memory/root-table.js";
import { isInternalizedType, isStringType } from "../objects/strings.js";
import type { Traversal } from "../traversal/traversal.js";
import { EdgeField, EdgeLister, SLOTS_PER_BATCH } from "./edge-lister.js";
import { KeyList } from "./key-list.js";
import { TypeNames } from "./type-names.js";
import { UNSEEN_KINDS } from "./unseen-finder.js";
import { WasteFinder } from "./waste-finder.js";

export interface TreeOptions extends TreeRequest {
  /** For a tree that is a sample: how many nodes it may have. */
  readonly maxNodeCount?: number | undefined;
}

/** The members of a smaller value, or of a shorter collection, always have nodes of their own. */
const [MIN_MERGED_VALUE_BYTES, MIN_MERGED_MEMBERS] = [2 ** 18, 8];
const [COST_PER_NODE, MAX_NODE_REDUCTION] = [2, 8];
const MAX_ROW_EDGES = 256;
/** How often to check for a collection. */
const EDGES_PER_CHECK = 1024;
/** In a larger value, a short string that several objects refer to counts under the first, so that rows still merge. */
const MAX_EXACT_STRINGS_BYTES: number = 2 ** 24;
const MAX_SHORT_STRING_LENGTH = 128;
/** How many members of a collection a sample takes: of one that represents itself, and of one that represents others. */
const [SAMPLED_MEMBERS, NESTED_SAMPLED_MEMBERS] = [96, 6];
/** In `ordinals`: counted, or not counting, and no edge leads to it. */
const UNLINKED = -1;

/** Reads the spanning tree of a finished traversal, breadth first. A small member of a large collection is a row. */
export class TreeReader {
  readonly recorder: TreeRecorder = new TreeRecorder();
  readonly lister: EdgeLister;
  readonly strings: { concatenations: number; slices: number } = { concatenations: 0, slices: 0 };
  /** For a sample, how many values each node represents. */
  weights: number[] = [];
  /** For a sample, how many references of each node the tree has not followed. */
  unfollowedCounts: number[] = [];
  private readonly keys: KeyList = new KeyList();
  private readonly typeNames: TypeNames;
  private readonly wasteFinder: WasteFinder | undefined;
  /** By shared object: its ordinal plus 1, or `UNLINKED`. */
  private readonly ordinals: IntMap = new IntMap();
  /** For a sample, by node: how many members each of its listed members represents. */
  private readonly memberWeights: number[] = [];
  /** The total of the nodes that are not merged, without the parts of long stores. */
  private bytes = 0;
  private remainingWordBytes: number;
  /** 0 if rows are not merged. */
  private readonly maxRowBytes: number;
  /** By the index of an edge in the row that is being read. A type of -1 means that the edge leaves the row. */
  private readonly row = {
    types: new Int32Array(MAX_ROW_EDGES),
    instanceTypes: new Int32Array(MAX_ROW_EDGES),
    bytes: new Float64Array(MAX_ROW_EDGES),
    wordBytes: new Int32Array(MAX_ROW_EDGES),
    unseenBits: new Int32Array(MAX_ROW_EDGES),
    ordinals: new Int32Array(MAX_ROW_EDGES),
    lastTargets: new Int32Array(MAX_ROW_EDGES),
  };

  constructor(
    private readonly traversal: Traversal,
    private readonly options: TreeOptions,
  ) {
    const { recorder } = this;
    const isSample = options.maxNodeCount !== undefined || traversal.isOverLimit;
    recorder.labels.getKey = this.keys.get.bind(this.keys);
    this.lister = new EdgeLister(traversal, recorder, isSample);
    this.typeNames = new TypeNames(traversal.heap, traversal.decoder.classes, recorder);
    if (options.includesWaste) recorder.waste = new WasteLog();
    this.wasteFinder = recorder.waste && new WasteFinder(traversal.heap, this.lister, recorder.waste);
    this.remainingWordBytes = traversal.sharedWordBytes;
    const mergesRows = !options.keepsRows && !isSample && traversal.work >= MIN_MERGED_VALUE_BYTES;
    this.maxRowBytes = mergesRows ? 0.9 * OUTLIER_FRACTION * traversal.bytes : 0;
  }

  read(): this {
    const { traversal, recorder, lister } = this;
    const { edges } = lister;
    const { maxNodeCount = Number.POSITIVE_INFINITY } = this.options;
    const { limit } = traversal;
    const root = traversal.heap.getRoot(Root.value);
    if (!isReadOnly(root)) this.addEdge(-1, root, ROOT, NO_MEMBER);
    let index = 0;
    for (; index < edges.length && this.bytes <= limit; index += EdgeField.count) {
      // Listing an edge takes about as long as adding a node, so a sample of wide objects gets fewer nodes.
      const cost = recorder.builder.count + lister.listedEdgeCount;
      if (cost >= COST_PER_NODE * maxNodeCount && recorder.builder.count >= maxNodeCount / MAX_NODE_REDUCTION) break;
      if ((index / EdgeField.count + 1) % EDGES_PER_CHECK === 0) traversal.throwIfCollected();
      const { items } = edges;
      this.addEdge(
        items[index + EdgeField.source],
        items[index + EdgeField.target],
        items[index + EdgeField.label],
        items[index + EdgeField.member],
      );
    }
    if (traversal.hiddenClassBytes > 0) {
      const label = recorder.labels.all.push({ text: ".(hidden classes)", role: "field" }) - 1;
      recorder.addNode(0, label, NO_MEMBER, recorder.getType("(hidden class)", false), traversal.hiddenClassBytes);
    }
    this.typeNames.addFunctionDetails();
    this.wasteFinder?.finish();
    if (this.options.maxNodeCount !== undefined) this.computeWeights(index);
    return this;
  }

  private addEdge(parent: number, target: Ref, label: number, member: number): void {
    const { recorder, lister, ordinals } = this;
    const isShared = lister.isShared(target);
    const known = isShared ? ordinals.get(target) : 0;
    this.wasteFinder?.addReference(target, label);
    if (known > 0) recorder.addNonTreeEdge(parent, label, this.getMember(label, member), known - 1);
    if (known !== 0) return;
    const firstEdge = lister.edges.length;
    const ordinal = recorder.builder.count;
    const isCounted = lister.list(target, ordinal);
    if (!isCounted) {
      if (lister.unseenBits !== 0) this.addUnseen(lister.unseenBits, this.getOwner(parent, label, member));
      else if (isShared) ordinals.set(target, UNLINKED);
      return;
    }
    const bytes = lister.bytes - this.takeSharedBytes(lister.wordBytes);
    this.bytes += bytes;
    const isUnlinked = isShared && parent >= 0 && this.countsUnderFirst(target);
    if (isShared) ordinals.set(target, isUnlinked ? UNLINKED : ordinal + 1);
    if (isUnlinked && (label === INNER || bytes === 0)) {
      recorder.builder.selfBytes[parent] += bytes;
      return;
    }
    recorder.addNode(
      parent,
      label,
      this.getMember(label, member),
      this.typeNames.getType(target, lister.map, lister.type),
      bytes,
    );
    this.addUnseen(lister.unseenBits, ordinal);
    this.countStringForm(lister.type);
    this.wasteFinder?.addObject(target, ordinal);
    const longStores = lister.longStores.length === 0 ? undefined : lister.longStores.toArray().slice();
    this.reduceMembers(ordinal, firstEdge);
    for (let index = 0; longStores !== undefined && index < longStores.length; index += 3) {
      this.readLongStore(ordinal, longStores[index], longStores[index + 1], longStores[index + 2]);
    }
  }

  /** The node that a note about an object which does not count is put at: an empty one for a class, else its retainer. */
  private getOwner(parent: number, label: number, member: number): number {
    const { recorder, lister } = this;
    if (parent >= 0 && lister.type >= Type.FIRST_CONTEXT && lister.type <= Type.LAST_CONTEXT) return parent;
    return recorder.addNode(
      parent,
      label,
      this.getMember(label, member),
      recorder.getType("(shared by the program)", false),
      0,
    );
  }

  private readLongStore(ordinal: number, store: Ref, label: number, end: number): void {
    const { lister, recorder } = this;
    const start = V8.FixedArray.data >> 3;
    const isSample = this.options.maxNodeCount !== undefined;
    // A sample takes six slots from each range, which has whole entries of every width.
    const stride = isSample ? Math.ceil((6 * end) / SAMPLED_MEMBERS) : SLOTS_PER_BATCH;
    const width = isSample ? 6 : stride;
    if (isSample) this.memberWeights[ordinal] = stride / width;
    for (let word = start; word < end; word += stride) {
      this.traversal.throwIfCollected();
      const firstEdge = lister.edges.length;
      const first = word + Math.floor(Math.random() * (stride - width));
      lister.listStore(store, label, ordinal, first, Math.min(end, first + width));
      recorder.builder.selfBytes[ordinal] += lister.bytes - this.takeSharedBytes(lister.wordBytes);
      this.addUnseen(lister.unseenBits, ordinal);
      if (!isSample) this.reduceMembers(ordinal, firstEdge);
    }
  }

  /** Removes from the edges of a node those that are merged as rows, or that a sample leaves out. */
  private reduceMembers(ordinal: number, firstEdge: number): void {
    const { edges } = this.lister;
    const end = edges.length;
    const edgeCount = (end - firstEdge) / EdgeField.count;
    let stride = 1;
    if (this.options.maxNodeCount !== undefined) {
      stride = Math.floor(edgeCount / (this.memberWeights.length > 0 ? NESTED_SAMPLED_MEMBERS : SAMPLED_MEMBERS)) | 1;
      if (stride > 1) this.memberWeights[ordinal] = stride;
    }
    if (stride === 1 && (this.maxRowBytes === 0 || edgeCount < MIN_MERGED_MEMBERS)) return;
    let keptEnd = firstEdge;
    for (let index = firstEdge; index < end; index += EdgeField.count) {
      const label = edges.items[index + EdgeField.label];
      const isRemoved =
        isMember(label) && (stride > 1 ? (index / EdgeField.count) % stride !== 0 : this.mergeRow(ordinal, index));
      if (isRemoved) continue;
      for (let field = 0; field < EdgeField.count; field++) edges.items[keptEnd++] = edges.items[index + field];
    }
    edges.length = keptEnd;
  }

  /** Adds a member and all that only it refers to, to the nodes that its siblings share. False if it needs its own. */
  private mergeRow(parent: number, edgeIndex: number): boolean {
    const { lister, row } = this;
    const { edges } = lister;
    const base = edges.length;
    const { listedSlotCount } = lister;
    for (let field = 0; field < EdgeField.count; field++) edges.push(edges.items[edgeIndex + field]);
    let count = 0;
    let totalBytes = 0;
    let isMergeable = true;
    for (; isMergeable && base + count * EdgeField.count < edges.length; count++) {
      const target = edges.items[base + count * EdgeField.count];
      row.types[count] = -1;
      row.unseenBits[count] = 0;
      const isShared = lister.isShared(target);
      if (isShared && (this.ordinals.get(target) !== 0 || this.countsUnderFirst(target))) continue;
      // The first row to reach a shared object keeps its nodes, so that the object's dominator is right.
      if (isShared && lister.counts(target)) {
        isMergeable = false;
        break;
      }
      const isCounted = lister.list(target, count);
      row.unseenBits[count] = lister.unseenBits;
      if (!isCounted) continue;
      row.types[count] = this.typeNames.getType(target, lister.map, lister.type);
      row.instanceTypes[count] = lister.type;
      row.bytes[count] = lister.bytes;
      row.wordBytes[count] = lister.wordBytes;
      totalBytes += lister.bytes;
      const isSmall = totalBytes < this.maxRowBytes && edges.length - base <= MAX_ROW_EDGES * EdgeField.count;
      isMergeable = isSmall && lister.longStores.length === 0;
    }
    if (isMergeable) {
      for (let index = 0; index < count; index++) this.commitRowEdge(parent, base, index);
    } else lister.listedSlotCount = listedSlotCount;
    edges.length = base;
    return isMergeable;
  }

  private commitRowEdge(collection: number, base: number, index: number): void {
    const { row, recorder, lister } = this;
    const edge = base + index * EdgeField.count;
    const { items } = lister.edges;
    const target = items[edge];
    const label = items[edge + EdgeField.label];
    const parent = index === 0 ? collection : row.ordinals[items[edge + EdgeField.source]];
    if (row.types[index] < 0) {
      const known = this.ordinals.get(target);
      // Rows that all refer to one object need only one edge.
      const isRepeat = row.lastTargets[index] === target && row.ordinals[index] === -1 - parent;
      if (known > 0 && !isRepeat) recorder.addNonTreeEdge(parent, label, NO_MEMBER, known - 1);
      row.lastTargets[index] = target;
      row.ordinals[index] = -1 - parent;
      this.addUnseen(row.unseenBits[index], parent);
      if (known !== 0 || !lister.isShared(target) || !this.countsUnderFirst(target)) return;
      this.ordinals.set(target, UNLINKED);
      if (!lister.list(target, 0)) return;
      row.types[index] = this.typeNames.getType(target, lister.map, lister.type);
      row.bytes[index] = lister.bytes;
      row.wordBytes[index] = lister.wordBytes;
    }
    const bytes = row.bytes[index] - this.takeSharedBytes(row.wordBytes[index]);
    const ordinal = recorder.builder.mergeChild(parent, label, row.types[index], bytes, row.ordinals[index]);
    row.ordinals[index] = ordinal;
    this.addUnseen(row.unseenBits[index], ordinal);
    this.countStringForm(row.instanceTypes[index]);
  }

  /** Whether a shared object is a string that is not worth a branch of its own. */
  private countsUnderFirst(object: Ref): boolean {
    const { heap, decoder, work } = this.traversal;
    const type = heap.getType(object);
    if (decoder.types.bodies[type] !== Body.sequentialString) return false;
    const isShort = heap.readInt(object, V8.String.length) <= MAX_SHORT_STRING_LENGTH;
    return isShort && (isInternalizedType(type) || (work > MAX_EXACT_STRINGS_BYTES && !this.options.keepsRows));
  }

  private takeSharedBytes(wordBytes: number): number {
    const bytes = Math.min(wordBytes, this.remainingWordBytes);
    this.remainingWordBytes -= bytes;
    return bytes;
  }

  private getMember(label: number, member: number): number {
    if (member === NO_MEMBER || (label !== MAP_VALUE && label !== TABLE_VALUE)) return member;
    return this.keys.add(this.traversal.heap, member, label === TABLE_VALUE);
  }

  private addUnseen(bits: number, ordinal: number): void {
    for (let index = 0; bits >> index !== 0; index++)
      if ((bits >> index) & 1) this.recorder.addUnseen(UNSEEN_KINDS[index], ordinal);
  }

  private countStringForm(type: number): void {
    const representation = isStringType(type) ? type & V8.StringType.representationMask : 0;
    if (representation === V8.StringType.consTag) this.strings.concatenations++;
    else if (representation === V8.StringType.slicedTag) this.strings.slices++;
  }

  /** An object that the sample has met twice is shared, and represents only itself. */
  private computeWeights(firstUnfollowedEdge: number): void {
    const { parent, label, count, edges } = this.recorder.builder;
    const repeated = new Set(edges.to.subarray(0, edges.count));
    this.weights = [1];
    for (let ordinal = 1; ordinal < count; ordinal++) {
      const memberWeight = isMember(label[ordinal]) ? (this.memberWeights[parent[ordinal]] ?? 1) : 1;
      this.weights.push(repeated.has(ordinal) ? 1 : this.weights[parent[ordinal]] * memberWeight);
    }
    this.unfollowedCounts = this.weights.map(() => 0);
    const { items, length } = this.lister.edges;
    for (let index = firstUnfollowedEdge; index < length; index += EdgeField.count) {
      const source = items[index + EdgeField.source];
      if (this.ordinals.get(items[index + EdgeField.target]) !== 0 || source >= count) continue;
      this.unfollowedCounts[source] += isMember(items[index + EdgeField.label]) ? (this.memberWeights[source] ?? 1) : 1;
    }
  }
}

function isMember(label: number): boolean {
  return !isField(label) && label !== INNER && label !== ROOT;
}
