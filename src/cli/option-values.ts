import { InvalidArgumentError } from "commander";

const SIZE_PATTERN = /^(\d+(?:\.\d+)?|\.\d+)\s*(?:([kmgt])(i?))?b?$/i;

const MAX_SECONDS = 7 * 24 * 3600;

/** Units match the report's: `MB` is 1,000,000 bytes, and `MiB` 1,048,576. */
export function parseSize(text: string): number {
  const [, digits, prefix, binary] = SIZE_PATTERN.exec(text.trim()) ?? [];
  if (digits === undefined) throw new InvalidArgumentError("Expected a size such as 50MB, 1.5GiB or 4096.");
  const power = prefix ? "kmgt".indexOf(prefix.toLowerCase()) + 1 : 0;
  return Math.round(Number(digits) * (binary ? 1024 : 1000) ** power);
}

/** Parses a size as spark-submit does: `1g` is a GiB, and a bare number counts MiB. */
export function parseSparkSize(text: string): number {
  const [, digits, unit] = /^(\d+)(?:([kmgt])i?b?)?$/i.exec(text.trim()) ?? [];
  if (digits === undefined) throw new InvalidArgumentError("Expected a size as Spark writes it, such as 512m or 4g.");
  return Number(digits) * 1024 ** ("kmgt".indexOf(unit?.toLowerCase() ?? "m") + 1);
}

export function parseSeconds(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= MAX_SECONDS) return seconds;
  throw new InvalidArgumentError(`Expected a number of seconds above 0 and at most ${MAX_SECONDS}.`);
}

export function parsePositiveInteger(text: string): number {
  if (!/^0*[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError("Expected a positive integer.");
  return Number(text);
}
