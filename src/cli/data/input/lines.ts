import { createStringLimitError, MAX_STRING_LENGTH } from "./limits.js";
import { CHUNK_CHARACTERS } from "./reader.js";

/** Yields chunks of whole lines, each of which ends in LF, whether the input has LF, CRLF or CR. */
export async function* readWholeLines(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let pending = "";
  let endedWithReturn = false;
  for await (const raw of chunks) {
    if (raw === "") continue;
    const unsplit: string = endedWithReturn && raw.startsWith("\n") ? raw.slice(1) : raw;
    const chunk = unsplit.includes("\r") ? unsplit.replace(/\r\n?/g, "\n") : unsplit;
    endedWithReturn = raw.endsWith("\r");
    if (pending.length + chunk.length >= MAX_STRING_LENGTH) throw createStringLimitError("a line");
    // A pipe's chunks are small, so they are joined.
    const end = pending.length + chunk.length < CHUNK_CHARACTERS / 2 ? 0 : chunk.lastIndexOf("\n") + 1;
    if (end > 0) yield removeInnerBoms(pending + chunk.slice(0, end));
    pending = end > 0 ? chunk.slice(end) : pending + chunk;
  }
  if (pending !== "") yield removeInnerBoms(pending.endsWith("\n") ? pending : `${pending}\n`);
}

/** The decoder removes the first byte-order mark. Concatenated files have more, each at the start of a line. */
function removeInnerBoms(lines: string): string {
  return lines.includes("\ufeff") ? lines.replace(/(?<=^|\n)\ufeff+/g, "") : lines;
}

export function countLineEnds(text: string, end: number = text.length): number {
  let count = 0;
  for (let offset = text.indexOf("\n"); offset !== -1 && offset < end; offset = text.indexOf("\n", offset + 1)) count++;
  return count;
}
