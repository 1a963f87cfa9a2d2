import { EdgeStrength } from "../../../graph/heap-graph.js";
import type { Labels } from "../../../graph/labels.js";
import type { PrimitiveType } from "../../../layouts/jvm/vm.js";
import { getBoxClassName, getTypeDescriptor, PRIMITIVE_TYPES } from "../../../layouts/jvm/vm.js";
import { HeapDumpError } from "../../input/dump-error.js";
import { getFieldRule } from "../collections.js";
import { type ClassDump, createFieldReader, type FieldReader } from "./class-dump.js";
import { SymbolTable } from "./symbols.js";
import { FIELD_TYPES, formatHex, getDumpedSize, ID_BYTES, readId } from "./tags.js";

export interface DumpedClass extends ClassDump {
  readonly name: string;
  /** The node of the `Class` object. */
  readonly node: number;
}

/** Describes the instances of one class. Classes of the same name in two loaders have separate layouts. */
export interface ClassLayout {
  readonly name: string;
  /** The element type of an array class. */
  readonly element: PrimitiveType | "ref" | undefined;
  /** The class, followed by its superclasses. Empty for an array class. */
  readonly classChain: readonly DumpedClass[];
  /** The length of an instance's field data in the file. */
  readonly dumpedBytes: number;
  /** For each reference field: its offset in the field data, its label and its edge strength. */
  readonly slots: Int32Array;
  /** The id of the class if it is unloadable, since instances retain it. Otherwise 0, which saves an edge. */
  readonly retainedClassId: number;
  /** Whether its instances are added to `trackedNodes`, so that later phases need not scan all nodes. */
  readonly isTracked: boolean;
  /** Reads the field in `CAPTURED_FIELDS`, if the class has one. */
  readonly readCaptured: FieldReader | undefined;
}

/** The layouts of the synthetic roots and of `Class` objects, whose sizes are set individually. */
export const ROOT_LAYOUT = 0;
export const CLASS_LAYOUT = 1;
export const SOFT_REFERENCE = "java.lang.ref.SoftReference";
export const CLASS = "java.lang.Class";
export const CLASS_LOADER = "java.lang.ClassLoader";
export const STACK_CHUNK = "jdk.internal.vm.StackChunk";
export const DIRECT_BUFFER = "java.nio.DirectByteBuffer";
/** The one primitive field that a size depends on. The first pass stores it, so that no dump is read twice for sizes. */
const CAPTURED_FIELDS: ReadonlyMap<string, string> = new Map([
  [STACK_CHUNK, "size"],
  [DIRECT_BUFFER, "capacity"],
]);
export const BOXES: ReadonlyMap<string, PrimitiveType> = new Map(
  PRIMITIVE_TYPES.map((type) => [getBoxClassName(type), type]),
);
const UNNAMED_CLASS = "(unnamed class";
const MAX_DESCRIBED_FIELDS = 4;
const MAX_SUPERCLASSES = 1000;
/** The static fields that reference the JDK's built-in loaders, in JDK 8 and in later versions. */
const PERMANENT_LOADERS = [
  ["java.lang.ClassLoader", "scl"],
  ["sun.misc.Launcher$ExtClassLoader", "instance"],
  ["jdk.internal.loader.ClassLoaders", "APP_LOADER"],
  ["jdk.internal.loader.ClassLoaders", "PLATFORM_LOADER"],
];
const DESCRIPTORS: Readonly<Record<string, string>> = Object.fromEntries(
  PRIMITIVE_TYPES.map((type) => [getTypeDescriptor(type), type]),
);

export class ClassTable {
  readonly symbols: SymbolTable = new SymbolTable();
  readonly byId: Map<number, DumpedClass> = new Map();
  readonly layouts: ClassLayout[] = [createEmptyLayout("(roots)"), createEmptyLayout(CLASS)];
  /** The layout index for each HPROF type code, or 0 before the first array of that type. */
  readonly primitiveArrayLayouts: Int32Array = new Int32Array(256);
  /** Set once a file has ended early: a killed JVM loses its last buffer of names, but may have written the objects. */
  mayLackNames = false;
  private readonly byName = new Map<string, DumpedClass>();
  private readonly nameIdsById = new Map<number, number>();
  private readonly nameIdsBySerial = new Map<number, number>();
  private permanentLoaders: Set<number> | undefined;

  /** @param trackedClasses The names of the classes whose instances are tracked, including subclasses. */
  constructor(
    private readonly labels: Labels,
    private readonly trackedClasses: ReadonlySet<string>,
  ) {}

  /** A LOAD_CLASS record's body has the class's serial number and id, a stack trace's serial number and the name's id. */
  addLoadClass(view: DataView, offset: number): void {
    const nameId = readId(view, offset + 8 + ID_BYTES);
    this.nameIdsBySerial.set(view.getUint32(offset), nameId);
    this.nameIdsById.set(readId(view, offset + 4), nameId);
  }

  getNameBySerial(serial: number): string {
    return toSourceName(this.symbols.get(this.nameIdsBySerial.get(serial)) ?? "");
  }

