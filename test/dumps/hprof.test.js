// Edge cases of the HPROF format. Sizes are compared with real JVMs in live-jvm.test.js.
import { closeSync, openSync, writeSync } from "node:fs";
import { gzipSync, zstdCompressSync } from "node:zlib";
import { heapFormatOf, readHeap } from "heapweight/heap";
import { expect, test } from "vitest";
import { createArray } from "../support/values.js";
import { expectOnlyCleanFailures, getReadError } from "./mutations.js";
import { createScratchDirectory, findBranch, getBytesByType, isSumConsistent, listBranches } from "./support.js";
import {
  createHprof,
  encodeByteArray,
  encodeInstance,
  encodeLocalVariable,
  encodeObjectArray,
  INT,
  id,
  JDK_CLASSES,
  REF,
  record,
  u1,
  u4,
} from "./writers.js";

const scratch = createScratchDirectory();
const [BASE, BOX, OTHER_BOX, ARRAY] = [0x30, 0x40, 0x50, 0x60];
/** The addresses lie on both sides of a multiple of 2^32. */
const getAddress = (slot) => 0x7f00_0000_0000 - 0x200 + 24 * slot;
const CLASSES = [
  ...JDK_CLASSES,
  { id: BASE, name: "shop/Base", fields: [["content", REF]], statics: [["boxes", REF, id(getAddress(0))]] },
  { id: BOX, name: "shop/Box", superId: BASE, fields: [["count", INT]] },
  { id: OTHER_BOX, name: "mail/Outer$Box" },
  { id: ARRAY, name: "[Lshop/Box;" },
];
const encodeBox = (slot, content) => encodeInstance(getAddress(slot), BOX, u4(1), id(content));
const OBJECTS = [
  encodeObjectArray(getAddress(0), ARRAY, [0, ...createArray(20, (index) => getAddress(1 + index)), 0]),
  ...createArray(20, (index) => encodeBox(1 + index, getAddress(21 + index))),
  ...createArray(20, (index) => encodeByteArray(getAddress(21 + index), 8)),
  encodeInstance(getAddress(41), OTHER_BOX),
  encodeLocalVariable(getAddress(41)),
  encodeByteArray(getAddress(42), 16),
];
const dump = createHprof(CLASSES, OBJECTS);
const readDumpBytes = (bytes, options) => readHeap(scratch.save("dump", bytes), options);

test("statics, inherited fields, local variables and garbage each have their own path", async () => {
  const report = await readDumpBytes(dump);
  expect(findBranch(report, "shop.Base.boxes[*].content")).toMatchObject({ type: "byte[]", count: 20 });
  expect(findBranch(report, "(local variables)").type).toBe("mail.Outer$Box");
  expect(findBranch(report, "(unreachable)").type).toBe("byte[]");
  for (const { path, bytes } of listBranches(report.tree).filter(
    (branch) => branch.kind === "path" && branch.path.startsWith("("),
  )) {
    expect((await readDumpBytes(dump, { path })).bytes).toBe(bytes);
  }
});

test("a Buffer is rejected as the file argument", async () => {
  await expect(readHeap(dump)).rejects.toThrow(/^file must be the path of a dump; received an object$/);
});

test("a type's paths sum the groups that have equal paths", async () => {
  const hasSharedName = (index) => index < 30;
  const owners = createArray(45, (index) => ({
    id: 0x100 + 8 * index,
    name: hasSharedName(index) ? "shop/Form" : `shop/Other${index}`,
    statics: [["data", REF, id(getAddress(index))]],
  }));
  const arrays = createArray(45, (index) => encodeByteArray(getAddress(index), hasSharedName(index) ? 100 : 300));
  const { byType } = await readDumpBytes(createHprof([...JDK_CLASSES, ...owners], arrays));
  expect(byType.find(({ type }) => type === "byte[]").paths[0]).toBe("shop.Form.data");
});

