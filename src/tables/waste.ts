import { hashString } from "../layouts/jvm/hash-codes.js";
import { createTypeMapper, type JvmOptions } from "../layouts/jvm/layout.js";
import type { TypeMapper } from "../layouts/jvm/type-mapper.js";
import { Typed } from "../layouts/jvm/typed.js";
import type { ClassType, JvmType, PrimitiveSlotType } from "../layouts/jvm/types.js";
import { getFieldSize } from "../layouts/jvm/vm.js";
import { formatFieldSegment } from "../read/path-segments.js";
import type { Waste, WasteKind } from "../report/report.js";
import { NO_SHARING_POOL } from "../streaming/jvm-target.js";
import { KeySet } from "./key-set.js";

/** Further keys of an object are data, and are aggregated as `[*]`. */
const MAX_NAMED_CHILDREN = 254;
const MAX_DEPTH = 32;

/** The values at one path, such as `[*].tags[*]`. */
interface PathGroup {
  readonly path: string;
  readonly depth: number;
  readonly children: Map<string, PathGroup>;
  readonly totals: Map<WasteKind, { count: number; bytes: number }>;
  /** The class and field that refer to the values, if any. */
  readonly owner?: readonly [ClassType, string] | undefined;
  strings?: KeySet;
  unboxingCost?: number;
}

/** Finds the duplicate strings and the boxed numbers in each column of a table. */
export class TableWasteFinder {
  readonly #mapper: TypeMapper;
  readonly #groups: PathGroup[] = [];
  readonly #root: PathGroup;

  constructor(private readonly options: JvmOptions) {
    this.#mapper = createTypeMapper(options);
    this.#root = this.#createGroup("[*]", 0);
  }

  add(rows: readonly unknown[]): void {
    for (const row of rows) this.#visit(row, this.#mapper.record ?? this.#mapper.builtins.any, this.#root);
  }

  getWaste(): Waste[] {
    return this.#groups
      .flatMap(({ path, totals }) => Array.from(totals, ([what, total]) => ({ what, path, ...total })))
      .filter(({ bytes }) => bytes > 0)
      .sort((a, b) => b.bytes - a.bytes);
  }

  #visit(value: unknown, type: JvmType, group: PathGroup, optionBytes = 0): void {
    if (value === null || value === undefined || type.kind === "primitive" || group.depth > MAX_DEPTH) return;
    const { any, getClass, primitives } = this.#mapper.builtins;
    const item = "item" in type ? type.item : any;
    if (type.kind === "option") this.#visit(value, item, group, getClass("scala.Some").instanceBytes);
    else if (value instanceof Typed)
      this.#visit(value.value, primitives[typeof value.value === "bigint" ? "long" : "double"].box, group);
    else if (typeof value !== "object") this.#visitScalar(value, type, group, optionBytes);
    else if (value instanceof Map) {
      for (const [key, member] of value) {
        this.#visit(key, "key" in type ? type.key : any, this.#getChild(group, ".keys()[*]"));
        this.#visit(member, item, this.#getChild(group, "[*]"));
      }
    } else if (type.kind === "instance") {
      for (const [key, member] of Object.entries(value)) {
        const name = Array.isArray(value) ? (type.elementFields?.[Number(key)] ?? key) : key;
        const field = type.fields.get(name);
        if (field) this.#visit(member, field, this.#getChild(group, name, true, [type, name]));
      }
    } else if (Array.isArray(value))
      for (const member of value) this.#visit(member, item, this.#getChild(group, "[*]"));
    else if (type.kind === "dynamic" && !ArrayBuffer.isView(value))
      for (const [key, member] of Object.entries(value)) this.#visit(member, any, this.#getChild(group, key, true));
  }

  #visitScalar(value: unknown, declared: JvmType, group: PathGroup, optionBytes: number): void {
    const { scalars, primitives } = this.#mapper.builtins;
    const type = declared.kind === "dynamic" ? this.#mapper.getPrimitiveType(value) : declared;
    if (type.kind !== "scalar") return;
    // Unboxing a cached box saves nothing.
    const bytes = type.computeSize(value, NO_SHARING_POOL);
    if (type === scalars.String) {
      const text = String(value);
      group.strings ??= new KeySet();
      if (!group.strings.add(text, hashString(text)) && bytes > 0) addTotal(group, "duplicate strings", bytes);
    } else if (bytes + optionBytes > 0) {
      const primitive = Object.values(primitives).find(({ box }) => box === type);
      if (primitive === undefined) return;
      group.unboxingCost ??= this.#computeUnboxingCost(group, primitive);
      addTotal(group, "boxed numbers", bytes + optionBytes - group.unboxingCost);
    }
  }

  /** Returns the growth of the owner when a primitive replaces the reference. Its padding may absorb that. */
  #computeUnboxingCost({ owner }: PathGroup, { storage }: PrimitiveSlotType): number {
    const { vm } = this.#mapper.builtins;
    const [type, field] = owner ?? [];
    const description = this.options.classes?.find(({ name }) => name === type?.name);
    if (!type || !field || !description || !Object.hasOwn(description.fields, field))
      return getFieldSize(vm, storage) - vm.referenceBytes;
    const unboxed = { ...description, fields: { ...description.fields, [field]: storage } };
    const classes = this.options.classes?.map((each) => (each === description ? unboxed : each));
    const { record } = createTypeMapper({ ...this.options, classes, records: type.name });
    return (record as ClassType).javaClass.instanceBytes - type.javaClass.instanceBytes;
  }

  /** @param key A field name if `isField`, and otherwise a path segment. */
  #getChild(parent: PathGroup, key: string, isField = false, owner?: PathGroup["owner"]): PathGroup {
    const { children, path, depth } = parent;
    const child = children.get(key);
    if (child) return child;
    if (isField && depth > 0 && children.size >= MAX_NAMED_CHILDREN) return this.#getChild(parent, "[*]");
    return children.getOrInsert(
      key,
      this.#createGroup(path + (isField ? formatFieldSegment(key) : key), depth + 1, owner),
    );
  }

  #createGroup(path: string, depth: number, owner?: PathGroup["owner"]): PathGroup {
    const group: PathGroup = { path, depth, owner, children: new Map(), totals: new Map() };
    this.#groups.push(group);
    return group;
  }
}

function addTotal({ totals }: PathGroup, kind: WasteKind, bytes: number): void {
  const total = totals.getOrInsert(kind, { count: 0, bytes: 0 });
  total.count++;
  total.bytes += bytes;
}
