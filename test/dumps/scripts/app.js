// A small program that writes a snapshot of itself to the path that it is given.
import { writeHeapSnapshot } from "node:v8";

const settings = new Uint8Array(500_000);
const sessions = new Map();
const byName = {};
const notes = new WeakMap();
export const exported = new Uint8Array(5e6);

class Session {
  constructor(id) {
    this.token = `SECRET-${id}`;
    this.cart = new Uint8Array(3000);
    this.settings = settings;
  }
}

class Memory {}
class Base {}
class Derived extends Base {}

/** Values whose size or prototype a snapshot does not state directly. */
function createIrregularValues() {
  const addOwnProto = (object) => Object.defineProperty(object, "__proto__", { value: new ArrayBuffer(1e6) });
  const [read, unread] = [0, 1].map(() => new WebAssembly.Memory({ initial: 10 }));
  void read.buffer;
  return {
    read,
    unread,
    user: new Memory(),
    growable: new SharedArrayBuffer(1e6, { maxByteLength: 2e6 }),
    instance: addOwnProto(new Derived()),
    dictionary: addOwnProto(Object.create(null)),
  };
}

export function start() {
  globalThis.state = createIrregularValues();
  for (let id = 0; id < 1000; id++) sessions.set(id, new Session(id));
  for (let id = 0; id < 200; id++) byName[`user${id}`] = new Session(id);
  const admin = new Session(0);
  Object.assign(globalThis, { far: { away: { admin } }, near: { admin }, leak: [new Uint8Array(2.5e6)], key: {} });
  notes.set(globalThis.key, new Uint8Array(1e6));
}

start();
setImmediate(() => writeHeapSnapshot(process.argv[2]));