test("the order of the objects and a stream of many gzip members or zstd frames change nothing", async () => {
  const options = { className: "shop.Box" };
  const { byType, keptBy } = await readDumpBytes(dump, options);
  expect(keptBy).toEqual([{ path: "shop.Base.boxes[*]", count: 20 }]);
  const parts = [dump.subarray(0, 5), dump.subarray(5, 700), dump.subarray(700)];
  const [members, frames] = [gzipSync, zstdCompressSync].map((compress) =>
    Buffer.concat(parts.map((part) => compress(part))),
  );
  const skippableFrame = Buffer.from("502a4d180400000001020304", "hex");
  for (const variant of [
    members,
    frames,
    Buffer.concat([skippableFrame, frames]),
    createHprof(CLASSES, OBJECTS.toReversed()),
  ]) {
    expect(await heapFormatOf(scratch.save("variant", variant))).toBe("hprof");
    expect(await readDumpBytes(variant, options)).toMatchObject({ byType, keptBy });
  }
});

const BULK_ARRAYS = createArray(40_000, (slot) => encodeByteArray(getAddress(slot), 200));

test.each([
  ["early in the dump", 10, false],
  ["beside its thread", 39_999, false],
  ["in the bulk of a table", 25_000, true],
])("a gzipped dump is decompressed again only for a name that is not cached: one %s", async (_, nameSlot, isReread) => {
  const [THREAD, rows] = [0x70, BULK_ARRAYS.length];
  const name = Buffer.concat([encodeByteArray(getAddress(nameSlot), 6, 0), Buffer.from("worker")]);
  const arrays = Buffer.concat(BULK_ARRAYS.with(nameSlot, name));
  const thread = [
    encodeInstance(getAddress(rows), THREAD, id(getAddress(nameSlot))),
    u1(0x08),
    id(getAddress(rows)),
    u4(1),
    u4(0),
  ];
  const classes = [...JDK_CLASSES, { id: THREAD, name: "java/lang/Thread", fields: [["name", REF]] }];
  const phases = new Set();
  const compressed = gzipSync(createHprof(classes, [arrays, thread]), { level: 1 });
  const report = await readDumpBytes(compressed, { onProgress: ({ phase }) => phases.add(phase) });
  expect(findBranch(report, "(thread worker)").type).toBe("java.lang.Thread");
  expect(phases.has("rereading")).toBe(isReread);
});

test("a long thread name stays whole in its path", async () => {
  const [THREAD, name] = [0x70, "worker".repeat(100)];
  const thread = [encodeInstance(getAddress(0), THREAD, id(getAddress(1))), u1(0x08), id(getAddress(0)), u4(1), u4(0)];
  const classes = [...JDK_CLASSES, { id: THREAD, name: "java/lang/Thread", fields: [["name", REF]] }];
  const report = await readDumpBytes(
    gzipSync(createHprof(classes, [thread, encodeByteArray(getAddress(1), name.length, 0), Buffer.from(name)])),
  );
  expect(findBranch(report, `(thread ${name})`).type).toBe("java.lang.Thread");
});

test("arrays may be longer than a chunk of the file, and an index survives the nulls before it", async () => {
  const items = createArray(140_000, (index) => (index === 139_990 ? getAddress(1) : 0));
  const long = createHprof(CLASSES, [
    encodeObjectArray(getAddress(0), ARRAY, items),
    encodeByteArray(getAddress(2), 3e6),
    encodeBox(1, getAddress(2)),
  ]);
  const report = await readDumpBytes(long, { className: "shop.Box" });
  expect(report.keptBy).toEqual([{ path: "shop.Base.boxes[139990]", count: 1 }]);
  expect(getBytesByType(report)["byte[]"]).toBeGreaterThan(3e6);
});

test("a file may pass 4 GB, and a truncated array is listed as unseen", async () => {
  const start = createHprof(CLASSES, [encodeBox(1, getAddress(2))]).subarray(0, -record(0x2c).length);
  const head = encodeByteArray(getAddress(2), 2 ** 32 - 1 - encodeByteArray(0, 0).length, 0);
  const rest = Buffer.concat([
    record(0x1c, encodeBox(3, getAddress(4)), encodeByteArray(getAddress(4), 8)),
    record(0x2c),
  ]);
  // The array's elements are a hole in a sparse file.
  const file = openSync(scratch.path("huge"), "w");
  const headEnd = writeSync(file, Buffer.concat([start, record(0x1c).subarray(0, 5), u4(2 ** 32 - 1), head]));
  writeSync(file, rest, 0, rest.length, headEnd - head.length + 2 ** 32 - 1);
  closeSync(file);
  const report = await readHeap(scratch.path("huge"), { className: "shop.Box" });
  expect(report.instances).toBe(2);
  expect(report.bytes).toBeGreaterThan(2 ** 32);
  expect(report.unseen).toMatchObject([{ what: expect.stringContaining("4 GB"), paths: ["[*].content"] }]);
});

