import { V8 } from "../constants/index.js";
import { type MemorySource, readWord } from "./memory-source.js";

type Ffi = typeof import("node:ffi");
type CopyFunctions = Pick<MemorySource, "copy" | "pause">;

/** A write of this size never blocks on an empty pipe: it is the initial capacity on macOS, and less than Linux's. */
const MAX_PIPE_BYTES = 16_384;
/** What Linux gives a user who has exceeded the soft limit on pipe memory. */
const MIN_LINUX_PIPE_BYTES = 4096;
const F_GETPIPE_SZ = 1032;
/** How far below the allocation top a new object is searched for. */
const SEARCHED_BYTES = 2048;
const MAX_SEARCH_ATTEMPTS = 32;

/** The source for macOS and Windows, and for Linux where `/proc/self/mem` is denied. Throws without `node:ffi`. */
export function openFfi(): MemorySource {
  // Loading the module prints a warning even if its use is denied.
  if (process.permission?.has("ffi") === false) throw new Error("The permission model denies node:ffi");
  const ffi = process.getBuiltinModule("node:ffi");
  const isWindows = process.platform === "win32";
  const getIsolate = new ffi.DynamicLibrary(isWindows ? process.execPath : null).getFunction(
    isWindows ? "?GetCurrent@Isolate@v8@@SAPEAV12@XZ" : "_ZN2v87Isolate10GetCurrentEv",
    { return: "pointer" },
  );
  const isolate = Number(getIsolate());
  const source: MemorySource = {
    ...(isWindows ? createWindowsCopy(ffi) : createPipeCopy(ffi)),
    close: () => source.pause(),
    findElements: (array) => findBelowAllocationTop(source, isolate, array),
  };
  return source;
}

/** `write` fails with EFAULT on an invalid address. The pipe exists only during a traversal, so no child inherits it. */
function createPipeCopy(ffi: Ffi): CopyFunctions {
  const transfer = { return: "i64", arguments: ["i32", "u64", "u64"] } as const;
  const { pipe, write, read, close, fcntl } = ffi.dlopen(null, {
    pipe: { return: "i32", arguments: ["pointer"] },
    close: { return: "i32", arguments: ["i32"] },
    fcntl: { return: "i32", arguments: ["i32", "i32"] },
    write: transfer,
    read: transfer,
  }).functions;
  const descriptors = new Int32Array(new ArrayBuffer(8));
  /** 0 while there is no pipe. */
  let capacity = 0;
  return {
    copy(target, targetOffset, address, byteLength) {
      if (capacity === 0) {
        if (pipe(descriptors) !== 0) return 0;
        const linuxCapacity = process.platform === "linux" ? fcntl(descriptors[1], F_GETPIPE_SZ) : MAX_PIPE_BYTES;
        capacity = Math.max(MIN_LINUX_PIPE_BYTES, linuxCapacity);
      }
      const targetAddress = ffi.getRawPointer(target) + BigInt(targetOffset);
      let copied = 0;
      while (copied < byteLength) {
        const length = BigInt(Math.min(capacity, byteLength - copied));
        const written = write(descriptors[1], BigInt(address + copied), length);
        if (written <= 0n) break;
        copied += Number(read(descriptors[0], targetAddress + BigInt(copied), written));
        if (written < length) break;
      }
      return copied;
    },
    pause() {
      if (capacity !== 0) for (const descriptor of descriptors) close(descriptor);
      capacity = 0;
    },
  };
}

function createWindowsCopy(ffi: Ffi): CopyFunctions {
  const { GetCurrentProcess, ReadProcessMemory } = ffi.dlopen("kernel32.dll", {
    GetCurrentProcess: { return: "u64" },
    ReadProcessMemory: { return: "i32", arguments: ["u64", "u64", "u64", "u64", "pointer"] },
  }).functions;
  const handle = GetCurrentProcess();
  return {
    copy(target, targetOffset, address, byteLength) {
      const targetAddress = ffi.getRawPointer(target) + BigInt(targetOffset);
      return ReadProcessMemory(handle, BigInt(address), targetAddress, BigInt(byteLength), null) === 0 ? 0 : byteLength;
    },
    pause() {},
  };
}

/** Allocates an object that refers to `array`, and searches for it just below the young generation's allocation top. */
function* findBelowAllocationTop(source: MemorySource, isolate: number, array: readonly unknown[]): Generator<number> {
  const words = new Int32Array(SEARCHED_BYTES / 4);
  const bytes = new Uint8Array(words.buffer);
  for (let attempt = 0; attempt < MAX_SEARCH_ATTEMPTS; attempt++) {
    // A rest parameter has no allocation site, so the engine never allocates it in the old generation.
    const tagged = Reflect.apply(listArguments, undefined, [array[0], array]);
    const top = readWord(source, isolate + V8.Isolate.newAllocationTop);
    if (source.copy(bytes, 0, top - SEARCHED_BYTES, SEARCHED_BYTES) < SEARCHED_BYTES) continue;
    for (let index = 1; index + 2 < words.length; index += 2) {
      if (words[index] !== tagged[0]) continue;
      const arrayAddress = (words[index + 1] >>> 0) + words[index + 2] * 2 ** 32 - 1;
      yield readWord(source, arrayAddress + V8.JSObject.elements) - 1;
    }
  }
}

function listArguments(...values: unknown[]): unknown[] {
  return values;
}
