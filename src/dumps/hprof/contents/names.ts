import { GC_ROOT } from "../../../graph/heap-graph.js";
import { ELEMENT, INNER, MAP_KEY, MAP_VALUE } from "../../../graph/labels.js";
import type { Checkpoint } from "../../../graph/task.js";
import { formatKey } from "../../../read/path-segments.js";
import { findChild, getField, getLayout, type HprofDump } from "../dump.js";
import { createFieldReader, type JavaPrimitive } from "../records/class-dump.js";
import { BOXES, type ClassLayout, extendsClass, getSimpleName } from "../records/classes.js";
import type { InstanceDataCache } from "./instance-data-cache.js";
import { rereadObjects } from "./reread.js";

/** Exceeds the key length that a path shows, so that the hash of a longer key covers more than that prefix. */
const MAX_BODY_BYTES: number = 2 ** 16;
/** A key with more fields is unlikely to be a value object, and its strings may be private. */
const MAX_KEY_FIELDS = 3;
const STRING = "java.lang.String";

/** Formats Spark's block ids as its logs and its UI do. */
const KEY_FORMATS: ReadonlyMap<string, readonly [prefix: string, ...fields: string[]]> = new Map([
  ["org.apache.spark.storage.BroadcastBlockId", ["broadcast", "broadcastId", "field"]],
  ["org.apache.spark.storage.RDDBlockId", ["rdd", "rddId", "splitIndex"]],
] as const);

/** Resolves thread names and map keys. A lookup returns undefined until `readMissing` has read its data. */
export class NameResolver {
  /** Instance data by node, as `latin1` strings, which take far less memory than Buffers. */
  private readonly bodies = new Map<number, string>();
  private readonly missing = new Set<number>();

  constructor(
    private readonly dump: HprofDump,
    private readonly cache: InstanceDataCache,
    private readonly checkpoint: Checkpoint,
  ) {}

  async readMissing(): Promise<boolean> {
    const nodes = Int32Array.from(this.missing).sort();
    if (nodes.length === 0) return false;
    this.missing.clear();
    for (const node of nodes) this.bodies.set(node, "");
    const store = (node: number, bytes: Buffer, start: number, end: number): void => {
      this.bodies.set(node, bytes.toString("latin1", start, end));
    };
    const unread = this.cache.read(nodes, store);
    const options = { nodes: unread, maxBytes: MAX_BODY_BYTES, checkpoint: this.checkpoint };
    await rereadObjects(this.dump, options, (node, { bytes }, start, end) => store(node, bytes, start, end));
    return true;
  }

  getMemberName(owner: number, edge: number): string | undefined {
    const { label, target, firstEdge } = this.dump;
    if (label[edge] === ELEMENT) return `[${edge - firstEdge[owner]}]`;
    if (label[edge] !== MAP_VALUE) return undefined;
    // In a flat array the key precedes the value. In an entry object it may also follow it.
    const followsKey = edge > firstEdge[owner] && label[edge - 1] === MAP_KEY;
    const key = followsKey ? target[edge - 1] : findChild(this.dump, owner, MAP_KEY);
    const text = key === GC_ROOT ? undefined : this.describeKey(key);
    return text === undefined ? undefined : `.get(${text})`;
  }

  /** Returns the text of a `String`, or of the `char[]` that an old JDK uses for a thread's name. */
  readText(node: number): string | undefined {
    const isString = getLayout(this.dump, node).name === STRING;
    const array = isString ? findChild(this.dump, node, INNER) : node;
    const { element } = getLayout(this.dump, array);
    if (element !== "byte" && element !== "char") return undefined;
    const [coder, start = 0, count] = ["coder", "offset", "count"].map((name) =>
      isString ? this.readPrimitive(node, name) : undefined,
    );
    const body = this.getBody(array);
    if (body === undefined) return undefined;
    if (element === "byte" && coder !== 1) return body.toString("latin1");
    // A `char[]` is big-endian in the dump, but UTF-16 in a `byte[]` has the machine's byte order.
    const text = (element === "char" ? body.swap16() : body).toString("utf16le");
    return count === undefined ? text : text.slice(Number(start), Number(start) + Number(count));
  }

  private describeKey(key: number): string | undefined {
    const layout = getLayout(this.dump, key);
    if (isScalar(layout)) return this.describeScalar(key);
    const fields = layout.classChain.flatMap((declaring) => declaring.fields);
    const [prefix, ...formatted] = KEY_FORMATS.get(layout.name) ?? [];
    if (prefix !== undefined) {
      const parts = formatted.map(
        (name) => this.readPrimitive(key, name) ?? this.readText(getField(this.dump, key, name)),
      );
      return parts.includes(undefined)
        ? undefined
        : formatKey([prefix, ...parts].filter((part) => part !== "").join("_"));
    }
    const hasOnlyScalars = fields.every(
      ({ name, type }) => type !== "ref" || isScalar(getLayout(this.dump, getField(this.dump, key, name))),
    );
    if (fields.length === 0 || fields.length > MAX_KEY_FIELDS || !hasOnlyScalars)
      return `a ${getSimpleName(layout.name)}`;
    const parts = fields.map(({ name, type }) =>
      type === "ref" ? this.describeScalar(getField(this.dump, key, name)) : this.readPrimitive(key, name),
    );
    // Sorted, because the field order differs between HotSpot versions.
    const assignments = fields.map(({ name }, index) => `${name}=${parts[index]}`).sort();
    return parts.includes(undefined) ? undefined : `${getSimpleName(layout.name)}(${assignments.join(", ")})`;
  }

  private describeScalar(node: number): string | undefined {
    const { name } = getLayout(this.dump, node);
    if (BOXES.has(name)) return this.readPrimitive(node, "value")?.toString();
    const text = this.readText(name === STRING ? node : getField(this.dump, node, "name"));
    return text === undefined ? undefined : name === STRING ? JSON.stringify(formatKey(text)) : formatKey(text);
  }

  private readPrimitive(node: number, field: string): JavaPrimitive | undefined {
    const layout = getLayout(this.dump, node);
    const read = createFieldReader(layout.classChain, field);
    const body = read && this.getBody(node);
    return body?.length === layout.dumpedBytes ? read?.(new DataView(body.buffer), body.byteOffset) : undefined;
  }

  private getBody(node: number): Buffer | undefined {
    const body = this.bodies.get(node);
    if (body !== undefined) return Buffer.from(body, "latin1");
    this.missing.add(node);
    return undefined;
  }
}

function isScalar(layout: ClassLayout): boolean {
  return layout.name === STRING || BOXES.has(layout.name) || extendsClass(layout, "java.lang.Enum");
}
