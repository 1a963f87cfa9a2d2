// Values that reflection cannot distinguish from parsed ones, but that V8 stores differently.
import { runInNewContext } from "node:vm";
import { copyString, createArray, createParsedString } from "../support/values.js";

const pushElements = (length, createElement) => () => {
  const list = [];
  for (let index = 0; index < length; index++) list.push(createElement(index));
  return list;
};
const addFields = (prefix, count) => () => Object.fromEntries(createArray(count, (index) => [`${prefix}${index}`, 1]));
const COLUMNS = createArray(30, (index) => `column${index}`);
const assignColumns = (count) => () => {
  const row = {};
  for (const column of COLUMNS.slice(0, count)) row[column] = 1;
  return row;
};
const deleteKey = (record, key) => delete record[key] && record;
const TEMPLATE = createParsedString("<p>a template that every row uses</p>".repeat(20));
const LABELS = createArray(40, (index) => createParsedString(`the label of category number ${index}`));
const WITH_TWO_BYTES = JSON.stringify([...createArray(2000, () => ({ status: "open-1" })), "’"]);
const SENTENCE = "the same sentence in every row";

class Labelled {
  label = "a literal in the constructor";
}
class Visit {
  agent = copyString(SENTENCE);
  page = 1;
}

function catchError(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
}

class Keyed {}
const NAMED_GROUP = /(?<word>[a-z]+)/d;

class Account {
  constructor(id) {
    this.id = id;
    this.balance = id + 0.5;
  }
}
class Settled {
  id = 1;
}
// Slack tracking fixes the instance size after the first few instances.
createArray(20, () => new Settled());
const SPREAD = { first: 1, second: 2, third: 3 };

function createSlicedSource(id) {
  const source = createParsedString(`${id} ${"a line of plain text, ".repeat(500)}`);
  return { source, lines: createArray(100, (line) => source.slice(10 + 60 * line, 70 + 60 * line)) };
}

export const builtRules = {
  "one long string in every row": (id) => ({ id, template: TEMPLATE }),
  "strings from a pool": (id) => ({ id, label: LABELS[id % LABELS.length] }),
  "copies of a short string": (id) => ({ id, state: copyString("NY") }),
  "equal short strings before a two-byte one": () => JSON.parse(WITH_TWO_BYTES),
  "instances with the same literal": () => new Labelled(),
  "a shared column after a copied one": (id) => ({ copy: copyString(LABELS[id % 40]), shared: LABELS[id % 40] }),
  "copies in instances": () => new Visit(),
  "a shared column beside a copied one": (id) => ({ shared: LABELS[id % 7], copy: copyString(LABELS[id % 7]) }),
  "a column that is partly shared": (id) => ({ note: id % 3 === 0 ? copyString(SENTENCE) : SENTENCE }),
  "a copy that neighbours share": (id) => {
    const agent = copyString(SENTENCE.repeat(4));
    return createArray(8, () => ({ id, agent }));
  },
  "a string in two fields": (id) => {
    const name = createParsedString(`the name of number ${id}`);
    return { name, title: name };
  },
  "Map indexed by a field": (table) => {
    const rows = createArray(100, (index) => ({ email: createParsedString(`user.${table}.${index}@example.org`) }));
    return new Map(rows.map((row) => [row.email, row]));
  },
  "Map whose keys are copies of a field": (table) => {
    const createEmail = (index) => createParsedString(`user.${table}.${index}@example.com`);
    return new Map(createArray(100, (index) => [createEmail(index), { email: createEmail(index) }]));
  },
  "slices of the value's own text": createSlicedSource,
  "lines of a text that was split": (id) =>
    createParsedString(createArray(100, (line) => `line ${line} of text ${id}`).join("\n")).split("\n"),
  "array grown to 1": pushElements(1, () => 1),
  "array grown to 100": pushElements(100, () => null),
  "doubles grown to 20": pushElements(20, (index) => index + 0.5),
  "array grown to 3000": pushElements(3000, () => 1),
  "array grown to 60,000": pushElements(60_000, () => 1),
  "doubles grown to 60,000": pushElements(60_000, (index) => index + 0.5),
  "grown arrays of uneven length": (index) => pushElements(1 + (index % 40), () => 1)(),
  "some arrays grown, some not": (index) => (index % 4 === 0 ? pushElements(2, () => 1)() : JSON.parse("[1,1]")),
  "doubles in an array that once held something else": () => {
    const list = [null, null, null];
    for (let index = 0; index < 3; index++) list[index] = Math.random();
    return list;
  },
  "array stored to past its end": () => Object.assign([], { 0: 1, 2: 1 }),
  "preallocated array that is nearly empty": () => Object.assign(new Array(50_000), { 49999: 1 }),
  "1 field added to {}": addFields("one", 1),
  "5 fields added to {}": addFields("five", 5),
  "200 fields added to {}": addFields("many", 200),
  "field added to a literal": () => Object.assign({ first: 1, second: 2 }, { third: 3 }),
  "doubles added to {}": (id) => Object.fromEntries(createArray(6, (index) => [`double${index}`, id + 0.5])),
  "field added to a spread copy": (id) => ({ ...SPREAD, added: id }),
  "fields added to an instance long after it was made": () => Object.assign(new Settled(), { late: 1, later: 2 }),
  "many rare shapes that began as {}": (id) => Object.fromEntries([[`rare${id % 45}`, id]]),
  "array literal of constants": (id) => ({ id, roles: ["reader", "writer", "owner"] }),
  "instance with a double": (id) => new Account(id),
  "30 keys assigned one by one": assignColumns(30),
  "record after a delete": (id) => deleteKey({ id, password: 1, role: 1, team: 1 }, "password"),
  "instance after a delete": () => deleteKey(new Visit(), "agent"),
  "every other record after a delete": (id) => deleteKey({ id, token: 1, role: 1 }, id % 2 ? "token" : "none"),
  "integer keys added one by one": (id) => Object.assign({}, { 200: id, 404: 1, 500: 2 }),
  "table of ids added one by one": () => Object.fromEntries(createArray(3000, (index) => [index, 1])),
};

const createInOtherRealm = runInNewContext(
  "() => ({ list: JSON.parse('[1,2]'), map: new Map([[1, 2]]), when: new Date(17e11) })",
);
const callAtDepth = (depth, work) => (depth === 0 ? work() : [callAtDepth(depth - 1, work)][0]);

/** These need Node's own modules or classes. */
export const nodeRules = {
  "pooled Buffer": (index) => Buffer.from(`message number ${index}`.padEnd(128)),
  "values from another realm": createInOtherRealm,
  "Error with ten frames": () => callAtDepth(10, () => new Error("failed")),
  "SyntaxError that retains the text given to JSON.parse": (index) =>
    catchError(() => JSON.parse(`<p>${index}</p>`.repeat(500))),
  "TypeError that refers to the program's script": () => catchError(({ field } = null) => field),
  "WeakMap whose keys are held": () => {
    const keys = createArray(100, () => ({ id: 1 }));
    return { keys, notes: new WeakMap(keys.map((key) => [key, createArray(50, () => 1)])) };
  },
  "a prototype of its own for each object": () => {
    const parent = { depth: 0 };
    return [parent, Object.assign(Object.create(parent), { depth: 1 })];
  },
  "a generator function of its own for each generator": () =>
    (function* () {
      yield 1;
    })(),
  "a match with named groups and indices": (index) => NAMED_GROUP.exec(`key${index % 10}`),
  // It is last, because the engine frees its class's transitions one collection later.
  "a key of its own in each object": (index) => Object.assign(new Keyed(), { [`key${index}`]: 1 }),
};
