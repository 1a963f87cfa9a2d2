// Runs findLeaks with argv[2] iterations on the scenarios that the further arguments name, and prints the Report as JSON.
import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { findLeaks } from "heapweight/heap";
import { LRUCache } from "lru-cache";

const [iterations, ...names] = process.argv.slice(2);
/** The last round starts after 4 times `iterations` calls. */
const LAST_ROUND_CALL = 6 * iterations;

const createPayload = () => new Array(1000).fill(0.5);
const createText = (length) => Buffer.alloc(length, `${callCount} `).toString("latin1");
const auditLog = [];
const sessions = new Map();
const byId = {};
const [recentVisits, visitsById] = [[], new Map()];
const lateLog = [];
const batches = { active: [] };
const callIds = [];
const emitter = new EventEmitter().setMaxListeners(0);
const cache = new LRUCache({ max: 4 * iterations });
const registries = Array.from({ length: 10 }, () => new FinalizationRegistry(() => {}));
const metadata = new WeakMap();
let callCount = 0;
let head;
let lastClosure;
let transcript = "";
let origin;

async function startServer() {
  const server = createServer((_request, response) => response.end(createText(8000))).unref();
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

function createBlockScenario() {
  // V8 does not name the variables of a block.
  {
    let total = 0;
    const rows = [];
    const addRow = () => rows.push(createPayload());
    const limit = 5;
    return () => {
      total += limit;
      addRow();
      return total;
    };
  }
}

function createChangingBlockScenario() {
  {
    let sum = 0;
    const items = [];
    const addItem = () => items.push(createPayload());
    const step = 1;
    return () => {
      // `sum` stops being a small integer in the last round.
      sum += callCount > LAST_ROUND_CALL ? 0.1 : step;
      addItem();
      return sum;
    };
  }
}

const createRecord = () => ({ id: callCount, body: createPayload() });
/** One record for each call, and one to spare. */
const createBacklog = () => Array.from({ length: 8 * iterations + 1 }, createRecord);

/** Leaks beside collections that lose similar records, or share the leaked ones. */
const drained = { queue: createBacklog(), log: [] };
const transferred = { queue: createBacklog(), log: [] };
const flushed = { batch: [], log: [] };
const cached = { recent: new Map(), history: { log: [] } };
const buffered = { batch: [], history: { log: [] } };
/** Records that exist from the start, and gain or lose a second retainer in every call. */
const indexed = { catalog: { records: createBacklog() }, seen: new Set() };
const keyed = {
  catalog: { records: Object.fromEntries(createBacklog().map((each, id) => [`id${id}`, each])) },
  seen: [],
};
const dequeued = { catalog: { records: createBacklog() } };
dequeued.queue = dequeued.catalog.records.slice();

const scenarios = {
  besideDrainingQueue() {
    drained.queue.shift();
    drained.log.push(createRecord());
  },
  fromDrainingQueue: () => transferred.log.push(transferred.queue.shift()),
  besideFlushedBatch() {
    if (flushed.batch.push(createRecord()) === Math.round(4.5 * iterations) || callCount === 7.5 * iterations)
      flushed.batch = [];
    flushed.log.push(createRecord());
  },
  sharedWithCache(record = createRecord()) {
    cached.recent.set(callCount, record).delete(callCount - 4 * iterations);
    cached.history.log.push(record);
  },
  sharedWithBatch(record = createRecord()) {
    if (buffered.batch.push(record) === Math.round(2.8 * iterations)) buffered.batch = [];
    buffered.history.log.push(record);
  },
  changingRetainers() {
    indexed.seen.add(indexed.catalog.records[callCount]);
    keyed.seen.push(keyed.catalog.records[`id${callCount}`]);
    dequeued.queue.shift();
  },
  block: createBlockScenario(),
  changingBlock: createChangingBlockScenario(),
  array: () => auditLog.push(createPayload()),
  map: () => sessions.set(`session ${callCount}`, { user: createText(8000) }),
  dictionary: () => (byId[`id${callCount}`] = new Uint8Array(8000)),
  globals: () => (globalThis[`id${callCount}`] = createPayload()),
  listeners(payload = createPayload()) {
    emitter.on("reload", () => payload);
  },
  timers: (payload = createPayload()) => void setInterval(() => payload, 1e9).unref(),
  linkedList: () => (head = { next: head, payload: createPayload() }),
  closureChain(previous = lastClosure, payload = createPayload()) {
    lastClosure = () => [previous, payload];
  },
  concatenation: () => (transcript += createText(8000)),
  twoRetainers(visit = { page: createPayload() }) {
    visitsById.set(callCount, visit);
    recentVisits.push(visit);
  },
  // These change the leak's dominator, and its path, in the last round.
  lateRetainer() {
    lateLog.push(createPayload());
    if (callCount === LAST_ROUND_CALL) globalThis.debug = { state: { logs: { lateLog } } };
  },
  moved() {
    if (callCount === LAST_ROUND_CALL) [batches.archived, batches.active] = [batches.active, undefined];
    (batches.archived ?? batches.active).push(createRecord());
  },
  integers: () => callIds.push(callCount),
  garbage: () => JSON.parse(JSON.stringify(createPayload())),
  boundedCache: () => cache.set(`key ${callCount}`, createText(16_000 + ((callCount * 7919) % 8000))),
  compiledCode: () => new Function(`return ${"Math.random() + ".repeat(100)}${callCount}`)(),
  weakReferences(key = {}) {
    metadata.set(key, createPayload());
    registries[callCount % registries.length].register(key, createPayload());
    return new WeakRef(key);
  },
  async requests() {
    origin ??= await startServer();
    await (await fetch(origin)).text();
  },
};

async function work() {
  callCount++;
  for (const name of names) await scenarios[name]();
}
const report = await findLeaks(work, { iterations: Number(iterations) });
console.log(JSON.stringify({ ...report, callCount }));