test("a long table's small rows are merged, and its large and shared rows keep their own paths", async () => {
  const rows = 20_000;
  const [common, large, second, retainer] = [0, 1, 2, 3].map((slot) => getAddress(1 + 2 * rows + slot));
  const getContent = (row) => (row === 123 ? large : row % 2 === 0 ? common : getAddress(1 + rows + row));
  const table = createHprof(
    [
      ...CLASSES,
      {
        id: 0x70,
        name: "Other",
        statics: [
          ["first", REF, id(getAddress(2))],
          ["common", REF, id(retainer)],
        ],
      },
    ],
    [
      encodeObjectArray(
        getAddress(0),
        ARRAY,
        createArray(rows, (row) => getAddress(1 + row)),
      ),
      ...createArray(rows, (row) => encodeBox(1 + row, getContent(row))),
      ...createArray(rows / 2, (half) => encodeByteArray(getAddress(2 + rows + 2 * half), 8)),
      encodeByteArray(common, 200_000),
      encodeByteArray(large, 100_000),
      encodeObjectArray(retainer, ARRAY, [common, second]),
      encodeByteArray(second, 8),
    ],
  );
  const heapReport = await readDumpBytes(table);
  expect(isSumConsistent(heapReport)).toBe(true);
  expect(findBranch(heapReport, "shop.Base.boxes[123].content").bytes).toBeGreaterThan(100_000);
  expect(findBranch(heapReport, "shop.Base.boxes[*]").count).toBe(rows - 2);
  expect(findBranch(heapReport, "shop.Base.boxes[*].content").count).toBe(rows / 2 - 2);
  const shared = heapReport.tree.children.filter(({ kind }) => kind === "shared");
  expect(shared.map(({ heldBy }) => heldBy)).toEqual([
    ["Other.common[0]", "shop.Base.boxes[*].content"],
    ["Other.first", "shop.Base.boxes[*]"],
  ]);

  const boxes = await readDumpBytes(table, { className: "shop.Box" });
  expect(boxes).toMatchObject({ instances: rows, objects: rows + rows / 2 + 1 });
  expect(boxes.byType.map(({ count }) => count)).toEqual([rows / 2 + 1, rows]);
  expect(boxes.bytes - boxes.retainedBytes).toBe(shared[0].bytes);
});

test("a reference to a missing object is listed as unseen", async () => {
  const report = await readDumpBytes(createHprof(CLASSES, [encodeBox(1, getAddress(2))]), { className: "shop.Box" });
  expect(report.unseen).toEqual([{ what: "objects that the dump leaves out", count: 1, paths: [""] }]);
});

test("className may omit the package if it is unambiguous", async () => {
  expect((await readDumpBytes(dump, { className: "Outer.Box" })).instances).toBe(1);
  expect((await readDumpBytes(dump, { className: "Box[]" })).instances).toBe(1);
  await expect(readDumpBytes(dump, { className: "Box" })).rejects.toThrow(
    'className "Box" is ambiguous: it could be shop.Box or mail.Outer$Box',
  );
});

test("a dump without the Unsafe class requires jvm.jdk", async () => {
  const old = scratch.save("old", createHprof(CLASSES.slice(JDK_CLASSES.length), OBJECTS));
  expect((await getReadError(old)).message).toMatch(/jvm\.jdk/);
  expect((await readHeap(old, { jvm: { jdk: 21, compressedOops: false } })).vm).toBe("JDK 21, uncompressed references");
});

