import { test } from "vitest";
import { expectMatchesJvm } from "./assertions.js";
import { createSuite } from "./cases/suite.js";
import { ALL_VMS, JDKS } from "./cases/vms.js";
import { jars, jdks, measureOnJvms, needsJars } from "./oracle/run.js";

for (const jdk of JDKS) {
  test.skipIf(!jdks.has(jdk))(`sizes and offsets are those of a running JDK ${jdk}`, () => {
    const fullSuite = createSuite(jdk, 600);
    const canRun = ({ java }) => jars.length > 0 || !needsJars(java);
    const suite = { ...fullSuite, values: fullSuite.values.filter(canRun), layouts: fullSuite.layouts.filter(canRun) };
    // The fixture covers the other alignments; starting a JVM for each would take minutes.
    const vms = ALL_VMS.filter((vm) => vm.jdk === jdk && vm.alignment <= (vm.compressedOops ? 16 : 8));
    for (const [index, result] of measureOnJvms(suite, vms).entries()) expectMatchesJvm(suite, vms[index], result);
  });
}
