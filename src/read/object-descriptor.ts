import * as intrinsics from "../host/intrinsics.js";
import { type ClassMetadata, OBJECT_METADATA } from "./class-metadata.js";
import type { ReflectedKind } from "./reflected-kind.js";

/** The object being measured. The reader reuses one descriptor for all objects. */
export class ObjectDescriptor {
  object: object = OBJECT_METADATA;
  kind: ReflectedKind = "object";
  metadata: ClassMetadata = OBJECT_METADATA;
  /** An array's or typed array's elements, a Map's, Set's or table's entries, a buffer's bytes; otherwise 0. */
  length = 0;
  /** What a built-in wraps: a view's buffer, a boxed primitive's value, a RegExp's source. */
  inner: unknown = undefined;
  /** A table's keys, integers first. */
  tableKeys: readonly string[] | undefined = undefined;
  /** The getter or setter of its first accessor property. */
  firstAccessor: unknown = undefined;
  /** An array with few elements for its length. They are read as fields with integer keys, not as members. */
  isSparse = false;

  /** For a caller that needs the descriptor after the next read. */
  clone(): ObjectDescriptor {
    return Object.assign(new ObjectDescriptor(), this);
  }

  reset(object: object): void {
    this.object = object;
    this.metadata = OBJECT_METADATA;
    this.kind = "object";
    this.length = 0;
    this.inner = this.firstAccessor = this.tableKeys = undefined;
    this.isSparse = false;
  }

  identifyView(): void {
    const { object } = this;
    const isTypedArray = intrinsics.getTypedArrayName(object) !== undefined;
    this.kind = isTypedArray ? "typedArray" : "dataView";
    this.length = isTypedArray ? intrinsics.getTypedArrayLength(object) : 0;
    this.inner = isTypedArray ? intrinsics.getTypedArrayBuffer(object) : intrinsics.getDataViewBuffer(object);
  }

  /** Sets `kind` to `claimedKind`, if the object has that built-in's internal slots. */
  identifyBuiltIn(claimedKind: ReflectedKind): void {
    const { object } = this;
    try {
      if (claimedKind === "map") this.length = intrinsics.getMapSize(object);
      else if (claimedKind === "set") this.length = intrinsics.getSetSize(object);
      else if (claimedKind === "arrayBuffer") this.length = intrinsics.getBufferLength(object);
      else if (claimedKind === "sharedArrayBuffer") this.length = intrinsics.getSharedBufferLength(object);
      else if (claimedKind === "date") intrinsics.getDateTime(object);
      else if (claimedKind === "regExp") this.inner = intrinsics.getRegExpSource(object);
      else if (claimedKind === "boxed") this.inner = intrinsics.unboxers[this.metadata.builtInName](object);
      this.kind = claimedKind;
    } catch {
      // It only inherits from the built-in.
    }
  }
}
