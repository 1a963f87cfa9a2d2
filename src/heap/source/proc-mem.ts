import { V8 } from "../constants/index.js";
import { type MemorySource, PAGE_BYTES } from "./memory-source.js";

// Taken at load, so that a mock of the file system which is installed later has no effect.
const { closeSync, openSync, readFileSync, readSync } = process.getBuiltinModule("node:fs");

/** Linux's source. Throws where the file is missing or denied. */
export function openProcMem(): MemorySource {
  const descriptor = openSync("/proc/self/mem", "r");
  return {
    copy(target, targetOffset, address, byteLength) {
      try {
        return readSync(descriptor, target, targetOffset, byteLength, address);
      } catch {
        return 0;
      }
    },
    pause() {},
    close: () => closeSync(descriptor),
    findElements: listPageStarts,
  };
}

/**
 * The first object of each possible page. A large object's page is shorter than the alignment, so it normally ends a
 * mapping. The other pages of each mapping follow, because the kernel merges adjacent mappings.
 */
function* listPageStarts(): Generator<number> {
  const maps = readFileSync("/proc/self/maps", "latin1");
  const { largeObjectStart } = V8.MemoryChunk;
  // A large heap has thousands of mappings, so the expression itself skips those that end at a page boundary.
  for (const [, hexadecimalEnd] of maps.matchAll(/-(\w+)(?<![048c]0000) rw-p 00000000 /g)) {
    const end = Number.parseInt(hexadecimalEnd, 16);
    yield end - (end % PAGE_BYTES) + largeObjectStart;
  }
  for (const [, hexadecimalStart, hexadecimalEnd] of maps.matchAll(/^(\w+)-(\w+) rw-p 00000000 /gm)) {
    const firstPage = Math.ceil(Number.parseInt(hexadecimalStart, 16) / PAGE_BYTES) * PAGE_BYTES;
    const end = Number.parseInt(hexadecimalEnd, 16);
    for (let page = firstPage; page + PAGE_BYTES <= end; page += PAGE_BYTES) yield page + largeObjectStart;
  }
}
