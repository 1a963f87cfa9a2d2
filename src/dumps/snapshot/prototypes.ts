import { NONE, type Snapshot } from "./snapshot.js";

const NO_CLASSES: readonly string[] = [];
/** Terminates a prototype cycle in a corrupt file. */
const MAX_PROTOTYPES = 256;

/** Returns a function that lists the names of the classes in a node's prototype chain. */
export function createSuperclassFinder(snapshot: Snapshot): (node: number) => readonly string[] {
  const listClasses = (first: number): string[] => {
    const names: string[] = [];
    for (let prototype = first, depth = 0; prototype !== NONE && depth < MAX_PROTOTYPES; depth++) {
      const owner = snapshot.findProperty(prototype, "constructor");
      if (snapshot.findProperty(owner, "prototype") === prototype) names.push(snapshot.getName(owner));
      prototype = snapshot.getPrototype(prototype);
    }
    return names;
  };
  const byPrototype = new Map<number, string[]>();
  return (node) => {
    if (node >= snapshot.count || snapshot.getKind(node) !== "object") return NO_CLASSES;
    return byPrototype.getOrInsertComputed(snapshot.getPrototype(node), listClasses);
  };
}
