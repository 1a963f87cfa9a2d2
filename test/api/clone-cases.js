import { createArray, createOrder, createParsedString, reparseJson } from "../support/values.js";

const SCALE = process.env.HEAPWEIGHT_LARGE ? 1 : 0.25;
const createRows = (count, createRow) => createArray(count * SCALE, createRow);

class Measurement {
  #private = createArray(50, Number);
  constructor(id) {
    this.id = id;
    this.unit = "celsius";
    this[Symbol.for("skipped")] = this.#private;
  }
}

function LegacyError(message) {
  this.message = message;
  this.details = createArray(20, Number);
}
LegacyError.prototype = Object.create(Error.prototype);

export const cloneCases = {
  "short arrays made by their length": () => createRows(20_000, (id) => new Array(1 + (id % 5)).fill(id)),
  "such arrays after literals": () =>
    createRows(20_000, (id) => (id < 10_000 * SCALE ? [id, id] : new Array(2).fill(id))),
  "frozen arrays and arrays with holes": () =>
    createRows(20_000, (id) => (id % 2 ? Object.freeze([id]) : Object.assign([], { 2: id }))),
  "sparse arrays": () => createArray(20, (id) => Object.assign([], { 50000: id })),
  "errors made without class": () =>
    createRows(10_000, (id) => new LegacyError(createParsedString(`failure number ${id}`))),
  "parsed orders": () => reparseJson(createRows(10_000, createOrder)),
  "wide records with repeated words": () =>
    reparseJson(
      createRows(10_000, (id) =>
        Object.fromEntries(createArray(12, (field) => [`f${field}`, field % 2 ? id : "open"])),
      ),
    ),
  coordinates: () => createRows(50_000, (id) => [id + 0.5, id + 0.25]),
  "class instances": () => createRows(50_000, (id) => new Measurement(id)),
  "a Map of Sets": () =>
    new Map(
      createRows(5000, (id) => [
        createParsedString(`group number ${id}`),
        new Set(createArray(20, (index) => `m${index}`)),
      ]),
    ),
  "an object as a table": () => Object.fromEntries(createRows(50_000, (id) => [`user-name-${id}`, { id }])),
  "integer keys": () => createRows(5000, (id) => ({ 1: id, 40: id })),
  "buffers and dates": () => createRows(5000, (id) => ({ data: new Float64Array(100), at: new Date(17e11 + id) })),
};
