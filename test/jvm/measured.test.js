import { readFileSync } from "node:fs";
import { test } from "vitest";
import { isLarge } from "../support/scale.js";
import { expectMatchesJvm } from "./assertions.js";
import { createRecordedSuite } from "./cases/suite.js";
import { ALL_VMS, formatVmName } from "./cases/vms.js";

const measured = JSON.parse(readFileSync(new URL("fixtures/measured.json", import.meta.url), "utf8"));
const suite = createRecordedSuite();
/** A larger value repeats smaller ones at scale, so one VM is enough for it. */
const MAX_BYTES_ON_EVERY_VM = 50_000;

// Wider alignments only round further, so the smaller grid has each of them once.
const vms = ALL_VMS.filter((vm) => isLarge || vm.alignment === 8 || formatVmName(vm).startsWith("jdk17-align"));

test.each(vms.map((vm) => [formatVmName(vm), vm]))("sizes and offsets are those recorded on %s", (name, vm) => {
  const { sizes, offsetTable } = measured.vms[name];
  const isChecked = (_, index) => isLarge || name === "jdk17-align8" || !(sizes[index] > MAX_BYTES_ON_EVERY_VM);
  expectMatchesJvm({ ...suite, values: suite.values.filter(isChecked) }, vm, {
    sizes: sizes.filter(isChecked),
    offsets: measured.offsetTables[offsetTable],
  });
});