test("before JDK 7, the spacing of the objects determines whether references are compressed", async () => {
  const classes = [{ id: 0x20, name: "sun/misc/Unsafe" }, ...CLASSES.slice(JDK_CLASSES.length)];
  const detectVmWithGap = async (slots) => {
    const objects = [
      encodeObjectArray(
        getAddress(0),
        ARRAY,
        createArray(12, () => 0),
      ),
      encodeBox(slots, 0),
    ];
    return (await readDumpBytes(createHprof(classes, objects))).vm;
  };
  expect([await detectVmWithGap(3), await detectVmWithGap(5)]).toEqual([
    "JDK 8",
    expect.stringContaining("uncompressed references"),
  ]);
});

test("names are in modified UTF-8", async () => {
  const name = Buffer.from("shop/Gr\xc3\xb6\xc3\x9fe\xed\xa0\xb5\xed\xb1\xa5", "latin1");
  const report = await readDumpBytes(
    createHprof([...JDK_CLASSES, { id: BOX, name }], [encodeInstance(getAddress(0), BOX)]),
  );
  expect(Object.keys(getBytesByType(report))).toContain("shop.Größe𝑥");
});

test("invalid options are rejected before the file is opened", async () => {
  await expect(readHeap("missing", { jvm: { alignment: 12 } })).rejects.toThrow(/^alignment must be/);
  await expect(readHeap("missing", { className: 5 })).rejects.toThrow(/^className must be/);
  await expect(readHeap("missing")).rejects.toMatchObject({ code: "ENOENT" });
});

test.for([
  ["an array that claims 32 GB", encodeObjectArray(getAddress(50), ARRAY, [], 2 ** 32 - 1), /extends past its segment/],
  ["bytes that claim 4 GB", encodeByteArray(getAddress(50), 2 ** 32 - 1, 0), /extends past its segment/],
  ["an object of no class", encodeInstance(getAddress(50), 0x999), /unknown class id 0x999/],
  ["an object of the wrong length", encodeInstance(getAddress(50), BOX, u4(1)), /shop.Box has length 4, expected 12/],
  ["a second object at one address", encodeBox(3, 0), /duplicate address 0x7eff/],
  ["an unknown record", Buffer.from([0x77]), /unknown heap record 0x77/],
])("%s throws an error with its cause and offset", async ([, invalidRecord, cause]) => {
  const bad = createHprof(CLASSES, [...OBJECTS, invalidRecord]);
  const error = await getReadError(scratch.save("bad", bad));
  expect(error.message).toMatch(cause);
  expect(error.offset).toBe(bad.length - record(0x2c).length - invalidRecord.length);
});

test("a superclass cycle and a corrupt gzip stream are errors", async () => {
  const cyclic = createHprof(
    [...JDK_CLASSES, { id: BOX, name: "Loop", superId: BOX }],
    [encodeInstance(getAddress(0), BOX)],
  );
  expect((await getReadError(scratch.save("bad", cyclic))).message).toMatch(/superclass cycle in Loop/);
  const compressed = gzipSync(dump);
  compressed[compressed.length - 6] ^= 1;
  expect((await getReadError(scratch.save("bad", compressed))).message).toMatch(/^corrupt gzip stream/);
});

test.for([
  ["nothing", "", /empty/],
  ["JSON", '{"snapshot":{"meta":{"title":"a user\'s own document"}}}', /^neither/],
  ["gzipped text", gzipSync("hello"), /^neither/],
  ["a broken gzip stream", Buffer.from([0x1f, 0x8b, 1, 2, 3, 4, 5, 6, 7, 8, 9]), /gzip/],
  ["a broken zstd stream", Buffer.from("28b52ffdffffffffffffffffffffffffffff", "hex"), /^corrupt zstd stream/],
  ["a truncated zstd stream", zstdCompressSync(dump).subarray(0, 20), /^truncated: the zstd stream ends/],
])("a file of %s is not a dump", async ([, content, cause]) => {
  const path = scratch.save("foreign.hprof", content);
  expect(await heapFormatOf(path)).toBeUndefined();
  expect((await getReadError(path)).message).toMatch(cause);
});

test("mutations give a consistent report or a clear error", () =>
  expectOnlyCleanFailures(dump, scratch, { rounds: 400, className: "shop.Box" }));
