import { HeapMemory } from "../memory/heap-memory.js";
import type { Ref } from "../memory/page-table.js";
import { Root, type RootTable } from "../memory/root-table.js";
import { findPropertySlot } from "../objects/properties.js";
import type { MemorySource } from "../source/memory-source.js";

/** The heap's memory together with the roots, through which well-known objects and property keys are recognized. */
export class HeapView extends HeapMemory {
  constructor(
    source: MemorySource,
    readonly roots: RootTable,
  ) {
    super(source);
  }

  getRoot(root: Root): Ref {
    return this.roots.getRef(root, this.pages);
  }

  isBuiltInPrototype(object: Ref): boolean {
    return this.roots.isBuiltInPrototype(object, this.pages);
  }

  /** The slot of an own property whose key is a root, or 0. */
  findSlot(object: Ref, key: Root): Ref {
    return findPropertySlot(this, object, this.getRoot(key), this.getRoot(Root.undefined));
  }

  /** The value of that property, or 0 if it is absent or a Smi. */
  findValue(object: Ref, key: Root): Ref {
    return this.readRef(this.findSlot(object, key), 0);
  }
}
