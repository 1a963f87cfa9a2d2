import { GC_ROOT } from "../../graph/heap-graph.js";
import { getField, type HprofDump } from "./dump.js";
import type { DumpedClass } from "./records/classes.js";
import type { ThreadNodes } from "./root-list.js";

/**
 * Selects the classes that are named roots: those of the JDK's loaders, and uniquely named classes of a thread's
 * context loader. Other classes are listed under their loader, because a leak is in whatever retains that.
 */
export function selectRootClasses(
  dump: HprofDump,
  threads: readonly ThreadNodes[],
  findNode: (address: number) => number,
): DumpedClass[] {
  const contextLoaders = new Set([GC_ROOT]);
  for (const { thread } of threads) {
    let loader = getField(dump, thread, "contextClassLoader");
    for (; !contextLoaders.has(loader); loader = getField(dump, loader, "parent")) contextLoaders.add(loader);
  }
  const { classes } = dump;
  const byName = Map.groupBy(classes.byId.values(), ({ name }) => name);
  // The default string order is much faster than a comparator.
  return [...byName.keys()].sort().flatMap((name) => {
    const sameNameClasses = byName.get(name) as DumpedClass[];
    return sameNameClasses.filter(
      (loaded) =>
        classes.isPermanent(loaded) || (sameNameClasses.length === 1 && contextLoaders.has(findNode(loaded.loaderId))),
    );
  });
}
