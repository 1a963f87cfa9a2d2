import { execFileSync } from "node:child_process";
import { beforeAll, expect, test } from "vitest";
import { expectNear, findBranch, isSumConsistent } from "../dumps/support.js";
import { expectCliError, getJsonReport, runCli, saveFile, workingDirectory } from "./command.js";

const DUMPS = [0, 1, 2, 3].map((index) => `${index}.heapsnapshot`);
const LEAK_BYTES = 800_000;

beforeAll(() => {
  // The cache fills in the first two intervals, and the index is built in the last. Both outgrow the leak.
  const script = `class Request { body = new Uint8Array(8000); }
    Object.assign(globalThis, { requests: [], cache: [] });
    for (let index = 0; index < 4; index++) {
      for (let call = 0; index > 0 && call < 100; call++) requests.push(new Request());
      for (let call = 0; index > 0 && index < 3 && call < 50; call++) cache.push(new Uint8Array(1e5));
      if (index === 3) globalThis.searchIndex = new Uint8Array(2e7);
      v8.writeHeapSnapshot(index + ".heapsnapshot");
    }`;
  execFileSync(process.execPath, ["-e", script], { cwd: workingDirectory });
});

test("three or more dumps rank a leak above a larger warm-up", async () => {
  const report = await getJsonReport(DUMPS);
  expect(report).toMatchObject({ file: DUMPS[3], since: DUMPS[0], steady: { intervalCount: 3 } });
  expectNear(report.growth, 3 * LEAK_BYTES, 0.05);
  expectNear(report.steady.totalGrowth, 3 * LEAK_BYTES + 3e7, 0.05);
  expect(findBranch(report, "globalThis.requests[*]")).toMatchObject({ count: 300, countGrowth: 300 });
  expect(JSON.stringify(report.tree)).not.toMatch(/globalThis\.(cache|searchIndex)/);
  expect(isSumConsistent(report)).toBe(true);
});

test("--class may be absent from the first dumps, and --max limits the steady growth", async () => {
  const { status, stdout } = await runCli([...DUMPS.slice(0, 3), "--class", "Request", "--max", "1MB"]);
  expect(stdout).toMatch(/^0.heapsnapshot → 1.heapsnapshot → 2.heapsnapshot: grew by 1\.6\d MB.*Steady growth/s);
  expect(status).toBe(1);
});

test("an error names the input that caused it", async () => {
  const [first, , last] = DUMPS;
  expect(await expectCliError([first, saveFile("data.json", "[]"), last])).toContain(
    "must all be heap dumps; data.json is not",
  );
  expect(await expectCliError([first, saveFile("jvm.hprof", "JAVA PROFILE 1.0.2\0"), last])).toContain(
    "jvm.hprof is a JVM dump",
  );
  expect(await expectCliError([first, saveFile("empty.heapsnapshot", ""), last])).toContain("empty.heapsnapshot: ");
});
