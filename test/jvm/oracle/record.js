// Rewrites fixtures/measured.json. Needs HEAPWEIGHT_JDKS (8, 11, 17, 21 and 25), SPARK_JARS and a built package.
import { writeFileSync } from "node:fs";
import { createRecordedSuite } from "../cases/suite.js";
import { ALL_VMS, formatVmName } from "../cases/vms.js";
import { jars, jdks, measureOnJvms } from "./run.js";

if (jars.length === 0 || ALL_VMS.some((vm) => !jdks.has(vm.jdk))) {
  throw new Error(
    "set HEAPWEIGHT_JDKS to the homes of JDK 8, 11, 17, 21 and 25, and SPARK_JARS to Spark's jars directory",
  );
}

const suite = createRecordedSuite();
// Most VMs share their offsets with others, so each distinct table is stored once.
const offsetTables = [];
const rows = measureOnJvms(suite, ALL_VMS).map(({ sizes, offsets }, index) => {
  const table = JSON.stringify(offsets);
  if (!offsetTables.includes(table)) offsetTables.push(table);
  return `"${formatVmName(ALL_VMS[index])}": ${JSON.stringify({ offsetTable: offsetTables.indexOf(table), sizes })}`;
});
writeFileSync(
  new URL("../fixtures/measured.json", import.meta.url),
  `{\n"vms": {\n${rows.join(",\n")}\n},\n"offsetTables": [\n${offsetTables.join(",\n")}\n]\n}\n`,
);
