import { closeSync, fstatSync, openSync } from "node:fs";
import { dirname, relative } from "node:path";
import type { DataType } from "../../../layouts/spark/data-type.js";
import { formatErrorMessage } from "../../errors.js";
import type { Source } from "../../source.js";
import { Content } from "./content.js";
import { discoverPartitions, type Partitioning } from "./partitions.js";
import type { ColumnValues } from "./rows.js";

export interface InputFile {
  readonly content: Content;
  /** The values that the names of its directories give to each of its rows. */
  readonly partition: readonly ColumnValues[];
}

/** The files of one input: a file or pipe, or the parts of a table in a directory. */
export class InputFiles {
  /** Undefined for a directory. */
  readonly singleContent: Content | undefined;
  readonly partitionTypes: ReadonlyMap<string, DataType>;
  readonly #partitioning: Partitioning | undefined;
  #current: Content | undefined;
  #finishedSourceBytes = 0;
  #finishedContentBytes = 0;

  constructor(private readonly source: Source) {
    this.#partitioning = source.files && discoverPartitions(source.name, source.files);
    this.partitionTypes = this.#partitioning?.types ?? new Map();
    this.singleContent = this.#current = source.files ? undefined : new Content(source);
  }

  /** For a pipe, it is known only after a pass. */
  get totalBytes(): number {
    return this.source.diskBytes ?? this.sourceBytes;
  }

  /** The bytes that this pass has read, before and after decompression. */
  get sourceBytes(): number {
    return this.#finishedSourceBytes + (this.#current?.sourceBytes ?? 0);
  }

  get contentBytes(): number {
    return this.#finishedContentBytes + (this.#current?.contentBytes ?? 0);
  }

  /** Applies `read` to each file's content in turn. */
  map<Item>(read: (content: Content) => Promise<Item>): AsyncGenerator<Item> {
    return this.flatMap(async function* ({ content }) {
      yield read(content);
    });
  }

  /** Applies `readFile` to each file. In a directory it skips empty files, and names the file in an error. */
  async *flatMap<Item>(readFile: (file: InputFile) => AsyncIterable<Item>): AsyncGenerator<Item> {
    if (this.singleContent) yield* readFile({ content: this.singleContent, partition: [] });
    this.#finishedSourceBytes = this.#finishedContentBytes = 0;
    for (const name of this.source.files ?? []) {
      let fd: number | undefined;
      try {
        fd = openSync(name, "r");
        const content = new Content({ name, fd, diskBytes: fstatSync(fd).size });
        const partition = this.#partitioning?.columnsByDirectory.get(dirname(name)) ?? [];
        this.#current = content;
        if (content.source.diskBytes !== 0) yield* readFile({ content, partition });
        this.#finishedSourceBytes += content.sourceBytes;
        this.#finishedContentBytes += content.contentBytes;
      } catch (error) {
        throw new Error(`${relative(this.source.name, name)}: ${formatErrorMessage(error)}`);
      } finally {
        this.#current = undefined;
        if (fd !== undefined) closeSync(fd);
      }
    }
  }
}
