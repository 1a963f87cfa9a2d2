// Fails if imports form a cycle, between files or between directories. Type imports count too.
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";

const root = process.argv[2] ?? "src";
const { imports: aliases } = JSON.parse(readFileSync("package.json", "utf8"));
const SPECIFIER = /(?:from |import ?\(?)"([.#][^"]*)"/g;

function resolveTargets(file, specifier) {
  if (specifier.startsWith("#")) return Object.values(aliases[specifier]).map((path) => posix.normalize(path));
  return [posix.join(posix.dirname(file), specifier).replace(/\.js$/, ".ts")];
}

/** An import joins the two entries, files or directories, at which its two paths diverge. */
function getDivergingEntries(from, to) {
  const [fromParts, toParts] = [from.split("/"), to.split("/")];
  const depth = fromParts.findIndex((part, index) => part !== toParts[index]) + 1;
  return [fromParts.slice(0, depth).join("/"), toParts.slice(0, depth).join("/")];
}

const edges = new Map();
for (const name of readdirSync(root, { recursive: true }).filter((name) => name.endsWith(".ts"))) {
  const file = posix.join(root, name.replaceAll("\\", "/"));
  for (const [, specifier] of readFileSync(file, "utf8").matchAll(SPECIFIER)) {
    for (const target of resolveTargets(file, specifier)) {
      const [from, to] = getDivergingEntries(file, target);
      edges.set(from, (edges.get(from) ?? new Map()).set(to, `${file} imports ${target}`));
    }
  }
}

const finished = new Set();
function findCycles(entry, stack) {
  const start = stack.findIndex((edge) => edge.from === entry);
  if (start >= 0) {
    const cycle = stack.slice(start);
    console.error(`Import cycle: ${[...cycle.map(({ from }) => from), entry].join(" → ")}`);
    for (const { cause } of cycle) console.error(`  ${cause}`);
    process.exitCode = 1;
  } else if (!finished.has(entry)) {
    for (const [next, cause] of edges.get(entry) ?? []) findCycles(next, [...stack, { from: entry, cause }]);
    finished.add(entry);
  }
}
for (const entry of edges.keys()) findCycles(entry, []);
