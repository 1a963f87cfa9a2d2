// Writes tiny dumps, for graphs and errors that a real engine cannot be made to produce.

const NODE_KINDS = ["synthetic", "object", "array"];
const EDGE_KINDS = ["property", "internal", "weak"];

/** Each node is `{ kind, name, bytes, edges: [[kind, name, index of the target]] }`. The first is the root. */
export function createSnapshot(nodes) {
  const strings = [];
  const addString = (text) => strings.push(text) - 1;
  // Not V8's order, which a reader must not rely on.
  const node_fields = ["edge_count", "self_size", "name", "type"];
  const edges = nodes.flatMap((node) => node.edges);
  const meta = {
    node_fields,
    node_types: ["number", "number", "string", NODE_KINDS],
    edge_fields: ["type", "name_or_index", "to_node"],
    edge_types: [EDGE_KINDS],
  };
  return JSON.stringify({
    snapshot: { meta, node_count: nodes.length, edge_count: edges.length },
    nodes: nodes.flatMap(({ kind, name, bytes, edges }) => [
      edges.length,
      bytes,
      addString(name),
      NODE_KINDS.indexOf(kind),
    ]),
    edges: edges.flatMap(([kind, name, to]) => [EDGE_KINDS.indexOf(kind), addString(name), to * node_fields.length]),
    locations: [[1], { 'a"]': 2 }],
    strings,
  });
}

const createUnsignedEncoder = (byteCount) => (value) => {
  const bytes = Buffer.allocUnsafe(8);
  bytes.writeUint32BE(Math.floor(value / 2 ** 32));
  bytes.writeUint32BE(value >>> 0, 4);
  return byteCount === 8 ? bytes : bytes.subarray(-byteCount);
};
export const [u1, u2, u4, id] = [1, 2, 4, 8].map(createUnsignedEncoder);
const join = (...parts) => Buffer.concat(parts.flat(Number.POSITIVE_INFINITY));
export const [REF, BYTE, INT] = [2, 8, 10];

export const record = (tag, ...body) => join(u1(tag), u4(0), u4(join(body).length), body);
export const encodeInstance = (address, classId, ...values) =>
  join(u1(0x21), id(address), u4(0), id(classId), u4(join(values).length), values);
export const encodeObjectArray = (address, classId, items, length = items.length) =>
  join(u1(0x22), id(address), u4(0), u4(length), id(classId), items.map(id));
export const encodeByteArray = (address, length, written = length) =>
  join(u1(0x23), id(address), u4(0), u4(length), u1(BYTE), Buffer.alloc(written));
export const encodeLocalVariable = (address) => join(u1(0x03), id(address), u4(1), u4(0));

/** The classes from which JDK 17 with default flags is detected. */
export const JDK_CLASSES = [
  { id: 0x10, name: "java/lang/Record" },
  {
    id: 0x20,
    name: "jdk/internal/misc/Unsafe",
    statics: [
      ["ARRAY_BYTE_BASE_OFFSET", INT, u4(16)],
      ["ARRAY_OBJECT_INDEX_SCALE", INT, u4(4)],
    ],
  },
];

/** Each class is `{ id, name, superId, fields: [[name, type]], statics: [[name, type, value]] }`. */
export function createHprof(classes, objects) {
  const names = [];
  const name = (text) => id(names.push(record(0x01, id(names.length + 1), Buffer.from(text))));
  const loads = classes.map((item, serial) => record(0x02, u4(serial + 1), id(item.id), u4(0), name(item.name)));
  const list = (items) => [u2(items.length), items.map(([text, type, value = []]) => [name(text), u1(type), value])];
  const dumps = classes.map(({ id: address, superId = 0, fields = [], statics = [] }) =>
    join(u1(0x20), id(address), u4(0), id(superId), Buffer.alloc(5 * 8), u4(0), u2(0), list(statics), list(fields)),
  );
  const header = join(Buffer.from("JAVA PROFILE 1.0.2\0"), u4(8), id(0));
  return join(header, names, loads, record(0x1c, dumps), record(0x1c, objects), record(0x2c));
}
