// Our side of Grid.scala: rows with the same widths and entropy, and the verdict for any number of them.
import { parseSource, weighTable } from "heapweight/jvm";
import { assessFit } from "../../../../src/layouts/spark/fit.ts";
import { parseMemoryOptions } from "../../../../src/layouts/spark/memory-settings.ts";

const SAMPLE_ROW_COUNT = 4096;
const KEY_STRIDES = { repetitive: 1, random: 1, mixed: 7919, narrow: 7919 };
const gridRow = parseSource("case class GridRow(id: Long, name: String, payload: String, score: Int)", "scala");

export function createRows(shape, length, firstIndex = 0) {
  let state = 1;
  const createHexDigit = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return "0123456789ABCDEF"[state >>> 28];
  };
  const createHex = (digitCount) => Array.from({ length: digitCount }, createHexDigit).join("");
  const createPayload = {
    repetitive: () => "x".repeat(200),
    random: () => createHex(160),
    mixed: () => createHex(32) + "y".repeat(64),
    narrow: () => "z",
  }[shape];
  return Array.from({ length }, (_, offset) => {
    const index = firstIndex + offset;
    const name = `customer-${index + 100_000_000}`;
    return { id: index * KEY_STRIDES[shape], name, payload: createPayload(), score: index % 1000 };
  });
}

export function getModeOptions(mode) {
  return { ...gridRow, ...{ "join-id": { join: "id" }, "join-name": { join: "name" }, key: { key: "id" } }[mode] };
}

/** The sizes in a run are in MiB. */
export function getMemoryOptions({ driverMemory, executorMemory, maxResultSize }) {
  const sizes = Object.entries({ driverMemory, executorMemory, maxResultSize });
  return { driverCores: 2, ...Object.fromEntries(sizes.map(([name, mebibytes]) => [name, mebibytes * 2 ** 20])) };
}

const rowsByShape = new Map();
const samples = new Map();

/** Every row of a shape has the same size, so that the statistics of a sample scale to `run.rowCount`. */
export function assessRun(run) {
  const { shape, mode, rowCount, jdk } = run;
  const rows = rowsByShape.getOrInsertComputed(shape, () => createRows(shape, SAMPLE_ROW_COUNT, 500_000));
  const sample = samples.getOrInsertComputed(`${shape} ${mode}`, () => weighTable(rows, getModeOptions(mode)));
  const scale = (bytes) => (bytes * rowCount) / SAMPLE_ROW_COUNT;
  const rowBytes = scale(sample.asRowsBytes);
  const statistics = sample.join
    ? {
        name: sample.join.relation,
        recordBytes: rowBytes + scale(sample.report.tree.children.find(({ name }) => name === "entries").bytes),
        keyCount: rowCount,
        keyRange: mode === "join-id" ? (rowCount - 1) * KEY_STRIDES[shape] : Infinity,
      }
    : {
        name: mode === "key" ? "map" : "array",
        rowBytes,
        valueBytes: scale(sample.asClassBytes),
        // The row, its two strings, and its boxed key.
        objectCount: rowCount * (mode === "key" ? 4 : 3),
      };
  const resultBytes = scale(sample.limits.maxResultSize.requiredBytes);
  return assessFit({ ...statistics, rowCount, resultBytes }, parseMemoryOptions({ ...getMemoryOptions(run), jdk }));
}
