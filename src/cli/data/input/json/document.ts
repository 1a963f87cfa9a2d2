import type { KeyPath } from "../../../../streaming/chunk.js";
import type { Content } from "../content.js";
import { createStringLimitError, MAX_STRING_LENGTH } from "../limits.js";
import { CHUNK_CHARACTERS, type ParsedChunk } from "../reader.js";
import { findSplitOffsets } from "./scan.js";
import {
  advancePosition,
  createSyntaxError,
  findJsonError,
  parseJsonAt,
  START_POSITION,
  type TextPosition,
} from "./syntax-error.js";

/** Each level rescans its first member. */
const MAX_SPLIT_DEPTH = 32;

/** A member this long may be caused by a stray quote, which hides every comma up to the end of the file. */
const SUSPICIOUS_MEMBER_LENGTH = 4 * CHUNK_CHARACTERS;

export interface SplitOptions {
  /** A document up to this length is one value. */
  readonly maxWholeLength: number;
  /** Whether the large array or object at `path` may be split into chunks. */
  maySplit(path: KeyPath, isArray: boolean): boolean;
}

/** Reads a JSON document, and splits its large arrays and objects into chunks at any depth. */
export class DocumentReader {
  readonly #chunks: AsyncIterator<string>;
  /** The text that has been read but not parsed. */
  #text = "";
  #start: TextPosition = START_POSITION;

  constructor(
    content: Content,
    private readonly options: SplitOptions,
  ) {
    this.#chunks = content.readText();
  }

  async *readChunks(): AsyncGenerator<ParsedChunk> {
    const isLarge = await this.#fill(this.options.maxWholeLength);
    const first = this.#text.search(/\S/);
    const opener = this.#text[first];
    if (isLarge && (opener === "[" || opener === "{") && this.options.maySplit([], opener === "[")) {
      this.#skip(first + 1);
      yield* this.#readMembers([], opener);
      if (await this.#peekToken()) throw this.#createError("Unexpected non-whitespace character after JSON");
      return;
    }
    await this.#fill(Number.POSITIVE_INFINITY);
    if (this.#text.trim() === "") throw new Error("is empty");
    yield { ...(await this.#parse([], "", this.#text.length, "")), isWhole: true };
  }

  /** Starts after a collection's opening bracket, and consumes its closing bracket. */
  async *#readMembers(path: KeyPath, opener: string): AsyncGenerator<ParsedChunk> {
    const closer = opener === "[" ? "]" : "}";
    let count = 0;
    let isFirst = true;
    for (let limit = CHUNK_CHARACTERS; ;) {
      const hasMore = await this.#fill(limit);
      const { close, comma, open } = findSplitOffsets(this.#text, limit);
      const end = close >= 0 ? close : comma;
      let isLast = close >= 0;
      if (end >= 0) {
        // Neither `[1,]` nor `[,1]` may be accepted as an empty chunk.
        if (!(isFirst && isLast) && this.#text.slice(0, end).trim() === "") {
          throw this.#createError(`Unexpected token '${this.#text[end]}'`, end, isFirst ? "" : ",");
        }
        const chunk = await this.#parse(path, opener, end, isLast ? this.#text[end] : closer);
        this.#skip(end + 1);
        if (opener === "[") count += (chunk.value as unknown[]).length;
        yield chunk;
      } else {
        const placeholder = open < 0 ? undefined : await this.#parse(path, opener, open, `null${closer}`);
        const inner = placeholder && [...path, opener === "[" ? count : Object.keys(placeholder.value as object)[0]];
        if (!inner || inner.length > MAX_SPLIT_DEPTH || !this.options.maySplit(inner, this.#text[open] === "[")) {
          if (!hasMore) await this.#parse(path, opener, this.#text.length, "");
          if (limit === SUSPICIOUS_MEMBER_LENGTH) await this.#validatePrefix(opener);
          limit *= 2;
          continue;
        }
        const innerOpener = this.#text[open];
        this.#skip(open + 1);
        count++;
        yield placeholder;
        yield* this.#readMembers(inner, innerOpener);
        const token = await this.#peekToken();
        isLast = token === closer;
        if (!isLast && token !== ",") throw this.#createError(`Expected ',' or '${closer}'`);
        this.#skip(1);
      }
      if (isLast) return;
      isFirst = false;
      limit = CHUNK_CHARACTERS;
    }
  }

  async #parse(path: KeyPath, prefix: string, end: number, suffix: string): Promise<ParsedChunk> {
    const text = prefix + this.#text.slice(0, end) + suffix;
    const start = { line: this.#start.line, column: this.#start.column - prefix.length };
    return { path, value: await parseJsonAt(text, start), getText: () => text };
  }

  /** Throws for any syntax error except the premature end of the text. */
  async #validatePrefix(opener: string): Promise<void> {
    const text = opener + this.#text;
    const { cause, offset = text.length } = await findJsonError(text);
    if (offset < SUSPICIOUS_MEMBER_LENGTH / 2 && text.slice(offset).trim() !== "")
      throw this.#createError(cause, offset - opener.length);
  }

  /** @param prefix Text that was already consumed, and that the hint needs. */
  #createError(cause: string, offset = 0, prefix = ""): Error {
    const start = { line: this.#start.line, column: this.#start.column - prefix.length };
    return createSyntaxError({ cause, offset: offset + prefix.length }, prefix + this.#text, start);
  }

  /** Skips whitespace. Returns undefined at the end of the text. */
  async #peekToken(): Promise<string | undefined> {
    for (;;) {
      const offset = this.#text.search(/[^ \t\r\n]/);
      this.#skip(offset < 0 ? this.#text.length : offset);
      if (offset >= 0 || !(await this.#fill(0))) return this.#text[0];
    }
  }

  /** Reads until the text is longer than `length`. Returns false if the input ends first. */
  async #fill(length: number): Promise<boolean> {
    while (this.#text.length <= length) {
      const { value, done } = await this.#chunks.next();
      if (done) return false;
      if (this.#text.length + value.length >= MAX_STRING_LENGTH) {
        throw createStringLimitError(`the value from line ${this.#start.line} on`);
      }
      this.#text += value;
    }
    return true;
  }

  #skip(length: number): void {
    this.#start = advancePosition(this.#text.slice(0, length), this.#start);
    this.#text = this.#text.slice(length);
  }
}
