import { host } from "#host";
import { isNode } from "../host/runtime.js";
import type { Measurer } from "../measurement/measurer.js";
import { isKnownV8 } from "./constants/index.js";
import { HeapMeasurer } from "./operations/heap-measurer.js";
import { HeapReader } from "./reader.js";
import { passesSelfTest } from "./self-test.js";
import { openFfi } from "./source/ffi.js";
import type { MemorySource } from "./source/memory-source.js";
import { openProcMem } from "./source/proc-mem.js";

/** Null once it is known that the heap cannot be read. */
let measurer: HeapMeasurer | null | undefined;

/** The heap reader of this thread. Undefined if the V8 is unknown, access is denied or the self-test fails. */
export function getHeapMeasurer(): Measurer<undefined> | undefined {
  if (measurer === undefined) {
    const isSupported = isNode && isKnownV8 && !host.getEngine().pointerCompression;
    measurer = (isSupported && (tryOpen(openProcMem) ?? tryOpen(openFfi))) || null;
  }
  return measurer ?? undefined;
}

function tryOpen(openSource: () => MemorySource): HeapMeasurer | undefined {
  let source: MemorySource | undefined;
  try {
    source = openSource();
    const reader = new HeapReader(source);
    if (passesSelfTest(reader)) return new HeapMeasurer(reader);
  } catch {
    // The source is missing or denied, or the heap was not found through it.
  }
  source?.close();
  return undefined;
}