  /** Whether the class has one of the JDK's built-in loaders, and so is never unloaded. */
  isPermanent({ loaderId }: DumpedClass): boolean {
    this.permanentLoaders ??= new Set(
      PERMANENT_LOADERS.map(
        ([owner, field]) => this.findByName(owner)?.statics.find(({ name }) => name === field)?.value ?? 0,
      ),
    );
    return loaderId === 0 || this.permanentLoaders.has(loaderId);
  }

  add(dump: ClassDump, node: number, offset: number): void {
    const name = this.symbols.get(this.nameIdsById.get(dump.id));
    if (name === undefined && !this.mayLackNames)
      throw new HeapDumpError(`corrupt: class ${formatHex(dump.id)} has no name record`, offset);
    const added = Object.assign(dump, {
      name: name === undefined ? describeUnnamedClass(dump, node) : toSourceName(name),
      node,
    });
    this.byId.set(dump.id, added);
    if (dump.loaderId === 0) this.byName.set(added.name, added);
  }

  /** Finds only classes of the bootstrap loader. */
  findByName(name: string): DumpedClass | undefined {
    return this.byName.get(name);
  }

  /** HotSpot writes all classes before the first object, so the superclasses are already known. */
  addLayout(classId: number, offset: number, isArray: boolean): number {
    const classChain = this.getClassChain(classId, offset);
    const { name } = classChain[0];
    const layoutName = isArray && name.startsWith(UNNAMED_CLASS) ? `${UNNAMED_CLASS})[]` : name;
    return (
      this.layouts.push(
        layoutName.endsWith("[]") ? createEmptyLayout(layoutName, "ref") : this.createLayout(classChain),
      ) - 1
    );
  }

  addPrimitiveArrayLayout(code: number, offset: number): number {
    const element = FIELD_TYPES.get(code) ?? "ref";
    if (element === "ref") throw new HeapDumpError(`corrupt: unknown array element type ${code}`, offset);
    this.primitiveArrayLayouts[code] = this.layouts.push(createEmptyLayout(`${element}[]`, element)) - 1;
    return this.primitiveArrayLayouts[code];
  }

  private getClassChain(classId: number, offset: number): DumpedClass[] {
    const classChain: DumpedClass[] = [];
    let id = classId;
    do {
      const dumpedClass = this.byId.get(id);
      if (dumpedClass === undefined) throw new HeapDumpError(`corrupt: unknown class id ${formatHex(id)}`, offset);
      if (classChain.push(dumpedClass) > MAX_SUPERCLASSES)
        throw new HeapDumpError(`corrupt: superclass cycle in ${dumpedClass.name}`, offset);
      id = dumpedClass.superId;
    } while (id !== 0);
    return classChain;
  }

  private createLayout(classChain: readonly DumpedClass[]): ClassLayout {
    const { name } = classChain[0];
    const isSoft = classChain.some((ancestor) => ancestor.name === SOFT_REFERENCE);
    const slots: number[] = [];
    let offset = 0;
    for (const declaring of classChain) {
      for (const field of declaring.fields) {
        if (field.type === "ref") {
          const { label, edgeStrength } = getFieldRule(declaring.name, field.name);
          const isSoftEdge = isSoft && field.name === "referent" && edgeStrength === EdgeStrength.weak;
          slots.push(
            offset,
            label ?? this.labels.internField(field.name),
            isSoftEdge ? EdgeStrength.soft : edgeStrength,
          );
        }
        offset += getDumpedSize(field.type);
      }
    }
    const capturedField = CAPTURED_FIELDS.get(name);
    return {
      ...createEmptyLayout(name),
      classChain,
      dumpedBytes: offset,
      slots: Int32Array.from(slots),
      retainedClassId: this.isPermanent(classChain[0]) ? 0 : classChain[0].id,
      isTracked: classChain.some((ancestor) => this.trackedClasses.has(ancestor.name)),
      readCaptured: capturedField === undefined ? undefined : createFieldReader(classChain, capturedField),
    };
  }
}

export function getSimpleName(className: string): string {
  return className.slice(className.lastIndexOf(".") + 1);
}

export function extendsClass({ classChain }: ClassLayout, className: string): boolean {
  return classChain.some(({ name }) => name === className);
}

function describeUnnamedClass({ fields, statics }: ClassDump, node: number): string {
  const names = [...fields, ...statics].map(({ name }) => name).filter((name) => !/^[(<]/.test(name));
  return `${UNNAMED_CLASS} ${node}${names.length > 0 ? " with " : ""}${names.slice(0, MAX_DESCRIBED_FIELDS).join(", ")})`;
}

function createEmptyLayout(name: string, element?: ClassLayout["element"]): ClassLayout {
  return {
    name,
    element,
    classChain: [],
    dumpedBytes: -1,
    slots: new Int32Array(0),
    retainedClassId: 0,
    isTracked: false,
    readCaptured: undefined,
  };
}

/** Converts `[[Ljava/lang/String;` to `java.lang.String[][]`, and strips a lambda's per-run suffix. */
function toSourceName(internal: string): string {
  const dimensions = internal.search(/[^[]|$/);
  const element = internal.slice(dimensions);
  const name = dimensions === 0 ? element : element.length === 1 ? DESCRIPTORS[element] : element.slice(1, -1);
  return (
    (name ?? element).replace(/[+/]0x[0-9a-f]+$|(?<=\$\$Lambda)[$/+].*/, "").replaceAll("/", ".") +
    "[]".repeat(dimensions)
  );
}
