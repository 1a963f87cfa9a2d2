import { GC_ROOT } from "../../graph/heap-graph.js";
import type { Snapshot } from "./snapshot.js";

/** The nodes in V8's root lists that affect sizes. */
export interface RootLists {
  /** V8's constants, such as `true` and the empty array. */
  readonly constants: readonly number[];
  /** The lists that retain nothing for long, although some versions write their edges as strong. */
  readonly weakLists: readonly number[];
  readonly externalStrings: number[];
}

const WEAK_LISTS = ["(Internalized strings)", "(External strings)", "(Weak collections)", "(Weak roots)"];
/** The optimizing compiler retains objects through these while it runs on a background thread. */
const TRANSIENT_LISTS = ["(Handle scope)", "(Identity map)", "(Strong roots)"];

export function findRootLists(snapshot: Snapshot): RootLists {
  const listMembers = (lists: number[]): number[] => lists.flatMap((list) => [...snapshot.getChildren(list)]);
  const findChildren = (parents: number[], names: string[]): number[] =>
    listMembers(parents).filter(
      (node) => snapshot.getKind(node) === "synthetic" && names.includes(snapshot.getName(node)),
    );
  const gcRoots = findChildren([GC_ROOT], ["(GC roots)"]).slice(0, 1);
  const findLists = (...names: string[]): number[] => findChildren(gcRoots, names);
  // Older versions have two lists named "(Strong roots)", of which the first is the strong root list.
  const fixedList = [...findLists("(Strong root list)"), ...findLists("(Strong roots)")].slice(0, 1);
  return {
    constants: listMembers([...findLists("(Read-only roots)"), ...fixedList]),
    weakLists: findLists(...WEAK_LISTS, ...TRANSIENT_LISTS).filter((list) => !fixedList.includes(list)),
    externalStrings: listMembers(findLists("(External strings)")),
  };
}
