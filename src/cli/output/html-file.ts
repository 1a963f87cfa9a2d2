import {
  accessSync,
  chmodSync,
  constants,
  fstatSync,
  lstatSync,
  mkdtempDisposableSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import type { Source } from "../source.js";

/**
 * Throws unless `path` can be written without loss. Only an HTML file is replaced, so swapped arguments lose nothing.
 * Returns the regular file to replace or create, with symbolic links resolved, or undefined for a pipe or a device.
 */
export function resolveHtmlPath(path: string, sources: readonly Source[]): string | undefined {
  if (path === "" || path.startsWith("-")) throw new Error("--html requires a file name");
  const existing = statSync(path, { throwIfNoEntry: false });
  if (!existing && lstatSync(path, { throwIfNoEntry: false })) throw new Error("it is a broken symbolic link");
  if (existing?.isDirectory()) throw new Error("it is a directory");
  const inputs = sources.map(({ fd }) => fstatSync(fd));
  if (inputs.some(({ dev, ino }) => dev === existing?.dev && ino === existing.ino)) throw new Error("it is the input");
  if (existing) accessSync(path, constants.W_OK);
  if (existing && !existing.isFile()) return undefined;
  const target = existing ? realpathSync(path) : path;
  if (existing && existing.size > 0 && !/\.html?$/i.test(target)) {
    throw new Error(`${target} exists, and --html replaces only .html files`);
  }
  accessSync(dirname(target), constants.W_OK);
  return target;
}

/** Replaces a file atomically, so that a failed write preserves the old page, as do other hard links to it. */
export function writeHtmlFile(path: string, sources: readonly Source[], html: string): void {
  const target = resolveHtmlPath(path, sources);
  if (target === undefined) {
    writeFileSync(path, html);
    return;
  }
  using directory = mkdtempDisposableSync(join(dirname(target), ".heapweight-"));
  const temporaryPath = join(directory.path, "page");
  writeFileSync(temporaryPath, html, { flush: true });
  const existing = statSync(target, { throwIfNoEntry: false });
  if (existing) chmodSync(temporaryPath, existing.mode);
  renameSync(temporaryPath, target);
}
