import { broadcastSize, estimate } from "heapweight";
import { jvm, parseClasses } from "heapweight/jvm";
import { expect, test } from "vitest";
import { expectCliError, getJsonReport, rows, runCli, saveFile, spawnCli } from "./command.js";

const file = saveFile("rows.json", JSON.stringify(rows));
const rowClass = { name: "Row", fields: { id: "int", name: "String", tags: "double[]" } };
const estimateOnJvm = (options, value = rows) => estimate(value, { layout: jvm(options) });

test.each([
  ["--layout jvm", {}],
  ["--jdk 25 --compact-headers --alignment 16", { jdk: 25, compactHeaders: true, alignment: 16 }],
  ["--no-compressed-oops --no-compressed-class-pointers", { compressedOops: false, compressedClassPointers: false }],
  ["--list LinkedList --map TreeMap", { list: "LinkedList", map: "TreeMap" }],
])("%s is passed to the layout", async (args, options) => {
  expect(await getJsonReport([file, ...args.split(" ")])).toMatchObject({
    bytes: estimateOnJvm(options),
    layout: jvm(options).name,
  });
});

test("on the JVM, 1.0 is a Double, as it is for Jackson", async () => {
  expect((await getJsonReport([saveFile("whole.json", "[1.0]"), "--layout", "jvm"])).bytes).toBe(
    estimateOnJvm({}, [1.5]),
  );
});

test("--classes shows the records as maps and as the class", async () => {
  const args = [file, "--classes", saveFile("row.json", `\ufeff${JSON.stringify(rowClass)}`)];
  const records = { className: "Row", asMapsBytes: estimateOnJvm({}) };
  expect(await getJsonReport(args)).toMatchObject({ bytes: estimateOnJvm(parseClasses(rowClass)), records });
  expect((await runCli(args)).stdout).toMatch(
    /KB {2}█{12} {2}as maps\n.*as Row: \d\.\d× smaller \(with Java's types\)\n/,
  );
});

test("a field's declared type determines the type of 1.0", async () => {
  const point = { name: "Point", fields: { x: "float" } };
  const args = [saveFile("points.json", '[{"x": 1.0}]'), "--classes", saveFile("point.json", JSON.stringify(point))];
  expect((await getJsonReport(args)).bytes).toBe(estimateOnJvm(parseClasses(point), [{ x: 1 }]));
});

test("the error for an invalid class description names its file and field", async () => {
  const classes = saveFile("faulty.json", JSON.stringify({ name: "Row", fields: { id: "itn" } }));
  expect(await expectCliError([file, "--classes", classes])).toMatch(/faulty\.json: .*id.*itn/);
});

test("a sampled estimate fails --max unless its upper bound passes", () => {
  const source = "let list = null; for (let n = 0; n < 300000; n++) list = { next: list }; export default list;";
  const { status, stdout, stderr } = spawnCli([saveFile("list.mjs", source), "--budget", "1", "--max", "9MB"]);
  expect(stdout).toContain("Sampled");
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining("may be over --max 9.00 MB") });
});

test("--copies gives the total, to which --max then applies", async () => {
  const broadcast = broadcastSize(JSON.parse(JSON.stringify(rows)), { copies: 8 });
  expect((await getJsonReport([file, "--copies", "8"])).broadcast).toEqual(broadcast);
  const { status, stdout } = await runCli([file, "--copies", "8", "--max", String(broadcast.totalBytes - 1)]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/KB for all copies: 8 × [\d.]+ KB as structured clones\n/);
});
