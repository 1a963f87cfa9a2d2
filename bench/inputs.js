import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { parseAst } from "rolldown/parseAst";
import { copyString, createArray, reparseJson } from "../test/support/values.js";

const PACKAGES_PER_RESPONSE = 30;
const require = createRequire(import.meta.url);

export const readPackageFile = (specifier) => readFileSync(require.resolve(specifier), "utf8");

function splitLockFile() {
  const packages = Object.entries(JSON.parse(readPackageFile("../package-lock.json")).packages);
  const responseCount = Math.floor(packages.length / PACKAGES_PER_RESPONSE);
  return createArray(responseCount, () => Object.fromEntries(packages.splice(0, PACKAGES_PER_RESPONSE)));
}

/** Real JSON. Each function returns a list of values, which are sized by one call each. */
export const inputs = {
  "100 B entry": () => Object.entries(require("mime-db")).map(([type, fields]) => reparseJson({ type, ...fields })),
  "10 KB response": () => splitLockFile().map(reparseJson),
  "600 KB schema": () => [JSON.parse(readPackageFile("@biomejs/biome/configuration_schema.json"))],
  "10 MB document": () => [reparseJson(parseAst(readPackageFile("vue/dist/vue.global.js")))],
};

/** A Map of about 400 bytes a row. */
export function createTable(rowCount) {
  const table = new Map();
  for (let id = 0; id < rowCount; id++) {
    table.set(copyString(`order:key:${id}`), {
      id,
      buyer: copyString(`buyer number ${id}`),
      note: copyString(`delivery note ${id}`),
      total: id / 7,
      lines: [copyString(`stock-unit-${id}`), copyString(`warehouse-bin-${id}`)],
    });
  }
  return table;
}
