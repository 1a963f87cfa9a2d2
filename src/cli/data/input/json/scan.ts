const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
/** `[` and `{`, and `]` and `}`, differ in this bit alone. */
const CURLY_BIT = 0x20;
const OPENER = 0x7b;
const CLOSER = 0x7d;

/** Offsets in the text, or -1. */
export interface SplitOffsets {
  /** The bracket that ends the collection. */
  readonly close: number;
  /** The last comma between two of its members. */
  readonly comma: number;
  /** The bracket of the last member that is a collection itself. */
  readonly open: number;
}

/** Finds where text that starts inside an array or object can be split. Validation is left to `JSON.parse`. */
export function findSplitOffsets(text: string, limit: number): SplitOffsets {
  const end = Math.min(limit, text.length);
  let depth = 0;
  let comma = -1;
  let open = -1;
  for (let offset = 0; offset < end; offset++) {
    const code = text.charCodeAt(offset);
    if (code === QUOTE) {
      for (offset++; offset < end; offset++) {
        const inner = text.charCodeAt(offset);
        if (inner === QUOTE) break;
        if (inner === BACKSLASH) offset++;
      }
    } else if (code === COMMA) {
      if (depth === 0) comma = offset;
    } else if ((code | CURLY_BIT) === OPENER) {
      if (depth++ === 0) open = offset;
    } else if ((code | CURLY_BIT) === CLOSER && depth-- === 0) return { close: offset, comma, open };
  }
  return { close: -1, comma, open };
}
