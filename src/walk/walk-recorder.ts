import { UnseenKind } from "../boundaries/unseen.js";
import { IntList } from "../collections/columns.js";
import { ELEMENT, INNER, MAP_KEY, MAP_VALUE, ROOT, SET_MEMBER, TABLE_VALUE } from "../graph/labels.js";
import type { Layout } from "../layouts/layout.js";
import { getSlotsPerMember } from "../read/members.js";
import type { ObjectDescriptor } from "../read/object-descriptor.js";
import type { ObjectReader } from "../read/object-reader.js";
import type { ReflectedKind } from "../read/reflected-kind.js";
import { ACCESSOR, isObject, type SlotList } from "../read/slots.js";
import { NO_MEMBER, TreeRecorder } from "../recording/tree-recorder.js";

/** What reflection cannot read of each kind of object. */
const HIDDEN_STATE: Partial<Record<ReflectedKind, UnseenKind>> = {
  function: UnseenKind.closureVariables,
  generator: UnseenKind.closureVariables,
  proxy: UnseenKind.proxyTargets,
  promise: UnseenKind.promiseState,
  iterator: UnseenKind.iteratorSources,
  weakMap: UnseenKind.weakMapValues,
  regExp: UnseenKind.compiledRegExps,
};
/** A Map throws past 2^24 entries. */
const MAX_ENTRIES_PER_MAP: number = 2 ** 23;

/**
 * Records a Walk. Each `add` method for a slot returns the number of the reference if the slot holds an object, and
 * the walk passes that back when it visits the object.
 */
export class WalkRecorder extends TreeRecorder {
  /** The nodes that were added before sampling started. */
  exactNodeCount: number = Number.POSITIVE_INFINITY;
  /** Triples of a reference's source node, label and member. */
  private readonly references: IntList = new IntList();
  private readonly ordinals: Map<object, number>[] = [new Map()];

  constructor(private readonly layout: Layout) {
    super();
  }

  addRoot(value: unknown, bytes: number): number {
    return this.addSlot(-1, ROOT, NO_MEMBER, value, bytes);
  }

  addField(ordinal: number, key: PropertyKey, value: unknown, bytes: number): number {
    if (bytes === 0 && !isObject(value)) return 0;
    const label = this.labels.internField(key);
    return this.addSlot(ordinal, label, label === TABLE_VALUE ? this.labels.storeKey(key) : NO_MEMBER, value, bytes);
  }

  /** @param firstIndex That of the batch's first member. */
  addMember(
    ordinal: number,
    descriptor: ObjectDescriptor,
    batch: SlotList,
    slot: number,
    firstIndex: number,
    bytes: number,
  ): number {
    const value = batch.values[slot];
    if (bytes === 0 && !isObject(value)) return 0;
    const label = getMemberLabel(descriptor, slot);
    const isKeyed = label === MAP_VALUE || label === TABLE_VALUE;
    const member = isKeyed
      ? this.labels.storeKey(batch.values[slot - 1])
      : firstIndex + Math.floor(slot / getSlotsPerMember(descriptor));
    return this.addSlot(ordinal, label, member, value, bytes);
  }

  /** Returns the ordinal of the object that `reader` has just read. */
  addObject(edge: number, { descriptor, unseen }: ObjectReader, typeName: string | undefined, bytes: number): number {
    const { object, kind, metadata } = descriptor;
    const { items } = this.references;
    const type = this.getType(typeName ?? (kind === "proxy" ? "Proxy" : metadata.name), true);
    const ordinal = this.addNode(items[edge], items[edge + 1], items[edge + 2], type, bytes);
    if (this.ordinals[0].set(object, ordinal).size === MAX_ENTRIES_PER_MAP) this.ordinals.unshift(new Map());
    if (unseen !== undefined) this.addUnseen(unseen, ordinal);
    const hiddenState = HIDDEN_STATE[kind] ?? (metadata.mayHavePrivateFields ? UnseenKind.privateFields : undefined);
    if (hiddenState !== undefined && this.layout.hasHiddenState) this.addUnseen(hiddenState, ordinal);
    return ordinal;
  }

  /** For an object that was visited before. It has no node if it does not count. */
  addRepeat(edge: number, object: object): void {
    const { items } = this.references;
    const target = this.ordinals.find((ordinals) => ordinals.has(object))?.get(object);
    if (target !== undefined) this.addNonTreeEdge(items[edge], items[edge + 1], items[edge + 2], target);
  }

  addBytes(ordinal: number, bytes: number): void {
    this.builder.selfBytes[ordinal] += bytes;
  }

  private addSlot(parent: number, label: number, member: number, value: unknown, bytes: number): number {
    if (!isObject(value)) return this.addNode(parent, label, member, this.getPrimitiveType(value), bytes);
    const { references } = this;
    if (bytes > 0) this.addBytes(parent, bytes);
    references.push(parent);
    references.push(label);
    references.push(member);
    return references.length - 3;
  }

  private getPrimitiveType(value: unknown): number {
    if (value === ACCESSOR) return this.getType("(accessor)", false);
    return this.getType(this.layout.getPrimitiveTypeName?.(value) ?? (value === null ? "null" : typeof value), false);
  }
}

function getMemberLabel({ kind }: ObjectDescriptor, slot: number): number {
  if (kind === "array") return ELEMENT;
  if (kind === "set") return SET_MEMBER;
  if (kind === "map") return slot % 2 === 0 ? MAP_KEY : MAP_VALUE;
  return slot % 2 === 0 ? INNER : TABLE_VALUE;
}
