// Writes a snapshot before and after it leaks, to the two paths that it is given.
import { EventEmitter } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { writeHeapSnapshot } from "node:v8";
import { createContext, runInContext } from "node:vm";
import { createArray, createParsedString, createPayload, MB } from "../../support/values.js";

class Shape {}
class Dot extends Shape {}
class Picture extends Shape {
  constructor(bytes) {
    super();
    this.pixels = createPayload(bytes);
  }
}

const job = (id) => ({ id, steps: new Array(100).fill(0) });
export const server = {
  events: new EventEmitter().setMaxListeners(0),
  pending: createArray(2000, job),
  users: createArray(2000, (id) => ({ name: createParsedString(`user ${id}`.padEnd(500)) })),
  closed: new Promise(() => {}),
  byAddress: { 3232235777: createPayload() },
};

function listen(state) {
  server.events.on("reload", function onReload() {
    return state;
  });
}

function wait(state) {
  server.closed.then(function cleanUp() {
    return state;
  });
}

function poll(state) {
  setInterval(function checkHealth() {}, 1e7, state).unref();
}

function leak() {
  [server.done, server.pending] = [server.pending, undefined];
  server.byId = new Map(server.users.entries());
  for (let id = 0; id < 1000; id++) {
    listen(createPayload(2000));
    poll(createPayload(3000));
    wait(createPayload(100));
  }
  server.shapes = [
    ...createArray(20_000, () => new Dot()),
    ...createArray(100, (id) => new Picture(id === 7 ? 30_000 : 10_000)),
  ];
  server.sandbox = createContext({});
  runInContext(`const hidden = new Uint8Array(${2 * MB}); globalThis.read = () => hidden`, server.sandbox);
}

await nextTurn();
writeHeapSnapshot(process.argv[2]);
leak();
await nextTurn();
writeHeapSnapshot(process.argv[3]);
