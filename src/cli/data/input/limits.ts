import { constants } from "node:buffer";
import { totalmem } from "node:os";
import { getHeapStatistics } from "node:v8";
import { formatBytes } from "../../../report/text/format-numbers.js";

export const MAX_STRING_LENGTH: number = constants.MAX_STRING_LENGTH;

export function getHeapLimit(): number {
  return getHeapStatistics().heap_size_limit;
}

export function createHeapLimitError(): Error {
  const limitBytes = getHeapLimit();
  const mebibytes = 2 ** Math.ceil(Math.log2(limitBytes / 2 ** 20) + 0.5);
  const advice =
    limitBytes < totalmem() ? `try NODE_OPTIONS=--max-old-space-size=${mebibytes}` : "measure a subset of it instead";
  return new Error(`needs more memory than Node's heap limit of ${formatBytes(limitBytes)}; ${advice}`);
}

export function createStringLimitError(subject: string): Error {
  return new Error(`${subject} is longer than ${formatBytes(MAX_STRING_LENGTH)}, the maximum length of a string`);
}
