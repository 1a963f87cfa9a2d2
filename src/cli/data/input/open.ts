import type { DataFormat, Source } from "../../source.js";
import type { CsvOptions } from "./csv/reader.js";
import { detectDataFormat } from "./format.js";
import { InputFiles } from "./input-files.js";
import { DocumentReader, type SplitOptions } from "./json/document.js";
import { readJsonRecords } from "./json/lines.js";
import type { Reader } from "./reader.js";

export interface Input {
  readonly format: DataFormat;
  readonly reader: Reader;
  readonly files: InputFiles;
}

export interface InputOptions extends SplitOptions, Omit<CsvOptions, "defaultDelimiter"> {
  readonly isFormatExplicit: boolean;
  readonly columns: string | undefined;
}

/** Loads a format's library only for input in that format. */
export async function openInput(source: Source, options: InputOptions): Promise<Input> {
  const files = new InputFiles(source);
  await using formats = files.map((content) => detectDataFormat(source, content, options.isFormatExplicit));
  const detected: DataFormat | undefined = (await formats.next()).value;
  if (detected === undefined) throw new Error("is empty");
  if (detected === "parquet") {
    const { ParquetReader } = await import("./parquet/reader.js");
    return { format: detected, files, reader: new ParquetReader(files, options.views, options.columns) };
  }
  if (detected === "csv" || detected === "tsv") {
    const { CsvReader } = await import("./csv/reader.js");
    const reader = new CsvReader(files, { ...options, defaultDelimiter: detected === "tsv" ? "\t" : "," });
    return { format: detected, files, reader };
  }
  const { singleContent } = files;
  const isDocument = detected === "json" && singleContent !== undefined;
  const reader: Reader = isDocument
    ? { readChunks: () => new DocumentReader(singleContent, options).readChunks(), sparkOptions: ["multiLine=true"] }
    : { readChunks: () => readJsonRecords(files, detected === "json") };
  return { format: detected, files, reader };
}
