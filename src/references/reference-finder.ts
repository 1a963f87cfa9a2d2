// The heap reader knows objects only by address, and an address cannot safely be turned into a reference. A `knownSize`
// method and an `exclude` predicate need references, so for them alone the value is also searched by reflection.
import { LargeSet } from "../collections/large-set.js";
import { getOwnPropertyNames, getOwnValue, hasOwn } from "../host/intrinsics.js";
import { hasMembers, MEMBER_BATCH_SIZE, MemberCursor } from "../read/members.js";
import { ObjectReader } from "../read/object-reader.js";
import { isObject, SlotList } from "../read/slots.js";
import { readInternalSlots } from "./inspector.js";

/** The heap reader's description of an object that reflection cannot read completely. */
export interface HiddenReferences {
  readonly object: object;
  /** The variables of its own scopes that hold objects, innermost first. A module's are left out. */
  readonly variables: readonly string[];
}

const OBJECTS_PER_STEP = 256;
const OPAQUE_KINDS: ReadonlySet<string> = new Set(["function", "proxy", "promise", "generator", "iterator", "weakMap"]);

/** Finds the objects of a value that a predicate excludes or that have a `knownSize` method, in short steps. */
export class ReferenceFinder {
  readonly excluded: object[] = [];
  readonly declared: object[] = [];
  readonly declaredSizes: number[] = [];
  /** The objects that were entered. */
  objectCount = 0;
  isDone = false;
  private readonly visited: LargeSet = new LargeSet();
  private readonly pending: object[] = [];
  private readonly cursors: MemberCursor[] = [];
  /** Objects that may have hidden state. The inspector is slow, so they wait until nothing else is pending. */
  private readonly opaque: object[] = [];
  private readonly batch: SlotList = new SlotList();
  private readonly reader: ObjectReader;

  /** @param findHiddenReferences Selects the objects whose hidden state has other objects and is safe to copy. */
  constructor(
    roots: readonly unknown[],
    private readonly isExcluded: ((object: object) => boolean) | undefined,
    private readonly findHiddenReferences: (objects: readonly object[]) => readonly HiddenReferences[],
  ) {
    this.reader = new ObjectReader(roots[0], { isCounted: (object) => this.visited.has(object) });
    for (const root of roots) this.add(root);
  }

  step(): void {
    const { pending, cursors, opaque, batch } = this;
    if (pending.length > 0) {
      for (let count = 0; count < OBJECTS_PER_STEP && pending.length > 0; count++) this.visit(pending.pop() as object);
    } else if (cursors.length > 0) {
      const cursor = cursors[cursors.length - 1];
      cursor.read(batch, MEMBER_BATCH_SIZE);
      this.addAll(batch);
      if (cursor.index === cursor.descriptor.length) cursors.pop();
    } else if (opaque.length > 0) this.inspect(opaque.splice(-MEMBER_BATCH_SIZE));
    else this.isDone = true;
  }

  private add(value: unknown): void {
    if (isObject(value) && this.visited.add(value)) this.pending.push(value);
  }

  private addAll({ values, count }: SlotList): void {
    for (let slot = 0; slot < count; slot++) this.add(values[slot]);
  }

  private visit(object: object): void {
    const { reader } = this;
    if (this.isExcluded?.(object)) {
      this.excluded.push(object);
      return;
    }
    const status = reader.read(object);
    if (status === "declared") {
      this.declared.push(object);
      this.declaredSizes.push(reader.declaredBytes);
    }
    if (status !== "read") return;
    const { descriptor } = reader;
    this.objectCount++;
    this.addAll(reader.fields);
    this.addAll(reader.accessors);
    this.add(descriptor.inner);
    if (hasMembers(descriptor)) this.cursors.push(new MemberCursor(descriptor.clone()));
    if (descriptor.metadata.mayHavePrivateFields || OPAQUE_KINDS.has(descriptor.kind)) this.opaque.push(object);
  }

  private inspect(candidates: readonly object[]): void {
    const hidden = this.findHiddenReferences(candidates);
    const slots = hidden.length === 0 ? undefined : readInternalSlots(hidden.map(({ object }) => object));
    for (const { object, variables } of hidden) {
      const { values = [], scopes = [] } = slots?.get(object) ?? {};
      for (const value of values) this.add(value);
      // A generator's innermost scope has its own variables, which are in its registers.
      const isGenerator = typeof object !== "function" && scopes.length > 0;
      const depths = new Map<string, number>();
      for (const name of isGenerator ? [...getOwnPropertyNames(scopes[0]), ...variables] : variables) {
        // A name that occurs again is that of an outer scope's variable.
        const depth = scopes.findIndex((scope, index) => index > (depths.get(name) ?? -1) && hasOwn(scope, name));
        depths.set(name, depth < 0 ? scopes.length : depth);
        if (depth >= 0) this.add(getOwnValue(scopes[depth], name));
      }
    }
  }
}
