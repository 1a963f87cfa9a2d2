import { explain } from "heapweight";

/** A large index, a table of orders, and an undo history that shares the orders. */
export function createStateReport() {
  const numbers = Array.from({ length: 200 }, (_, number) => number);
  const orders = numbers.map((id) => ({ id, items: [{ sku: `a long article number ${id}` }] }));
  const index = new Map(numbers.slice(0, 20).map((term) => [term, new Set(numbers)]));
  return explain({ index, orders, undo: [orders.slice(), orders.slice()] });
}

/** A Report in which the small object at `pool.direct` owns 64 MiB of off-heap memory, as a direct buffer does. */
export function createNativeReport() {
  const nativeBytes = 2 ** 26;
  const addNativeBytes = (branch) =>
    branch.kind === "path" && "pool.direct".startsWith(branch.path)
      ? { ...branch, nativeBytes, children: branch.children.map(addNativeBytes) }
      : branch;
  const report = explain({ pool: { heap: new ArrayBuffer(1e6), direct: { address: 1 } } });
  return { ...report, nativeBytes, tree: addNativeBytes(report.tree) };
}

/** A Report with `text` in every field that can contain untrusted text. */
export function createReportWithText(text) {
  const leaf = { name: text, path: text, type: text, bytes: 100, count: 1, objects: 1, children: [] };
  return {
    ...explain({}),
    tree: { ...leaf, kind: "path", children: [{ ...leaf, kind: "shared", heldBy: [text] }] },
    byType: [{ type: text, count: 1, bytes: 100 }],
    unseen: [{ what: text, count: 1, paths: [text] }],
  };
}

/** Yields each branch below `branch`, with the child indexes that lead to it. */
export function* listBranches(branch, indexes = []) {
  for (const [index, child] of branch.children.entries()) {
    yield { branch: child, indexes: [...indexes, index] };
    yield* listBranches(child, [...indexes, index]);
  }
}
