// The files that a JVM leaves when it is killed while it writes a dump.
import { gzipSync } from "node:zlib";
import { readHeap } from "heapweight/heap";
import { expect, test } from "vitest";
import { createArray } from "../support/values.js";
import { getReadError } from "./mutations.js";
import { createScratchDirectory, findBranch } from "./support.js";
import {
  createHprof,
  encodeByteArray,
  encodeInstance,
  encodeObjectArray,
  id,
  JDK_CLASSES,
  REF,
  record,
  u1,
  u4,
} from "./writers.js";

const scratch = createScratchDirectory();
const THREAD = 0x70;
const FILE_HEADER_BYTES = 31;
const RECORD_HEADER_BYTES = 9;
const getAddress = (index) => 0x10000 + 0x100 * index;
const createArrays = (first) => createArray(50, (index) => encodeByteArray(getAddress(first + index), 100));
const countArrays = ({ byType }) => byType.find(({ type }) => type === "byte[]").count;

const classes = [...JDK_CLASSES, { id: THREAD, name: "java/lang/Thread", fields: [["name", REF]] }];
/** The header, the names and the classes, without the empty segment and the end record that follow them. */
const prefix = createHprof(classes, []).subarray(0, -2 * RECORD_HEADER_BYTES);
const thread = [encodeInstance(getAddress(0), THREAD, id(getAddress(1))), u1(0x08), id(getAddress(0)), u4(1), u4(0)];
const threadName = [encodeByteArray(getAddress(1), 6, 0), Buffer.from("worker")];
const segments = [record(0x1c, thread, createArrays(100)), record(0x1c, createArrays(200)), record(0x1c, threadName)];

test.for([
  ["HEAP_DUMP", 0x0c],
  ["HEAP_DUMP_SEGMENT", 0x1c],
])("a %s record whose length is still 0 is read to the end of the file", async ([, tag]) => {
  const content = Buffer.concat([prefix, record(tag), ...createArrays(100)]);
  const report = await readHeap(scratch.save("unset.hprof", content));
  expect([report.partial, countArrays(report)]).toEqual([true, 50]);
});

test("an empty segment in a finished dump is not an unset length", async () => {
  const content = Buffer.concat([prefix, record(0x1c), segments[1], record(0x1c), record(0x2c)]);
  const report = await readHeap(scratch.save("empty.hprof", content));
  expect([report.partial, countArrays(report)]).toEqual([undefined, 50]);
});

test.for([
  ["plain", (content) => content],
  ["gzip", (content) => gzipSync(content, { level: 0 })],
])("objects are read from the segment files of a %s dump, each once", async ([format, encode]) => {
  const [main, first, second, third] = [prefix, ...segments].map(encode);
  const states = {
    writing: { "": [main], ".p0": [first], ".p2": [second.subarray(0, -20)], ".p10": [third] },
    merging: { "": [main, first, second.subarray(0, 3000)], ".p1": [second], ".p2": [third] },
  };
  for (const [state, files] of Object.entries(states)) {
    const name = `${format}-${state}.hprof`;
    for (const [suffix, parts] of Object.entries(files)) scratch.save(name + suffix, Buffer.concat(parts));
    const report = await readHeap(scratch.path(name), { waste: true });
    expect([report.partial, countArrays(report)], state).toEqual([true, 101]);
    expect(findBranch(report, "(thread worker)").type).toBe("java.lang.Thread");
  }
});

test("classes are described by their fields if the JVM had not flushed their names", async () => {
  const ARRAY = 0x80;
  const dump = createHprof(
    [...classes, { id: ARRAY, name: "[Ljava/lang/Thread;" }],
    [thread, threadName, encodeObjectArray(getAddress(2), ARRAY, [getAddress(0)])],
  );
  const findRecord = (tag, offset = FILE_HEADER_BYTES) =>
    dump[offset] === tag ? offset : findRecord(tag, offset + RECORD_HEADER_BYTES + dump.readUint32BE(offset + 5));
  scratch.save("nameless.hprof.p0", dump.subarray(findRecord(0x1c), -RECORD_HEADER_BYTES));
  const report = await readHeap(scratch.save("nameless.hprof", dump.subarray(0, findRecord(0x02) - 3)));
  expect(report).toMatchObject({ partial: true, vm: expect.stringMatching(/^JDK 25/) });
  expect(report.byType.map(({ type }) => type)).toEqual(
    expect.arrayContaining(["byte[]", "(unnamed class)[]", expect.stringMatching(/^\(unnamed class \d+\)$/)]),
  );
  const withFieldNames = await readHeap(scratch.save("nameless.hprof", dump.subarray(0, findRecord(0x02))));
  expect(withFieldNames.byType.map(({ type }) => type)).toContain("(unnamed class 3 with name)");
});

test("a segment file beside a finished dump is ignored", async () => {
  scratch.save("finished.hprof.p0", segments[0]);
  const report = await readHeap(scratch.save("finished.hprof", Buffer.concat([prefix, segments[1], record(0x2c)])));
  expect([report.partial, countArrays(report)]).toEqual([undefined, 50]);
});

test("an error in a segment file names that file", async () => {
  scratch.save("corrupt.hprof.p0", record(0x77));
  expect((await getReadError(scratch.save("corrupt.hprof", prefix))).message).toMatch(/corrupt\.hprof\.p0: corrupt/);
});
