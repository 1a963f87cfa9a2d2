import type { FieldType, PrimitiveType } from "../../../layouts/jvm/vm.js";
import type { StreamWindow } from "../../input/stream-window.js";
import type { SymbolTable } from "./symbols.js";
import { FIELD_TYPES, getDumpedSize, ID_BYTES, readId } from "./tags.js";

export interface HprofField {
  readonly name: string;
  readonly type: FieldType;
}

export interface StaticField extends HprofField {
  /** Set only for references, `int`s and `long`s. */
  readonly value: number;
}

export interface ClassDump {
  readonly id: number;
  readonly superId: number;
  /** 0 for the bootstrap loader. */
  readonly loaderId: number;
  /** The signers and the protection domain. */
  readonly retainedIds: readonly number[];
  readonly statics: readonly StaticField[];
  readonly fields: readonly HprofField[];
}

/** The tag, the identifier, a serial number, the superclass, five more identifiers and the size of an instance. */
const HEADER_BYTES: number = 1 + 7 * ID_BYTES + 8;
const SUPERCLASS_OFFSET: number = 1 + ID_BYTES + 4;
/** A constant has a pool index where a field has a name id. */
const INDEX_BYTES = 2;

enum ClassDumpSection {
  constants = 0,
  statics = 1,
  fields = 2,
}

/** Returns undefined if the record at `position` does not end within the input's window. */
export function readClassDump(
  input: StreamWindow,
  position: number,
  symbols: SymbolTable,
): (ClassDump & { end: number }) | undefined {
  const { view, end } = input;
  const sections: StaticField[][] = [[], [], []];
  let offset = position + HEADER_BYTES;
  for (let section = ClassDumpSection.constants; section <= ClassDumpSection.fields; section++) {
    if (offset + 2 > end) return undefined;
    let remaining = view.getUint16(offset);
    for (offset += 2; remaining > 0; remaining--) {
      const valueOffset = offset + (section === ClassDumpSection.constants ? INDEX_BYTES : ID_BYTES) + 1;
      if (valueOffset > end) return undefined;
      const type = readFieldType(input, valueOffset - 1);
      const next = valueOffset + (section === ClassDumpSection.fields ? 0 : getDumpedSize(type));
      if (next > end) return undefined;
      const value = section === ClassDumpSection.statics ? readStaticValue(view, valueOffset, type) : 0;
      if (section !== ClassDumpSection.constants)
        sections[section].push(new DumpedField(symbols, view.getInt32(offset), view.getInt32(offset + 4), type, value));
      offset = next;
    }
  }
  const [superId, loaderId, ...retainedIds] = [0, 1, 2, 3].map((index) =>
    readId(view, position + SUPERCLASS_OFFSET + index * ID_BYTES),
  );
  const [, statics, fields] = sections;
  return { id: readId(view, position + 1), superId, loaderId, retainedIds, statics, fields, end: offset };
}

/** Resolves its name lazily, since most classes have no instances. */
class DumpedField implements StaticField {
  constructor(
    private readonly symbols: SymbolTable,
    private readonly nameHigh: number,
    private readonly nameLow: number,
    readonly type: FieldType,
    readonly value: number,
  ) {}

  /** HotSpot omits the names of some injected fields. */
  get name(): string {
    return this.symbols.getByHalves(this.nameHigh, this.nameLow) ?? "(unnamed)";
  }
}

function readStaticValue(view: DataView, offset: number, type: FieldType): number {
  return type === "int" ? view.getInt32(offset) : type === "ref" || type === "long" ? readId(view, offset) : 0;
}

function readFieldType(input: StreamWindow, position: number): FieldType {
  const type = FIELD_TYPES.get(input.bytes[position]);
  if (type === undefined) throw input.createError(`corrupt: unknown field type ${input.bytes[position]}`, position);
  return type;
}

export type JavaPrimitive = number | bigint | boolean | string;

export type FieldReader = (view: DataView, offset: number) => JavaPrimitive;

const READERS: Readonly<Record<PrimitiveType, FieldReader>> = {
  boolean: (view, offset) => view.getUint8(offset) !== 0,
  byte: (view, offset) => view.getInt8(offset),
  char: (view, offset) => String.fromCharCode(view.getUint16(offset)),
  short: (view, offset) => view.getInt16(offset),
  int: (view, offset) => view.getInt32(offset),
  float: (view, offset) => view.getFloat32(offset),
  long: (view, offset) => view.getBigInt64(offset),
  double: (view, offset) => view.getFloat64(offset),
};

/** Returns a reader of the primitive field `name` from the start of an instance's data, if the class has that field. */
export function createFieldReader(classChain: readonly ClassDump[], name: string): FieldReader | undefined {
  let offset = 0;
  for (const field of classChain.flatMap(({ fields }) => fields)) {
    const { type } = field;
    if (field.name === name && type !== "ref") return (view, start) => READERS[type](view, start + offset);
    offset += getDumpedSize(type);
  }
  return undefined;
}
