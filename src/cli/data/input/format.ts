// biome-ignore-all lint/suspicious/noControlCharactersInRegex: the signatures of binary formats contain them
import { type DataFormat, PARQUET_SIGNATURE, type Source } from "../../source.js";
import type { Content } from "./content.js";

/** A signature is matched against the first bytes as Latin-1. */
const UNSUPPORTED_FORMATS: readonly (readonly [name: string, signature: RegExp | undefined, extension?: RegExp])[] = [
  ["an Excel workbook", undefined, /^xls[xmb]?$/],
  ["a ZIP archive", /^PK\x03\x04/],
  ["an ORC file", /^ORC[\0-\x1f]/, /^orc$/],
  ["an Avro file", /^Obj\x01/],
  ["an Arrow file", /^ARROW1/, /^(arrows?|feather)$/],
  ["a Hadoop SequenceFile", /^SEQ[\0-\x1f]/],
  ["an SQLite database", /^SQLite format 3/],
  ["compressed with bzip2", /^BZh\d1AY/],
  ["compressed with xz", /^\xfd7zXZ/],
  ["a tar archive", /^.{257}ustar/s],
  ["a PDF", /^%PDF-/],
  ["YAML", /^---\s*\n/, /^ya?ml$/],
  ["TOML", undefined, /^toml$/],
  ["a pickle", /^\x80[\x02-\x05]/],
];
const SIGNATURE_BYTES = 512;
/** A longer first line is treated as a whole document. */
const MAX_FIRST_LINE_LENGTH = 2 ** 23;

function createUnsupportedError(name: string): Error {
  return new Error(`is ${name}, which heapweight does not read; it takes JSON, JSON Lines, CSV and Parquet`);
}

async function readHead(content: Content): Promise<string> {
  for await (const chunk of content.readBytes()) return chunk.toString("latin1", 0, SIGNATURE_BYTES);
  return "";
}

/** Refines `source.format` by `content`. Throws for an unsupported format, which would be reported as invalid JSON. */
export async function detectDataFormat(source: Source, content: Content, isExplicit: boolean): Promise<DataFormat> {
  if (source.format === "parquet") return "parquet";
  const head = await readHead(content);
  // `source.format` describes the first file of a directory, which may be empty.
  if (source.files && head.startsWith(PARQUET_SIGNATURE)) return "parquet";
  if (/^PARE[^\n]*[\0-\x08\x0e-\x1f\x80-\x9f]/.test(head)) throw new Error("is an encrypted Parquet file");
  const extension = isExplicit ? "" : (/\.(\w+)(\.gz|\.zst)?$/.exec(content.source.name.toLowerCase())?.[1] ?? "");
  const format = UNSUPPORTED_FORMATS.find(([, signature, named]) => signature?.test(head) || named?.test(extension));
  if (format) throw createUnsupportedError(format[0]);
  return source.format === "json" ? detectTextFormat(content, !isExplicit) : (source.format as DataFormat);
}

/** For text whose extension is unknown or is `.json`, which Spark and many loggers use for JSON Lines. */
export async function detectTextFormat(content: Content, mayBeCsv: boolean): Promise<DataFormat> {
  let text = "";
  let lineEnd = -1;
  for await (const chunk of content.readText()) {
    text = text === "" ? chunk.trimStart() : text + chunk;
    if (lineEnd < 0 && /[\r\n]/.test(chunk)) lineEnd = text.search(/[\r\n]/);
    if (lineEnd >= 0 ? /\S/.test(text.slice(lineEnd)) : text.length > MAX_FIRST_LINE_LENGTH) break;
  }
  const head = text.slice(0, Math.max(0, lineEnd) + SIGNATURE_BYTES);
  if (/^<[?!a-z][^\n]*>/i.test(head)) throw createUnsupportedError("XML or HTML");
  if (lineEnd < 0) return "json";
  if (mayBeCsv && /^(?![[{]|\/[/*])[^{]*[,;\t|\x01]/.test(head) && !isJson(text.slice(0, lineEnd))) return "csv";
  return text.slice(lineEnd).trim() !== "" && isJson(text.slice(0, lineEnd)) ? "jsonl" : "json";
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
